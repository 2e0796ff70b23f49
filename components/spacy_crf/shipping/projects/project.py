"""Writes a project's files. Inputs are copied in under fixed names, so the folder can be moved
and none of the user's paths reaches project.yml, where `$` and quotes have a meaning."""

import codecs
import re
import shutil
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import jinja2
import srsly

from ...choices import ModelKind
from ...data.corpus import write_docbin
from ...data.options import Reading
from ...data.source import companions_of, find_files
from ...data.text import ending_of
from ...errors import InputError
from ...outputs import atomic_output, draft_folder, move_entries
from ...training.choice import FELL_BACK
from ...training.recipes import as_text
from .assets import BASE, VECTORS, filler_of, write_configs
from .cards import cascade_card, project_card, scored_on, student_card
from .plan import DEV_SHARE, TEACHER_FOLDS, Plan, where_saved

PROJECT_ENTRIES = "project.yml", "assets", "corpus", "annotations"
_OF_ANNOTATIONS = "Put your annotation tool's exports in this folder, and run `all` again.\n"
_CONFIG_NOTES = {
    "config.cfg": "# The variables in project.yml override seed, epochs and min_steps.\n\n",
    "student.cfg": "# project.yml overrides seed, epochs, min_steps and tokens.\n\n",
    "fast.cfg": "# The cascade's fast model. project.yml overrides seed, epochs and min_steps.\n\n",
}


def write_project(plan: Plan, folder: Path) -> None:
    if not folder.exists():
        with atomic_output(folder) as draft:
            _write_files(plan, draft)
        return
    with draft_folder(folder, folder) as draft:
        _write_files(plan, draft)
        move_entries(draft, folder)


def _write_files(plan: Plan, folder: Path) -> None:
    options = " ".join(["--config config.cfg", *_arguments(plan.options)])
    configs = write_configs(plan, folder)
    config = configs["config.cfg"]
    for name, settings in configs.items():
        text = _CONFIG_NOTES[name] + as_text(settings)
        (folder / name).write_text(text, encoding="utf-8")

    (folder / "annotations").mkdir()  # git keeps no folder without a file
    (folder / "annotations" / "README.md").write_text(_OF_ANNOTATIONS, encoding="utf-8")

    scores = scored_on(plan)
    # With a list or a teacher, what there is to score on changes from round to round.
    evaluates = not plan.options.prelabels or bool({"dev", "test"} & plan.parts.keys())
    card = project_card(plan) | ({"scored_on": scores} if evaluates else {})
    srsly.write_json(folder / "card.json", card)
    if "student.cfg" in configs:
        srsly.write_json(folder / "student.json", student_card(plan))
    if "fast.cfg" in configs:
        srsly.write_json(folder / "cascade.json", cascade_card(plan))
    of_base = {"map": str(plan.base_map), "fill": plan.options.fill or ""}
    values = {
        "lang": plan.nlp.lang,
        "name": plan.name,
        "files": {role: _copy_data(plan, role, folder) for role in plan.docs},
        "parts": [part for part in ("train", "dev", "test") if part in plan.parts],
        "scored": "test" if "test" in plan.docs else "dev",
        "scored_on": scores,
        "accurate": plan.choice.is_accurate,
        "trains_on_all": plan.trains_on_all,
        "fell_back": plan.choice.fell_back and FELL_BACK,
        # Data that came as objects is saved as it was read.
        "options": {r: options if r in plan.files else "--config config.cfg" for r in plan.docs},
        "is_taught": plan.is_taught,
        "evaluates": evaluates,
        "prelabelled_words": plan.prelabelled_words,
        **_copy_labellers(plan, folder),
        "always_student": plan.options.model == ModelKind.fast,
        "teacher_folds": TEACHER_FOLDS,
        "dev_share": DEV_SHARE,
        "base": plan.options.base and BASE,
        "filler": filler_of(plan),
        "fill_options": "".join(f" {_argument(*pair)}" for pair in of_base.items() if pair[1]),
        "vectors": plan.options.vectors and VECTORS,
        "transformer": bool(plan.options.transformer),
        "fine_tuned": plan.is_fine_tuned,
        "cascades": "fast.cfg" in configs,
        "fits_8_bits": plan.fits_8_bits,
        "length": config["initialize"]["after_init"],
        "fast_length": configs.get("fast.cfg", config)["initialize"]["after_init"],
        "student": configs.get("student.cfg"),
        "component": config["nlp"]["pipeline"][-1],
    }
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    for name in ("project.yml", "README.md"):
        text = templates.get_template(f"{name}.jinja").render(values)
        (folder / name).write_text(text, encoding="utf-8")


def _arguments(reading: Reading) -> Iterator[str]:
    """The options of `convert` that give this reading."""
    spelt = {"map": str(reading.labels), "tag_names": ",".join(reading.names_of_tags)}
    spelt["tag_columns"] = ",".join(map(str, reading.layer_columns))
    # "Latin 1" has a space; its real name has none.
    spelt["encoding"] = codecs.lookup(reading.encoding or "utf-8").name
    for option in fields(Reading):
        if (value := getattr(reading, option.name)) is True:
            yield f"--{option.name}"
        elif value != option.default and spelt.get(option.name, "given"):
            yield _argument(option.name, spelt.get(option.name) or str(value))


def _argument(name: str, value: str) -> str:
    flag = f"--{name.replace('_', '-')}"
    if not value.isprintable() or re.search(r"""["'$\\]""", value):
        raise InputError(
            f"a project's steps cannot hold the quote, $ or backslash in {flag}. Run "
            "`spacy-crf convert` with that option, and give its output to `init`"
        )
    return f"{flag}={value}" if re.fullmatch(r"[\w,=./-]+", value) else f"{flag} '{value}'"


def _copy_labellers(plan: Plan, folder: Path) -> dict[str, Any]:
    """Gives the options of the step `prelabel`, and the files that it reads."""
    given, files = {"map": str(plan.label_map) if plan.options.prelabels else ""}, []
    if names := plan.options.names:
        ending = ending_of(names) if re.fullmatch(r"[.a-z]+", ending_of(names)) else ".csv"
        files.append(f"assets/names{ending}{'.gz' if str(names).lower().endswith('.gz') else ''}")
        shutil.copyfile(names, folder / files[-1])
        given["names"] = files[-1]
    with where_saved(plan.options.teacher) as teacher:
        given["teacher"] = teacher or ""
        if teacher and Path(teacher).is_dir():
            # The card credits a folder by its name.
            name = re.sub(r"[^A-Za-z0-9_.-]", "_", Path(teacher).resolve().name)
            files.append(f"assets/teacher/{name}")
            shutil.copytree(teacher, folder / files[-1], ignore=shutil.ignore_patterns(".*"))
            given["teacher"] = files[-1]
    options = "".join(f" {_argument(*pair)}" for pair in given.items() if pair[1])
    return {"prelabel_options": options, "labellers": files}


def _copy_data(plan: Plan, role: str, folder: Path) -> str:
    if (source := plan.files.get(role)) is None:
        write_docbin(plan.docs[role], folder / (name := f"assets/{role}.spacy"))
        return name
    found = find_files(source, plan.options.unfinished).read
    files = list(dict.fromkeys(each for file in found for each in (file, *companions_of(file))))
    if files == [source]:
        # The ending may tell the format.
        ending = ending_of(source) if re.fullmatch(r"[.a-z0-9]+", ending_of(source)) else ".conll"
        name = f"assets/{role}{ending}{'.gz' if source.suffix.lower() == '.gz' else ''}"
        shutil.copyfile(source, folder / name)
        return name
    root = source if source.is_dir() else source.parent
    for file in files:
        copy = folder / "assets" / role / file.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return f"assets/{role}"

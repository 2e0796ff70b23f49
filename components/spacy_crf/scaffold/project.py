"""Writes a project's files. Inputs are copied in under fixed names, so the folder can be moved
and none of the user's paths reaches project.yml, where `$` and quotes have a meaning."""

import re
import shutil
from pathlib import Path
from typing import Any

import jinja2
import srsly

from ..credits import encoder_credits, own_vectors_credit
from ..data.corpus import write_docbin
from ..data.vectors import save_pipeline
from ..errors import InputError
from ..files import atomic_output, draft_folder, move_entries
from .base import save_base
from .config import (
    BASE,
    TRANSFORMER,
    VECTORS,
    continuing_config,
    needs_all_tokens,
    new_config,
    student_config,
    use_transformer,
)
from .plan import DEV_SHARE, Plan

_CONFIG_NOTES = {
    "config.cfg": "# The variables in project.yml override seed, epochs and min_steps.\n\n",
    "student.cfg": "# project.yml overrides seed, epochs, min_steps and tokens.\n\n",
}
_SCORED_ON = {
    "dev": "the dev set, which also chose the epoch, so new text may score lower",
    "test": "a held-out test set",
}


def check_empty(folder: Path) -> None:
    """Hidden entries, such as .git and .venv, do not count and are left alone."""
    if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
        raise InputError("exists and is not an empty folder; name a new one", folder)


def write_project(plan: Plan, folder: Path) -> None:
    check_empty(folder)
    if not folder.exists():
        with atomic_output(folder) as draft:
            _write_files(plan, draft)
        return
    with draft_folder(folder, folder) as draft:
        _write_files(plan, draft)
        move_entries(draft, folder)


def _write_files(plan: Plan, folder: Path) -> None:
    (folder / "assets").mkdir(parents=True)
    read_all_tokens = any(map(needs_all_tokens, plan.docs.values()))
    if plan.base:
        save_base(plan.nlp, folder / BASE, read_all_tokens=read_all_tokens)
        config = continuing_config(plan.nlp)
    else:
        config = new_config(plan.nlp, read_all_tokens=read_all_tokens)
        if plan.vectors:
            save_pipeline(plan.nlp, folder / VECTORS)
    slow_base = bool(plan.base and encoder_credits(plan.nlp.config))
    student = student_config(
        new_config(plan.nlp, read_all_tokens=read_all_tokens, vectors=BASE) if slow_base else config
    )
    if plan.transformer:
        use_transformer(config, _copy_transformer(plan.transformer, folder))
    for name, settings in ("config.cfg", config), ("student.cfg", student):
        text = _CONFIG_NOTES[name] + settings.to_str(interpolate=False) + "\n"
        (folder / name).write_text(text, encoding="utf-8")

    scored = "test" if "test" in plan.files else "dev"
    srsly.write_json(folder / "card.json", _card(plan) | {"scored_on": _SCORED_ON[scored]})
    srsly.write_json(folder / "student.json", _student_card(plan))
    values = {
        "lang": plan.nlp.lang,
        "name": plan.name,
        "files": {role: _copy_data(plan, role, folder) for role in plan.files},
        "parts": ["train", "dev", "test"] if scored == "test" else ["train", "dev"],
        "options": " ".join(["--config config.cfg", *plan.reading.as_arguments()]),
        "dev_share": DEV_SHARE,
        "base": plan.base and BASE,
        "vectors": plan.vectors and VECTORS,
        "transformer": bool(plan.transformer),
        "teaches": bool(plan.transformer or slow_base),
        "length": config["initialize"]["after_init"],
        "student": student,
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


def _copy_transformer(name: str, folder: Path) -> str:
    if not Path(name).is_dir():
        return name
    (folder / TRANSFORMER).mkdir()
    for file in filter(Path.is_file, Path(name).iterdir()):
        shutil.copyfile(file, folder / TRANSFORMER / file.name)
    return TRANSFORMER


def _copy_data(plan: Plan, role: str, folder: Path) -> str:
    source = plan.files[role]
    if source.is_dir():
        name = f"assets/{role}.spacy"
        write_docbin(plan.docs[role], folder / name)
    else:
        # The ending tells the format.
        ending = source.suffix.lower()
        name = f"assets/{role}{ending if re.fullmatch(r'[.a-z0-9]+', ending) else '.conll'}"
        shutil.copyfile(source, folder / name)
    return name


def _vector_credits(plan: Plan) -> list[dict[str, str]]:
    return [own_vectors_credit(Path(plan.vectors).resolve())] if plan.vectors else []


def _student_card(plan: Plan) -> dict[str, Any]:
    """Laid over the project's card. Beside a transformer, only the student reads the vectors."""
    return {
        "description": "Named entities from a CRF that also learnt from model-labelled text.",
        "sources": _vector_credits(plan) if plan.transformer else [],
    }


def _card(plan: Plan) -> dict[str, Any]:
    sources: list[Any] = [
        {"name": f"Corpus: {path.resolve().name}"} for path in plan.files.values()
    ]
    terms = ""
    if not plan.transformer:
        sources += _vector_credits(plan)
    if plan.base:
        # The weights stay bound by the terms of what the base was trained on.
        meta = plan.nlp.meta
        terms = meta.get("license") or ""
        name = f"Base model: {meta['lang']}_{meta['name']} {meta['version']}"
        sources += [{"name": name, "license": terms or "not stated"}, *(meta.get("sources") or [])]
    encoder = "a transformer" if plan.transformer else "a char-CNN + BiLSTM"
    return {
        "description": "Named entities from a CRF."
        if plan.base
        else f"Named entities from {encoder} + CRF.",
        "author": "",
        "license": terms,
        "sources": sources,
    }

"""Builds a model's wheel with `spacy package`, and puts the library's beside it."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import build
import pyproject_hooks
import srsly
from packaging.version import InvalidVersion, Version
from spacy.cli.package import package
from spacy.util import get_minor_version_range, load_config

from ..credits import encoder_credits
from ..errors import InputError
from ..files import atomic_output
from .card import describe_model, render_readme
from .library import DISTRIBUTION, write_library_wheel


def write_wheels(
    model: Path,
    output: Path,
    *,
    name: str,
    version: str,
    cards: Sequence[Path] = (),
    metrics: Path | None = None,
) -> list[Path]:
    """Make `output` a folder of two wheels: the model's, then the library's."""
    if not all((model / file).is_file() for file in ("meta.json", "config.cfg")):
        raise InputError("is no spaCy pipeline; name a folder such as model-best", model)
    _check_replaceable(output)
    meta = describe_model(model, cards, metrics)
    meta["name"] = model_name(name, meta["lang"])
    try:
        meta["version"] = str(Version(version))
    except InvalidVersion:
        raise InputError(f"{version!r} is not a version, such as 1.0.0") from None
    # spaCy's own search for requirements can miss an editable install.
    others = [
        r for r in meta.get("requirements", []) if not re.match(rf"{DISTRIBUTION}(?![\w-])", r)
    ]
    pretrained = encoder_credits(load_config(model / "config.cfg", interpolate=True))
    meta["sources"] = [*(meta.get("sources") or []), *pretrained]
    ours = DISTRIBUTION + "[transformers]" * bool(pretrained)
    ours += get_minor_version_range(metadata.version(DISTRIBUTION))
    meta["requirements"] = [ours, *others]
    with atomic_output(output) as draft:
        draft.mkdir()
        wheels = [_write_model_wheel(model, meta, draft), write_library_wheel(draft)]
    return [output / wheel.name for wheel in wheels]


def model_name(name: str, lang: str) -> str:
    """The name without its language, which spaCy puts in front."""
    name = re.sub(f"^({lang}_)+", "", name)
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", name):
        raise InputError(
            f"{name!r} cannot name a package: start with a letter, and use only letters, digits "
            "and single underscores, as in ner_news"
        )
    return name


def _check_replaceable(output: Path) -> None:
    if output.is_file():
        raise InputError("is a file; name a folder for the two wheels", output)
    names = [p.name for p in output.glob("*") if not p.name.startswith((".DS_Store", ".partial-"))]
    libraries = [name for name in names if name.startswith("spacy_crf-")]
    ours = len(names) <= 2 and libraries and all(name.endswith(".whl") for name in names)
    if names and not ours:
        raise InputError("holds other files than a model's wheels; choose another folder", output)


def _write_model_wheel(model: Path, meta: dict[str, Any], folder: Path) -> Path:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        srsly.write_json(scratch / "meta.json", meta)
        try:
            package(model, scratch, meta_path=scratch / "meta.json", create_sdist=False)
        except (ValueError, KeyError) as error:
            raise InputError(f"cannot be loaded: {error}", model) from None
        (source,) = (path for path in scratch.iterdir() if path.is_dir())
        readme = render_readme(srsly.read_json(source / "meta.json"))
        for place in (source, *source.glob(f"*/{source.name}")):
            (place / "README.md").write_text(readme, encoding="utf-8")
        # With the setuptools that is installed: spaCy's own build would download one.
        builder = build.ProjectBuilder(source, runner=pyproject_hooks.quiet_subprocess_runner)
        try:
            return Path(builder.build("wheel", folder))
        except build.BuildBackendException as error:
            cause = error.exception
            failed = isinstance(cause, subprocess.CalledProcessError)
            log = cause.output.decode(errors="replace") if failed else str(error)  # type: ignore[attr-defined]
            raise InputError(f"setuptools could not build its wheel:\n{log}", model) from None

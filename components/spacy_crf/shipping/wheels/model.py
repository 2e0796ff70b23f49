"""Builds a model's wheel with `spacy package`, and puts the library's beside it."""

import hashlib
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import srsly
from packaging.version import InvalidVersion, Version
from spacy.cli.package import package
from spacy.language import Language
from spacy.util import load_config

from ...errors import InputError
from ...extras import require_extra
from ...installs import FULL, LIGHT
from ...layers.kinds import FROZEN, QUANTIZED, TRANSFORMER, encoders_in
from ...layers.stored import check_numbers, parameters_of
from ...outputs import atomic_output, writing
from ...pipeline.guest import with_guests
from ...pipeline.loading import faults_of, load
from ...pipeline.saving import forget_words, needs_no_spellings
from ..card import describe_model, read_object, render_readme
from ..credits import encoder_credits
from .builder import build_wheel
from .library import write_library_wheel
from .parts import our_components, own_meta, sign_components
from .requirements import model_requirements


def write_wheels(
    model: Path,
    output: Path,
    *,
    name: str,
    version: str | None,
    cards: Sequence[Path] = (),
    metrics: Path | None = None,
    light: Path | None = None,
) -> list[Path]:
    """Make `output` a folder of two wheels: the model's, then the library's.

    `light` becomes a second such folder, whose wheels need no torch.
    """
    require_extra("build", "Packaging")
    if not all((model / file).is_file() for file in ("meta.json", "config.cfg")):
        raise InputError("is no spaCy pipeline; name a folder such as model-best", model)
    outputs = {FULL: output} | ({LIGHT: light} if light else {})
    saved = read_object(model / "meta.json")
    with faults_of(model):
        lang = saved["lang"]
        config = load_config(model / "config.cfg", interpolate=True)
        nlp = load(model)
        config["guests"] = {n: g.config.interpolate() for n, g in enumerate(with_guests(nlp)[1:])}
        pretrained = encoder_credits(config)
        _check_shared_encoders(nlp, model)
        saved = own_meta(saved, nlp)
    meta, ours = describe_model(saved, cards, metrics), our_components(nlp, added=False)
    del nlp  # `spacy package` loads it again
    kinds = {"transformers": [TRANSFORMER], "onnx": [QUANTIZED, FROZEN]}
    extras = [extra for extra, kind in kinds.items() if any(encoders_in(config, *kind))]
    if light and "transformers" in extras:
        advice = "leave out --light, or add --quantize with a dev set"
        raise InputError(f"has a transformer, which needs torch; {advice}", model)
    meta["name"] = model_name(name, lang)
    try:
        meta["version"] = str(Version(version or f"0.1.0+{_digest(model)}"))
    except InvalidVersion:
        raise InputError(f"{version!r} is not a version, such as 1.0.0") from None
    meta["sources"] = meta.get("sources") or []
    meta["sources"] += [credit for credit in pretrained if credit not in meta["sources"]]

    written = []
    # Neither folder is replaced until both are complete.
    with ExitStack() as stack:
        drafts = {key: stack.enter_context(atomic_output(path)) for key, path in outputs.items()}
        with writing(output, drafts[FULL].parent):
            source = stack.enter_context(_package_source(model, meta, drafts[FULL].parent))
            forget_words(_pipeline_in(source))
            sign_components(_pipeline_in(source), ours, meta)
        for distribution, draft in drafts.items():
            with writing(outputs[distribution], draft):
                draft.mkdir()
                _require_library(source, distribution, extras)
                # The light one is the last to be built from this source.
                if distribution == LIGHT and needs_no_spellings(model):
                    forget_words(_pipeline_in(source), of_vectors_too=True)
                built = build_wheel(source, draft, model), write_library_wheel(draft, distribution)
            written += [outputs[distribution] / wheel.name for wheel in built]
    return written


def model_name(name: str, lang: str) -> str:
    """The name without its language, which spaCy puts in front."""
    name = re.sub(f"^({lang}_)+", "", name)
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", name):
        raise InputError(
            f"{name!r} cannot name a package: start with a letter, and use only letters, digits "
            "and single underscores, as in ner_news"
        )
    return name


def _digest(model: Path) -> str:
    """Tells models of one version apart, or pip would not replace the older by the newer."""
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, model.glob("*/**/*"))):
        if file.name != "strings.json":
            digest.update(file.read_bytes())
    return f"m{digest.hexdigest()[:8]}"


def are_wheels(names: set[str]) -> bool:
    """Whether they are the two that an earlier run wrote."""
    has_library = any(name.startswith(("spacy_crf-", "spacy_crf_light-")) for name in names)
    return has_library and len(names) <= 2 and all(name.endswith(".whl") for name in names)


def _check_shared_encoders(nlp: Language, folder: Path) -> None:
    """Our components check their own weights as they load, and spaCy's do not."""
    for name, pipe in nlp.components:
        if nlp.get_pipe_config(name)["factory"] == "tok2vec":
            check_numbers(parameters_of(pipe.model), str(folder / name / "model"))  # type: ignore[attr-defined]


@contextmanager
def _package_source(model: Path, meta: dict[str, Any], parent: Path) -> Iterator[Path]:
    """The folder that `spacy package` writes, once it has loaded the model."""
    with tempfile.TemporaryDirectory(dir=parent.absolute()) as name:
        scratch = Path(name)
        srsly.write_json(scratch / "meta.json", meta)
        with faults_of(model):
            package(model, scratch, meta_path=scratch / "meta.json", create_sdist=False)
        (source,) = (path for path in scratch.iterdir() if path.is_dir())
        yield source


def _pipeline_in(source: Path) -> Path:
    return next(source.glob(f"*/{source.name}"))


def _require_library(source: Path, distribution: str, extras: list[str]) -> None:
    meta = srsly.read_json(source / "meta.json")
    meta["requirements"] = model_requirements(distribution, meta["requirements"], extras)
    srsly.write_json(source / "meta.json", meta)
    for place in source, _pipeline_in(source):
        (place / "README.md").write_text(render_readme(meta), encoding="utf-8")

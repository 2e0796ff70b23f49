"""`quantize`, `cascade` and `package`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from ..errors import InputError
from ..options import Argument, Option
from .declaring import takes

if TYPE_CHECKING:
    from spacy.language import Language

    from ..data.corpus import Data
    from ..pipeline.loading import Model

Dev = Annotated["Data", Option("Annotated data that was not trained on, to calibrate on.", Path)]
Output = Annotated[str | Path | None, Argument("The folder for the new pipeline.", required=True)]
Transformer = Annotated[
    "Model", Argument("A trained transformer pipeline: its folder or name.", str)
]
_OF_A_PIPELINE = {"config.cfg", "meta.json", "vocab"}


@takes()
def quantize(model: Transformer, dev: Dev, output: Output = None) -> "Language":
    """Write a transformer in 8 bits, to tag faster and without torch.

    Returns the new pipeline.
    """
    from ..data.corpus import read_as_it_is
    from ..pipeline.loading import load_copy
    from ..training.quantize import quantize_pipeline

    _check_output(output, model, dev)
    nlp = load_copy(model)
    return saved(quantize_pipeline(nlp, read_as_it_is(dev, nlp)), output)


@takes()
def cascade(
    fast: Annotated["Model", Argument("A trained fast pipeline: its folder or name.", str)],
    transformer: Annotated[
        "Model", Argument("An accurate or a fine-tuned pipeline, with the same labels.", str)
    ],
    dev: Dev,
    output: Output = None,
    *,
    ask_below: Annotated[
        float | None,
        Option(
            "Ask where the fast model is less sure than this.", min=0, max=1, shown="chosen on dev"
        ),
    ] = None,
) -> "Language":
    """Join a fast model and a better one that it asks about its doubts.

    Returns the new pipeline, whose `meta["cascade"]` has its curve on `dev`.
    """
    from ..data.corpus import read_as_it_is
    from ..pipeline.loading import load_copy
    from ..training.cascade import build_cascade

    _check_output(output, fast, transformer, dev)
    nlp = load_copy(fast)
    docs = read_as_it_is(dev, nlp)
    return saved(build_cascade(nlp, load_copy(transformer), docs, ask_below), output)


@takes()
def package(
    model: Annotated["Model", Argument("A trained pipeline, such as `training/model-best`.", Path)],
    out_dir: Annotated[str | Path, Argument("The folder for the two wheels.")],
    *,
    name: Annotated[
        str, Option("The package is called `LANG_NAME`. Letters, digits and underscores.")
    ],
    version: Annotated[
        str | None,
        Option(
            "The model's version. pip replaces no package by one of the same version.",
            shown="0.1.0+DIGEST",
        ),
    ] = None,
    metrics: Annotated[
        str | Path | None,
        Option("The scores for the card, from `evaluate --json`.", shown="those of training"),
    ] = None,
    meta: Annotated[
        str | Path | Iterable[str | Path],
        Option(
            "A JSON file with the card's fields. Repeat it: later files override earlier ones, "
            "and their sources add up.",
            list[Path],
        ),
    ] = (),
    light: Annotated[
        str | Path | None,
        Option("A second folder, for wheels that need no torch. Not for a transformer in float32."),
    ] = None,
    quantize: Annotated[
        "Data | None",
        Option(
            "Write a transformer in 8 bits, and calibrate it on this data.", Path, metavar="DEV"
        ),
    ] = None,
) -> list[Path]:
    """Build a model's wheel and this library's, with no download.

    Returns the paths of the wheels.
    """
    from ..data.destinations import destinations_for
    from ..pipeline.loading import is_model, load, on_disk
    from ..shipping.wheels.model import are_wheels, write_wheels

    cards = [Path(meta)] if isinstance(meta, str | Path) else list(map(Path, meta or ()))
    destinations = destinations_for(model, quantize, files=[metrics, *cards])
    for each in filter(None, [out_dir, light]):
        destinations.folder(each, "a model's wheels", are_wheels)
    if quantize is not None:
        if metrics:
            raise InputError(
                "--metrics has the scores of another model than the one in 8 bits. Leave it out, "
                "or run `spacy-crf quantize`, and score and package its output"
            )
        model = _quantize(model, quantize)
    elif isinstance(model, str) and not Path(model).exists() and is_model(model):
        model = load(model)
    with on_disk(model) as folder:
        return write_wheels(
            Path(folder),
            Path(out_dir),
            name=name,
            version=version,
            cards=cards,
            metrics=Path(metrics) if metrics else None,
            light=Path(light) if light else None,
        )


_quantize = quantize


def _check_output(output: str | Path | None, *inputs: Any) -> None:
    from ..data.destinations import destinations_for

    if output is not None:
        destinations_for(*inputs).folder(output, "a pipeline's", _OF_A_PIPELINE.issubset)


def saved(nlp: "Language", output: str | Path | None) -> "Language":
    from ..outputs import atomic_output
    from ..pipeline.saving import save_pipeline

    if output is not None:
        with atomic_output(Path(output)) as draft:
            save_pipeline(nlp, draft)
    return nlp

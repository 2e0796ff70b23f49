"""Chooses between the fast model and the accurate one, and says why."""

from pathlib import Path
from typing import Any, NamedTuple

from ..choices import ModelKind
from ..errors import InputError
from ..layers.download import EncoderUnavailable, find_encoder
from ..layers.kinds import DEFAULT_ENCODER, is_accurate, is_fine_tuned

# docs/results.md has the measurements behind this size, and behind the costs below.
MOST_WORDS_FOR_AUTO = 500_000
_ACCURATE = (
    "Chose the accurate model, which is far better on a corpus of this size, but tags at about a "
    "hundredth of the speed and has a wheel of 140 MB. For the fast one, pass --model fast."
)
_FAST = (
    "Chose the fast model, as the corpus has over {most:,} words. For a few F1 more, at about a "
    "hundredth of the speed and with a wheel of 140 MB, pass --model accurate."
)
ENOUGH_TO_TELL = 300  # entities. On 75, a student that was 7 F1 behind has seemed 6 ahead
FELL_BACK = (
    "This is the fast model, which is far less accurate on a small corpus, because the accurate "
    "model's encoder could not be downloaded."
)


_NO_TABLE = "This fast model knows only the words of your data, so it is less accurate."
NO_ENCODER = "none"


class Choice(NamedTuple):
    is_accurate: bool = False
    # The accurate model's, or that of the fast one's table. None in a model that has its base's.
    encoder: str | None = None
    revision: str | None = None
    note: str = ""  # for the user, who did not choose
    fell_back: bool = False


def check_request(model: str, encoder: Any, transformer: Any, base: Any, text: Any = None) -> None:
    given = {"--encoder": encoder, "--transformer": transformer, "--base": base}
    if base and text:  # the encoder is then the student's
        del given["--encoder"]
    if len(named := [flag for flag, value in given.items() if value]) > 1:
        raise InputError(f"{named[-2]} and {named[-1]} each give the encoder; choose one")
    if transformer and model != ModelKind.auto:
        raise InputError("--transformer fine-tunes a model of its own kind; leave out --model")
    if encoder == NO_ENCODER and (model == ModelKind.accurate or text):
        needs = "--text" if text else "the accurate model"
        raise InputError(f"{needs} needs an encoder; leave out --encoder")
    if text and model == ModelKind.accurate:
        raise InputError("--text teaches the fast model; leave out --text or --model")
    if text and transformer:
        raise InputError("a --transformer teaches in the workflow `distill`; leave out --text")


def follow_base(model: str, config: dict[str, Any], teaches: bool) -> Choice:
    kind = "accurate" if is_accurate(config) else "fine-tuned" if is_fine_tuned(config) else "fast"
    if teaches and kind != ModelKind.accurate:
        raise InputError(f"a {kind} --base teaches in the workflow `distill`; leave out --text")
    if not teaches and model not in (ModelKind.auto, kind):
        raise InputError(f"the base decides the model, which is {kind}; leave out --model")
    return Choice(kind == ModelKind.accurate)


def choose_model(model: str, encoder: str | Path | None, n_words: int) -> Choice:
    """Downloads the encoder, if it is not yet here."""
    if encoder == NO_ENCODER:
        return Choice()
    note, name = "", str(encoder or DEFAULT_ENCODER)
    is_fast = model == ModelKind.fast
    if model == ModelKind.auto and not encoder:
        is_fast = n_words > MOST_WORDS_FOR_AUTO
        note = _FAST.format(most=MOST_WORDS_FOR_AUTO) if is_fast else _ACCURATE
    try:
        revision = find_encoder(name).revision
    except EncoderUnavailable as error:
        if encoder or model == ModelKind.accurate:
            raise
        if is_fast:
            return Choice(note=f"{note} {_NO_TABLE} {error}.".strip())
        return Choice(note=f"{FELL_BACK} {error}.", fell_back=True)
    if encoder:
        from ..layers.pretrained import describe_frozen

        describe_frozen(name, revision)
    return Choice(not is_fast, name, revision, note)

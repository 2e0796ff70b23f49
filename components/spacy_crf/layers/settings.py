"""The settings of the BiLSTM encoder. docs/reference/configuration.md describes each."""

from dataclasses import asdict, dataclass, field
from typing import Any

from thinc.api import Model

from ..text.layout import check_ignore

_LOWEST = dict.fromkeys(["char_width", "char_kernel", "max_chars", "lstm_depth", "table_width"], 1)
_LOWEST |= dict.fromkeys(["word_width", "max_words", "char_filters", "projection", "lstm_width"], 0)
OF_A_TABLE = "name", "revision", "table_width", "optional"
_NOT_IN_ALL = "attention", "adversary", "state_width", *OF_A_TABLE


@dataclass(kw_only=True)
class EncoderSettings:
    """With the defaults of the first architecture."""

    static_vectors: bool | None = None
    shapes: bool = True
    word_width: int = 64
    max_words: int = 6000
    word_from_vectors: bool = False
    word_dropout: float = 0.25
    char_width: int = 32
    char_filters: int = 128
    char_kernel: int = 3
    max_chars: int = 20
    projection: int = 192
    lstm_width: int = 96
    lstm_depth: int = 1
    memory: bool = True
    attention: bool | None = None
    adversary: float | None = None
    name: str | None = None  # of the pretrained encoder that gives the table of subwords
    revision: str | None = None
    table_width: int | None = None
    optional: bool | None = None
    ignore: list[str] = field(default_factory=lambda: ["emoji", "url"])

    def __post_init__(self) -> None:
        self.ignore = list(check_ignore(self.ignore))
        for name, lowest in _LOWEST.items():
            if (value := getattr(self, name)) is not None and value < lowest:
                raise ValueError(f"`{name}` must be at least {lowest}, not {value}.")


def settings_of(encoder: Model) -> EncoderSettings:
    """thinc stores its attributes, so a loaded encoder has those that it was trained with."""
    return EncoderSettings(**encoder.attrs["settings"])


def as_stored(record: Any) -> dict[str, Any]:
    """A dataclass's fields, without those that its architecture lacks."""

    def present(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {key: value for key, value in pairs if value is not None or key not in _NOT_IN_ALL}

    return asdict(record, dict_factory=present)

"""The sizes of the BiLSTM encoder's weights, in the runtime and in torch alike.

The names of the fields are stored with every model.
"""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class WordSizes:
    """A width or a count of 0 switches a part off."""

    vector_width: int
    vector_slots: int
    n_flags: int
    n_words: int
    word_width: int
    word_from_vectors: bool
    n_chars: int
    char_width: int
    char_filters: int
    char_kernel: int
    projection: int
    table_width: int | None = None  # of all that a word gets from a table of subwords

    @property
    def joined(self) -> int:
        """The width of all the parts side by side."""
        vectors = self.vector_width * self.vector_slots + (self.table_width or 0)
        return vectors + self.n_flags + self.word_width + self.char_filters

    @property
    def width(self) -> int:
        return self.projection or self.joined

    @property
    def may_round(self) -> bool:
        """Whether products may be in 16 bits. Models from before the table keep every digit."""
        return self.table_width is not None


@dataclass(frozen=True, kw_only=True)
class EncoderSizes:
    words: WordSizes
    lstm_width: int
    lstm_depth: int
    memory: bool
    attention: bool | None = None  # None in an architecture that lacks it
    state_width: int | None = None  # of a frozen encoder, if it reads one

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "EncoderSizes":
        fields: dict[str, Any] = stored | {"words": WordSizes(**stored["words"])}
        return cls(**fields)

    @property
    def width(self) -> int:
        return 2 * self.lstm_width or self.words.width

    @property
    def lstm_inputs(self) -> list[int]:
        """The width that each layer reads."""
        depth = self.lstm_depth if self.lstm_width else 0
        return [self.width if layer else self.words.width for layer in range(depth)]

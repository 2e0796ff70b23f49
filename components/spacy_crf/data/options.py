"""How annotated data is to be read. Each field is an option of the commands that read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any

from ..choices import BadSpans, Offsets, Unfinished
from ..errors import InputError
from ..options import Option, options_of
from .encodings import check_encoding

if TYPE_CHECKING:
    from .labels import LabelMap

N_SENTS = 10
MAX_ROWS = 200_000  # of a .vec file

_Option = partial(Option, group="Reading annotated data")


@dataclass(frozen=True, kw_only=True)
class Reading:
    map: Annotated[
        "str | Mapping[str, str] | LabelMap | None",
        _Option("Rename and drop labels, as in `PERSON=PER,MISC=O`. `*` is all the rest.", str),
    ] = None
    encoding: Annotated[str | None, _Option("The file's encoding.", shown="detected")] = None
    # With `Any`, a type checker lets a caller give these three as plain strings.
    bad_spans: Annotated[
        BadSpans | Any,
        _Option(
            "For a span that seems to end inside a word by mistake: stop, keep it, count its "
            "tokens as not annotated, or widen it. The last two also flatten overlaps, unless you "
            "pass `--nested`.",
        ),
    ] = BadSpans.stop
    offsets: Annotated[
        Offsets | Any | None, _Option("What the offsets of spans count.", shown="detected")
    ] = None
    unfinished: Annotated[
        Unfinished | Any | None, _Option("For texts that annotators may not have finished.")
    ] = None
    partial: Annotated[bool, _Option("Every token outside an entity is unknown, not `O`.")] = False
    nested: Annotated[
        bool, _Option("Keep entities that overlap, and read every column of entities.")
    ] = False
    n_sents: Annotated[
        int, _Option("Sentences in each Doc, for a file that marks no articles.", min=1)
    ] = N_SENTS
    word_column: Annotated[
        int | None, _Option("The column of the words, counted from 1.", shown="detected")
    ] = None
    tag_column: Annotated[
        int,
        _Option("The column of the tags, from 1, or back from the end below -1. -1 detects it."),
    ] = -1
    tag_columns: Annotated[
        str | Sequence[int] | None,
        _Option("Columns with a layer of nested entities each, as in `2,3`."),
    ] = None
    pos_column: Annotated[
        int | None, _Option("The column of the parts of speech, or 0 for none.", shown="detected")
    ] = None
    tag_names: Annotated[
        str | Sequence[str] | None,
        _Option("The names of tags that are numbers, as in `O,B-PER,I-PER`."),
    ] = None
    spans_key: Annotated[
        str | None, _Option("The span group of a DocBin that holds the entities.", shown="sc")
    ] = None

    def __post_init__(self) -> None:
        check_encoding(self.encoding)
        for name, option in _OPTIONS.items():
            option.checked(getattr(self, name))

    @cached_property
    def labels(self) -> "LabelMap":
        from .labels import LabelMap

        return self.map if isinstance(self.map, LabelMap) else LabelMap(self.map)

    @property
    def keeps_overlaps(self) -> bool:
        return self.nested or self.bad_spans in (BadSpans.stop, BadSpans.keep)

    @property
    def layer_columns(self) -> list[int]:
        """Those of `tag_columns`, the outer layer first."""
        given = self.tag_columns or []
        try:
            columns = list(map(int, given.split(",") if isinstance(given, str) else given))
        except ValueError:
            raise InputError(f"--tag-columns takes numbers such as 2,3, not {given!r}") from None
        if columns and self.tag_column != -1:
            raise InputError("--tag-columns replaces --tag-column; give one of them")
        return columns

    @property
    def names_of_tags(self) -> list[str]:
        names = self.tag_names or []
        return [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]


_OPTIONS = options_of(Reading)

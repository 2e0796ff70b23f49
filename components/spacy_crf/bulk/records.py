"""How raw text is to be read, what readers yield, and the names that fields take in the output."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, NamedTuple

from ..choices import InputFormat
from ..data.encodings import check_encoding
from ..errors import InputError
from ..options import Option

ID, TEXT, ENTITIES = "id", "text", "entities"

_Option = partial(Option, group="Reading raw text")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text_field: Annotated[
        str, _Option("The field or column that holds the text, in any letter case.")
    ] = TEXT
    encoding: Annotated[str | None, _Option("The input's encoding.", shown="detected")] = None
    max_chars: Annotated[
        int, _Option("A longer text is rejected, never cut.", min=1, max=2**30)
    ] = 1_000_000
    part_size: Annotated[
        int, _Option("About how many characters of input make one output file.", min=1, max=2**30)
    ] = 1_000_000
    # The run sets the rest.
    lang: str = "xx"
    writes: str = ENTITIES  # the field that a record gains
    is_private: bool = False  # no message may repeat any of the input, or a file's name

    def __post_init__(self) -> None:
        if fold(self.text_field) in (ID, ENTITIES, self.writes):
            raise InputError(f"--text-field cannot be '{self.text_field}', which the run writes")
        check_encoding(self.encoding)

    @cached_property
    def max_record(self) -> int:
        """The most characters of one record, its other fields and JSON's escapes included."""
        return max(12 * self.max_chars, 50_000_000)


@dataclass(frozen=True, kw_only=True)
class RunOptions(ReadOptions):
    input_format: Annotated[
        str | None,
        _Option(
            "`text` makes a record of each file, and `lines` of each line.",
            InputFormat,
            shown="by file name",
        ),
    ] = None
    workers: Annotated[
        int | None,
        _Option(
            "Processes, each with its own copy of the model.", min=1, shown="one for each core"
        ),
    ] = None
    ray: Annotated[
        str | None,
        _Option("Run on Ray: `HOST:PORT`, `auto`, or `local` to start it.", metavar="ADDRESS"),
    ] = None


class RecordPlace(NamedTuple):
    source: str
    line: int | None = None
    row: int | None = None  # of a Parquet file or a sheet, from 1
    number: int | None = None  # of the source, from 1, where its name is kept out
    sheet: int | None = None  # of a workbook, from 1. A record of the first has none

    @property
    def as_id(self) -> str:
        name = f"{self.source}:{self.sheet}" if self.sheet else self.source
        number = self.line or self.row
        return f"{name}:{number}" if number else name

    def __str__(self) -> str:
        parts = ("sheet", self.sheet), ("line", self.line), ("row", self.row)
        return ", ".join([self.source, *(f"{name} {number}" for name, number in parts if number)])


class Record(NamedTuple):
    place: RecordPlace
    text: str
    fields: dict[str, Any]  # with the id and the text
    size: int  # characters, of all fields
    text_field: str


class Reject(NamedTuple):
    place: RecordPlace
    cause: str
    id: Any = None

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class Note(NamedTuple):
    """How a source was read, where the user might not expect it."""

    place: RecordPlace
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


Item = Record | Reject | Note


def fold(name: str) -> str:
    return name.strip().casefold()


def text_in(fields: dict[str, Any], text_field: str) -> str:
    """A plain text has no fields of its own, so --text-field does not name it."""
    return fields[text_field if text_field in fields else TEXT]


def output_names(names: Iterable[str], options: ReadOptions) -> list[str]:
    """Spell the id and text fields one way, and give every other field a name of its own."""
    names = list(names)
    for wanted in (options.text_field, ID):
        if wanted not in names:
            folded = [fold(name) for name in names]
            if fold(wanted) in folded:
                names[folded.index(fold(wanted))] = wanted
    given = set(names)
    taken = (written := {ENTITIES, options.writes}).copy()
    for column, name in enumerate(names):
        if name in taken:
            name = f"input_{name}" if name in written else f"{name}_{column + 1}"
            while name in given or name in taken:
                name += "_"
            names[column] = name
        taken.add(name)
    return names


def make_record(
    place: RecordPlace,
    fields: dict[str, Any],
    size: int,
    options: ReadOptions,
    name: str | None = None,
) -> Item:
    name = name or options.text_field
    text = fields.get(name)
    if name not in fields:
        found = f" (found: {', '.join(key[:30] for key in list(fields)[:10])})"
        found = "" if options.is_private else found
        cause = f"no field '{name}'{found}; name the text's field with --text-field"
    elif not isinstance(text, str):
        cause = f"the field '{name}' is {'null' if text is None else 'not a string'}"
    elif len(text) > options.max_chars:
        cause = f"the text has {len(text):,} characters, over --max-chars {options.max_chars}"
    else:
        return Record(place, text, {ID: place.as_id, **fields}, size, name)
    return Reject(place, cause, fields.get(ID))

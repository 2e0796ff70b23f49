"""The options that `tag` and `label` share."""

from typing import Annotated

from typer import Option

from ..bulk.sources import InputFormat

Format = Annotated[
    InputFormat | None,
    Option(
        case_sensitive=False,
        help="text: a record a file; lines: a record a line. Default: by file name",
    ),
]
TextField = Annotated[str, Option(help="The field or column to tag")]
Encoding = Annotated[str | None, Option(help="Of the input. Default: detected")]
MaxChars = Annotated[int, Option(min=1, max=2**30, help="Reject a longer text")]
Workers = Annotated[int | None, Option(min=1, help="Default: one for each core")]
Ray = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on Ray: HOST:PORT, auto, or local to start it")
]

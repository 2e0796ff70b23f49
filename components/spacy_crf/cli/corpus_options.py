"""The options of the commands that read an annotated corpus."""

from pathlib import Path
from typing import Annotated

import typer

from ..data.alignment import BadSpans

Source = Annotated[
    Path, typer.Argument(help="Columns, CoNLL-U, .jsonl, .spacy or a folder of .spacy files.")
]
Lang = Annotated[
    str | None, typer.Option(help="spaCy language whose tokenizer cuts JSONL.", show_default="xx")
]
Config = Annotated[
    Path | None, typer.Option(help="Training config whose language and tokenizer cut JSONL.")
]
Encoding = Annotated[
    str | None, typer.Option(help="Needed unless the file is UTF-8, UTF-16 or Latin-1.")
]
NSents = Annotated[
    int, typer.Option(min=1, help="Sentences a Doc, for a column file that marks no articles.")
]
WordColumn = Annotated[
    int | None, typer.Option(help="Column of the words, counted from 1.", show_default="detected")
]
TagColumn = Annotated[
    int,
    typer.Option(
        help="Column of the tags, counted from 1; -1 is the one so headed, else the last."
    ),
]
PosColumn = Annotated[
    int | None,
    typer.Option(help="Column of the parts of speech, or 0 for none.", show_default="detected"),
]
Partial = Annotated[
    bool, typer.Option("--partial", help="Whatever is outside an entity is unknown, not O.")
]
OnBadSpans = Annotated[
    BadSpans, typer.Option(help="For JSONL spans that overlap or miss token boundaries.")
]

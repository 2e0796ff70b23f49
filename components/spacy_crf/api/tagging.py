"""`tag` and `label`."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from ..bulk.records import RunOptions
from ..choices import Separator, TaggedFormat
from ..errors import InputError
from ..options import Argument, Option
from .declaring import takes

if TYPE_CHECKING:
    from ..bulk.texts import Inputs
    from ..data.corpus import Data
    from ..pipeline.loading import Model

AnyModel = Annotated["Model", Argument("Any spaCy pipeline: its folder or its name.", str)]
_RAW_TEXT = (
    "Text, Word, PDF, JSONL, CSV, Excel or Parquet files, or folders. `-` is standard input."
)
RawText = Annotated["Inputs", Argument(_RAW_TEXT, list[Path])]
RawTextOrStream = Annotated["Inputs", Argument(_RAW_TEXT, list[Path], unset="-")]
Output = Annotated[
    str | Path | None, Option("The folder to write or resume.", alias="-o", shown="standard output")
]


@takes(RunOptions)
def tag(
    model: AnyModel,
    inputs: RawTextOrStream,
    output: Output = None,
    *,
    format: Annotated[
        str,
        Option(
            "Of the output. `csv` is a table of entities, and `html` marks them in their text. "
            "All but `jsonl` and `csv` need `--output`.",
            TaggedFormat,
        ),
    ] = TaggedFormat.jsonl,
    separator: Annotated[
        str | None,
        Option(
            "Of `csv`. Excel wants `semicolon` where numbers have a decimal comma.",
            Separator,
            shown="by this computer's region",
        ),
    ] = None,
    **reading: Any,
) -> dict[str, int]:
    """Find the entities in files, folders or standard input. A killed run resumes.
    If some records are rejected, the exit status is 3.

    Returns the counts.
    """
    from ..bulk.results import Results
    from ..bulk.texts import Texts, folder_of
    from ..pipeline.loading import on_disk

    texts = Texts(inputs, RunOptions(**reading), folder := folder_of(output))
    results = Results(TaggedFormat(format), folder, Separator(separator) if separator else None)
    results.claim(texts.destinations(model))
    with on_disk(model) as name:
        return results.write(texts.run(name), texts.name).counts()


@takes(RunOptions, without=["part_size"])
def label(
    teacher: AnyModel,
    text: RawText,
    output: Annotated[str | Path, Option("The folder to write or resume.", alias="-o")],
    *,
    config: Annotated[str | Path, Option("The student's training config.", is_file=True)],
    train: Annotated["Data", Option("The gold corpus, which gives the labels.", Path)],
    dev: Annotated["Data", Option("The dev set. Its sentences are dropped from the text.", Path)],
    test: Annotated["Data | None", Option("A test set, whose sentences are too.", Path)] = None,
    random: Annotated[
        str | Path | None,
        Option("A project's `corpus/random.spacy`, whose sentences are too.", is_file=True),
    ] = None,
    map: Annotated[
        str | Mapping[str, str] | None,
        Option("The teacher's labels as the gold corpus's, as in `PERSON=PER,GPE=LOC,*=O`."),
    ] = None,
    **reading: Any,
) -> dict[str, Any]:
    """Have a teacher label raw text for a student to train on. A killed run resumes.

    Returns the counts.
    """
    from ..bulk.texts import Texts
    from ..pipeline.loading import on_disk
    from ..tasks.distill.run import PART_SIZE, claim_labelled, label_texts, writer_for

    if not teacher:
        raise InputError("name a teacher: a spaCy pipeline's package or folder")
    reading.setdefault("part_size", PART_SIZE)
    texts = Texts(text, RunOptions(**reading), Path(output))
    destinations = texts.destinations(teacher, train, dev, test, files=[config, random])
    claim_labelled(Path(output), destinations)
    writer = writer_for(Path(config), train, [dev, test], map, random)
    with on_disk(teacher) as model:
        return asdict(label_texts(model, texts, writer, Path(output)))

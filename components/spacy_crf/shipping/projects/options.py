"""The options of `init` and `api.train`. One that both take is a field of `ProjectOptions`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from ...choices import InputFormat, ModelKind, Segmenter
from ...data.options import Reading
from ...options import Argument, Option

if TYPE_CHECKING:
    from ...data.corpus import Data
    from ...pipeline.loading import Model

AnnotatedData = Annotated[
    "Data | None",
    Option("Annotated data in any format. Needed without `--names` or `--teacher`.", Path),
]
Names = Annotated[
    str | Path | None,
    Option("A table with `name` and `label`, or `entity_ruler` patterns, to label `--text` with."),
]
Teacher = Annotated[
    "Model | None",
    Option("A spaCy pipeline or Hugging Face token classifier to label `--text` with.", str),
]
KindOfModel = Annotated[
    str, Option("`auto` takes the accurate one, except for a huge corpus.", ModelKind)
]
Encoder = Annotated[
    str | Path | None,
    Option(
        "The pretrained encoder, by name or folder. `none` gives a fast model without one.",
        str,
        shown="multilingual BERT",
    ),
]
Vectors = Annotated[
    "Model | None",
    Option("Word vectors: a `.vec` or `.vec.gz` file, or a spaCy pipeline's name or folder.", str),
]
Fill = Annotated[
    str | None,
    Option("The base's labels that the data marks only in part, or `none`.", shown="judged"),
]
GpuId = Annotated[int, Option("The GPU to train on, or -1 for the CPU.")]
MinSteps = Annotated[
    int | None, Option("Train for at least this many steps.", min=0, shown="the model's own")
]


@dataclass(frozen=True, kw_only=True)
class ProjectOptions(Reading):
    lang: Annotated[
        str | None, Option("A spaCy language code, or `xx` for any. Needed without `--base`.")
    ] = None
    segmenter: Annotated[
        str | None,
        Option(
            "An installed package that cuts Chinese, Japanese, Korean, Thai or Vietnamese.",
            Segmenter,
            shown="none is needed",
        ),
    ] = None
    model: KindOfModel = ModelKind.auto
    encoder: Encoder = None
    dev: Annotated[
        "Data | None", Option("A dev set. Without one, a part of the data serves.", Path)
    ] = None
    vectors: Vectors = None
    text: Annotated[
        str | Path | None,
        Option(
            "Raw text, as `tag` reads it, for `--names` or `--teacher`. Without those, the "
            "accurate model teaches a fast one on it.",
            str,
        ),
    ] = None
    names: Names = None
    teacher: Teacher = None
    text_field: Annotated[str, Option("The field or column of `--text` to read.")] = "text"
    input_format: Annotated[
        str | None, Option("The format of `--text`.", InputFormat, shown="by file name")
    ] = None
    base: Annotated["Model | None", Option("A trained pipeline to go on from.", str)] = None
    fill: Fill = None
    transformer: Annotated[
        str | Path | None,
        Option(
            "A Hugging Face encoder to fine-tune in place of the BiLSTM, by name or folder.", str
        ),
    ] = None
    name: Annotated[str, Option("The package is called `LANG_NAME`.")] = "ner"
    markup: Annotated[
        bool, Option("Read past HTML and Markdown. Turn it off if entities hold such marks.")
    ] = True

    @property
    def prelabels(self) -> bool:
        """Whether a list or a teacher labels the text."""
        return bool(self.names or self.teacher)


@dataclass(frozen=True, kw_only=True)
class InitOptions(ProjectOptions):
    folder: Annotated[str | Path, Argument("A new or empty folder for the project.")] = field(
        kw_only=False
    )
    data: AnnotatedData = field(default=None, kw_only=False)
    test: Annotated["Data | None", Option("A held-out set for the final scores.", Path)] = None


@dataclass(frozen=True, kw_only=True)
class TrainOptions(ProjectOptions):
    data: AnnotatedData = field(default=None, kw_only=False)
    seed: Annotated[int, Option("The same seed gives the same model.")] = 0
    epochs: Annotated[int | None, Option("Passes over the data.", shown="the model's own")] = None
    min_steps: MinSteps = None
    threads: Annotated[
        int | None, Option("Threads to train on.", shown="2, or 1 for a fast model with a dev set")
    ] = None
    gpu_id: GpuId = -1
    held_out: Annotated[
        str | Path | None,
        Option("A `.spacy` file for what cross-validation predicts."),
    ] = None
    resume_in: Annotated[
        str | Path | None,
        Option("A folder in which teaching on `text` keeps its work, to go on if it is stopped."),
    ] = None

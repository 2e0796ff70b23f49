"""The values that an option may take. A command lists them without importing spaCy."""

from enum import StrEnum


class DefaultName(str):
    """The name of an output that the user did not choose, so it may replace nothing."""


class ModelKind(StrEnum):
    auto = "auto"
    fast = "fast"
    accurate = "accurate"


class Unfinished(StrEnum):
    """What to do with texts that an annotator may not have finished, or begun."""

    keep = "keep"  # the tokens are cut
    drop = "drop"


class Offsets(StrEnum):
    characters = "characters"
    utf_16 = "utf-16"  # as a browser counts: most emoji are two


class Segmenter(StrEnum):
    """The packages that spaCy can cut words with."""

    jieba = "jieba"
    sudachi = "sudachi"
    mecab = "mecab"
    pythainlp = "pythainlp"
    pyvi = "pyvi"


class BadSpans(StrEnum):
    """What to do with spans that miss token boundaries. The last two also flatten overlaps."""

    stop = "stop"
    keep = "keep"
    unknown = "unknown"  # their tokens count as not annotated
    widen = "widen"  # to whole tokens; of those that overlap, the longest is kept


class Target(StrEnum):
    docbin = "docbin"
    label_studio = "label-studio"
    doccano = "doccano"
    prodigy = "prodigy"
    brat = "brat"
    huggingface = "huggingface"
    conll = "conll"


class InputFormat(StrEnum):
    text = "text"  # one record a file
    lines = "lines"  # one record a line
    jsonl = "jsonl"
    csv = "csv"
    xlsx = "xlsx"
    parquet = "parquet"
    docx = "docx"
    pdf = "pdf"

    @property
    def is_document(self) -> bool:
        return self in (InputFormat.docx, InputFormat.pdf)


class OutputFormat(StrEnum):
    jsonl = "jsonl"
    parquet = "parquet"
    docbin = "docbin"

    @property
    def suffix(self) -> str:
        return ".spacy" if self is OutputFormat.docbin else f".{self}"


class TaggedFormat(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    html = "html"
    parquet = "parquet"
    docbin = "docbin"


class Separator(StrEnum):
    comma = "comma"
    semicolon = "semicolon"  # with a decimal comma


class RedactedFormat(StrEnum):
    jsonl = "jsonl"
    parquet = "parquet"
    docbin = "docbin"
    text = "text"


class Mode(StrEnum):
    conlleval = "conlleval"  # a stray I- opens an entity
    strict = "strict"  # only well-formed entities count


class FileScheme(StrEnum):
    iob1 = "IOB1"
    bio = "BIO"
    ioe = "IOE"
    bioes = "BIOES"
    bilou = "BILOU"


class ScoredTask(StrEnum):
    ents = "ents"
    tag = "tag"
    pos = "pos"

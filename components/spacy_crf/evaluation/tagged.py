"""Corpora from columns of words and tags, with the entities whose tags break their scheme."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np

from ..choices import FileScheme
from ..data.labels import NO_ENTITY, LabelMap
from ..data.tags import UNKNOWN, parse_tag, tags_to_spans
from .corpus import Corpus, Entity


def from_words(
    name: str,
    sentences: list[list[str]],
    spaces: list[bool] | None,
    lines: Iterable[int],
    article_sizes: list[int],
) -> Corpus:
    """A corpus with no labels yet. An article's size is its number of sentences."""
    words = list(chain.from_iterable(sentences))
    widths = np.fromiter(map(len, words), np.int64, len(words))
    gaps = np.ones(len(words), np.int64) if spaces is None else np.array(spaces, np.int64)
    gaps[-1:] = 0
    ends = np.cumsum(widths + gaps) - gaps
    sizes = np.array([len(sentence) for sentence in sentences])
    firsts = np.cumsum(sizes) - sizes
    return Corpus(
        name,
        "".join(word + " " * gap for word, gap in zip(words, gaps.tolist(), strict=True)),
        ends - widths,
        ends,
        firsts,
        firsts[np.cumsum(article_sizes) - article_sizes],
        entities=[],
        unknown=np.zeros(len(words), dtype=bool),
        lines=np.fromiter(lines, np.int64, len(words)),
    )


def with_classes(corpus: Corpus, sentences: list[list[str]]) -> Corpus:
    """Every token as an entity of its own, for tags such as parts of speech."""
    tags = list(chain.from_iterable(sentences))
    entities = list(map(Entity, corpus.starts.tolist(), corpus.ends.tolist(), tags))
    return replace(corpus, entities=entities, tags=tags)


def with_tags(
    corpus: Corpus,
    sentences: list[list[str]],
    scheme: FileScheme | None = None,
    expected: str | None = None,
    own_file: bool = False,
) -> Corpus:
    """Predictions are `expected` in the gold's scheme, though less so in their `own_file`."""
    spellings = {tag: _normalise(tag) for tag in set(chain.from_iterable(sentences))}
    tags = [spellings[tag] for tag in chain.from_iterable(sentences)]
    starts, ends = corpus.starts.tolist(), corpus.ends.tolist()
    entities, shapes = [], []
    for offset, sentence in zip(corpus.sentences.tolist(), sentences, strict=True):
        previous = None
        for start, end, label in tags_to_spans(sentence):
            entities.append(Entity(starts[offset + start], ends[offset + end - 1], label))
            shapes.append(_shape(sentence, start, end, previous == (start, label)))
            previous = end, label
    counts = Counter(shapes)
    if scheme is None:
        used = {tag[0] for tag in spellings.values()} - {"O", UNKNOWN}
        scheme = _choose_scheme(counts, used, FileScheme(expected) if expected else None, own_file)
    scheme = FileScheme(scheme.upper())
    broken = {shape for shape in counts if not _is_legal(shape, scheme)}
    return replace(
        corpus,
        entities=entities,
        unknown=np.array([tag == UNKNOWN for tag in tags], dtype=bool),
        tags=tags,
        scheme=str(scheme),
        malformed=frozenset(
            e for e, shape in zip(entities, shapes, strict=True) if shape in broken
        ),
    )


def renamed(corpus: Corpus, labels: LabelMap) -> Corpus:
    """Entities are renamed whole, so that two do not merge for getting one label."""
    if not labels:
        return corpus

    def entities(found: Iterable[Entity]) -> list[Entity]:
        pairs = ((entity, labels(entity.label)) for entity in found)
        kept = [entity._replace(label=label) for entity, label in pairs if label != NO_ENTITY]
        return list({entity.key: entity for entity in kept}.values())

    def tag(old: str) -> str:
        if not corpus.has_chunks:
            return labels(old)
        if not (label := parse_tag(old)[1]):
            return old
        return NO_ENTITY if labels(label) == NO_ENTITY else f"{old[0]}-{labels(label)}"

    tags = corpus.tags and list(map(tag, corpus.tags))
    malformed = frozenset(entities(corpus.malformed))
    return replace(corpus, entities=entities(corpus.entities), tags=tags, malformed=malformed)


# An entity's first and last prefix, and whether it directly follows one of its own type.
Shape = tuple[str, str, bool]

_FEW = 10  # broken entities, which chance alone can make legal in another scheme

_PREFIXES = {
    FileScheme.iob1: set("BI"),
    FileScheme.bio: set("BI"),
    FileScheme.ioe: set("IE"),
    FileScheme.bioes: set("BIES"),
    FileScheme.bilou: set("BILU"),
}


def _normalise(tag: str) -> str:
    prefix, label = parse_tag(tag)
    written = "I" if prefix == "I" else tag[0].upper()  # BMES is BIOES with M- for I-
    return f"{written}-{label}" if label else prefix


def _shape(tags: list[str], start: int, end: int, follows: bool) -> Shape:
    # Beside an unknown tag, an entity's true edge may be out of sight.
    first = UNKNOWN if start and parse_tag(tags[start - 1])[0] == UNKNOWN else None
    last = UNKNOWN if end < len(tags) and parse_tag(tags[end])[0] == UNKNOWN else None
    return first or parse_tag(tags[start])[0], last or parse_tag(tags[end - 1])[0], follows


def _is_legal(shape: Shape, scheme: FileScheme) -> bool:
    first, last, follows = shape
    if first == UNKNOWN:
        return any(_is_legal((prefix, last, follows), scheme) for prefix in "BIS")
    if last == UNKNOWN:
        return any(_is_legal((first, prefix, follows), scheme) for prefix in "IES")
    if scheme in (FileScheme.bioes, FileScheme.bilou):
        return first + last in ("BE", "SS")
    if not {first, last} <= _PREFIXES[scheme]:
        return False
    if scheme == FileScheme.iob1:
        return first == "I" or follows
    return first == "B" if scheme == FileScheme.bio else last == "E"


def _choose_scheme(
    shapes: Counter[Shape], written: set[str], expected: FileScheme | None, own_file: bool
) -> FileScheme:
    """The likely scheme, unless another leaves under half as many entities broken."""
    broken = {
        scheme: sum(count for shape, count in shapes.items() if not _is_legal(shape, scheme))
        for scheme in FileScheme
    }
    likely = _guess_scheme(broken, written)
    if expected and (written <= _PREFIXES[expected] or broken[expected] < broken[likely]):
        likely = expected
    best = min(FileScheme, key=broken.__getitem__)
    # One entity opened by I- is a slip, even if it is the only entity.
    margin = int(best == FileScheme.iob1) if own_file else _FEW
    return best if broken[likely] > 2 * broken[best] + margin else likely


def _guess_scheme(broken: dict[FileScheme, int], written: set[str]) -> FileScheme:
    if written & set("LU"):
        return FileScheme.bilou
    if "S" in written or {"B", "E"} <= written:
        return FileScheme.bioes
    if "E" in written:
        return FileScheme.ioe
    # A BIO corpus with a stray I- is far commoner than an IOB1 corpus with a needless B-.
    return (
        FileScheme.iob1 if broken[FileScheme.bio] > 10 * broken[FileScheme.iob1] else FileScheme.bio
    )

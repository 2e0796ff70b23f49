"""Going on from a trained model without forgetting the labels that the new data lacks."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..confidence import get_confidence
from ..data.corpus import read_as_it_is, write_parts
from ..data.labels import NO_ENTITY, LabelMap
from ..data.notes import Place
from ..data.origins import was_offered
from ..entities import add_entities, entities_of
from ..errors import InputError
from ..layers.encoder import ENCODER_NAME
from ..layers.kinds import is_quantized
from ..outputs import write_json
from ..pipeline.base import layers_in
from ..pipeline.initialization import listens
from ..pipeline.loading import load
from ..pipeline.recognizer import CRFEntityRecognizer, recognizers_in
from ..pipeline.saving import save_pipeline
from ..shell import command_line
from .corpus import make_example

_NO_LABELS = "none"
_ENOUGH_TO_JUDGE, _SURE = 30_000, 0.7  # tokens; a confidence
# With this many unmarked for each that is marked, those are strays. A few prove nothing.
_STRAY, _FEW = 4, 10

logger = logging.getLogger(__name__)


def load_base(model: str | Path) -> Language:
    nlp = load(model)
    if len(recognizers_in(nlp)) != 1:
        raise InputError("must have one crf_ner or crf_spans component to go on from", model)
    if recognizer_of(nlp).second or is_quantized(nlp.config):
        raise InputError("cannot learn; name a pipeline that it was made from", model)
    return nlp


def recognizer_of(base: Language) -> CRFEntityRecognizer:
    (pipe,) = recognizers_in(base).values()
    return pipe


def save_base(nlp: Language, folder: Path, *, read_all_tokens: bool) -> None:
    """A sourced component takes no options, so they are changed in its copy."""
    pipe = recognizer_of(nlp)
    if read_all_tokens:
        for node in layers_in(nlp):
            if node.name == ENCODER_NAME:
                node.attrs["settings"]["ignore"] = []
    save_pipeline(nlp, folder)
    config = spacy.util.load_config(folder / "config.cfg")
    config["components"][pipe.name]["retokenize"] = not listens(pipe.model)
    if read_all_tokens:
        config["components"][pipe.name]["ignore"] = []
    config.to_disk(folder / "config.cfg", interpolate=False)


def labels_of(docs: Iterable[Doc]) -> set[str]:
    return {entity.label_ for doc in docs for entity in entities_of(doc)}


def changes_to(base: Language, labels: LabelMap) -> LabelMap:
    """The part of `--map` that renames or drops labels of the base."""
    own = set(recognizer_of(base).labels) - set(labels.pairs.values())
    return LabelMap({label: labels(label) for label in sorted(own) if labels(label) != label})


def rename_base(base: Language, changes: LabelMap) -> None:
    """A label that is merged into another of its own is dropped."""
    pipe = recognizer_of(base)
    kept: dict[str, str] = {}
    for label in sorted(pipe.labels, key=changes.pairs.__contains__):
        kept.setdefault(changes(label), label)
    kept.pop(NO_ENTITY, None)
    if not kept:
        raise InputError("--map drops every label of the base; keep one, or leave out --base")
    pipe.keep_labels(kept)


def lacking_labels(
    base: Language, docs: Sequence[Doc], changes: LabelMap, fill: str | None
) -> set[str]:
    """Those of the base that the data was not annotated for, though it may have a stray one."""
    own = set(map(changes, recognizer_of(base).labels)) - {NO_ENTITY}
    absent = own - labels_of(docs)
    if fill is not None:
        if not (named := set(map(str.strip, fill.split(","))) - {_NO_LABELS}) <= own:
            raise InputError(f"--fill takes {_NO_LABELS}, or of {','.join(sorted(own))}")
        return absent | named
    counts = _disagreement(base, docs, own - absent, changes)
    stray = {k for k, (marked, left) in counts.items() if left >= _STRAY * max(marked, 1)}
    for label, (marked, left) in sorted(counts.items()):
        if label not in stray and left > max(marked, _FEW):
            raise InputError(
                f"marks {label} {marked:,} times, and leaves {left:,} unmarked of which the base "
                f"is sure. If it was not annotated for {label} throughout, pass "
                f"{_fill_option({*stray, label})}. If the base is wrong, pass {_fill_option(stray)}"
            )
    return absent | stray


def _fill_option(labels: set[str]) -> str:
    return command_line("--fill", ",".join(sorted(labels)) or _NO_LABELS)


def _disagreement(
    base: Language, docs: Sequence[Doc], labels: set[str], changes: LabelMap
) -> dict[str, tuple[int, int]]:
    """How often each label is marked, and how often the base is sure of it where it is not."""
    sample = docs[:: 1 + sum(map(len, docs)) // _ENOUGH_TO_JUDGE] if labels else []
    marked = Counter(entity.label_ for doc in sample for entity in entities_of(doc))
    left = Counter(
        label
        for doc, tagged in zip(sample, base.pipe(map(_with_gold_preset, sample)), strict=True)
        for entity, label in _unmarked(tagged, doc, changes)
        if (get_confidence(entity) or 0) >= _SURE
        and all(token.ent_iob for token in doc[entity.start : entity.end])
    )
    return {label: (marked[label], left[label]) for label in labels}


def fill_corpus(
    model: str, parts: Mapping[str, Path], output: Path, changes: LabelMap, fill: str | None
) -> list[dict[str, str]]:
    """Write each part with the base's labels filled in, and a card with the sources it gives."""
    base = load_base(model)
    corpus = {name: read_as_it_is(path, base) for name, path in parts.items()}
    first = {name: [doc for doc in docs if not was_offered(doc)] for name, docs in corpus.items()}
    with Place(parts["train"]).blamed():
        lacking = lacking_labels(base, first["train"], changes, fill)
    sources = []
    for name, docs in first.items():
        # Dev too: or else the epoch that has forgotten most would score best.
        counts = _disagreement(base, docs, lacking & labels_of(docs), changes)
        annotated = {
            k for k, (marked, left) in counts.items() if marked >= left and name != "train"
        }
        if labels := lacking - annotated:
            count = fill_labels(base, docs, labels, changes)
            note = f"{', '.join(sorted(labels))} in {name}: {count:,} entities"
            note += ", model-labelled by the base model"
            logger.warning(note)
            if name != "train":
                note += ". Scores for these types only show agreement with it"
            sources.append({"name": note})
    write_parts(corpus, output)
    write_json(output / "card.json", {"sources": sources})
    return sources


def fill_labels(
    base: Language, docs: Sequence[Doc], labels: set[str], changes: Callable[[str], str] = str
) -> int:
    """Add the base's entities of these types that it finds around the gold ones, and count them."""
    count = 0
    for doc, tagged in zip(docs, base.pipe(map(_with_gold_preset, docs)), strict=True):
        new = _unmarked(tagged, doc, changes)
        found = [Span(doc, each.start, each.end, label) for each, label in new if label in labels]
        add_entities(doc, found)
        count += len(found)
    return count


def _unmarked(tagged: Doc, gold: Doc, changes: Callable[[str], str]) -> Iterator[tuple[Span, str]]:
    """The base's entities, with their new labels, that touch no gold one of that label."""
    taken = {(entity.label_, token.i) for entity in entities_of(gold) for token in entity}
    presets = {(entity.start, entity.end, entity.label) for entity in gold.ents}
    for entity in entities_of(tagged):
        label, is_preset = (
            changes(entity.label_),
            (entity.start, entity.end, entity.label) in presets,
        )
        if not is_preset and taken.isdisjoint((label, token.i) for token in entity):
            yield entity, label


def _with_gold_preset(gold: Doc) -> Doc:
    """The decoder then looks for the best entities around the gold ones."""
    doc = make_example(gold).predicted
    doc.set_ents([Span(doc, e.start, e.end, e.label_) for e in gold.ents], default="missing")
    return doc

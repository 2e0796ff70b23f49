"""`crf_guest`: a trained pipeline as one component of another.

It reads the text with its own tokenizer and vectors, so it finds what it would find alone.
"""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.util import load_config_from_str, load_model_from_config

from ..confidence import exact_offsets, get_confidence, register_confidence, share_confidences
from ..entities import entities_of, group_of, outermost, set_group
from ..errors import InputError
from .annotation import spans_of
from .batches import by_tokens
from .candidates import entity_labels
from .decoding import PredictedEntity
from .loading import load
from .retokenizing import widened
from .saving import save_pipeline

FACTORY = "crf_guest"


class Guest:
    def __init__(self, host: Language, name: str, set_ents: bool, overrules: Iterable[str]):
        self.vocab, self.name = host.vocab, name
        self.set_ents, self.overrules = set_ents, set(overrules)
        self._nlp: Language | None = None

    @property
    def nlp(self) -> Language:
        if self._nlp is None:
            raise InputError(f"'{self.name}' holds no model: add one with spacy_crf.add_to")
        return self._nlp

    def hold(self, nlp: Language) -> Self:
        self._nlp = nlp
        for label in self.labels:
            self.vocab.strings.add(label)
        return self

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted(entity_labels(self._nlp))) if self._nlp else ()

    def __call__(self, doc: Doc) -> Doc:
        return self._tagged([doc])[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in by_tokens(stream, batch_size):
            yield from self._tagged(docs)

    def _tagged(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        register_confidence()  # a pickled component is never constructed
        texts = [doc.text for doc in docs]
        # As Docs, since only the host's `max_length` counts.
        own = self.nlp.pipe(map(self.nlp.tokenizer, texts))
        for doc, text, read in zip(docs, texts, own, strict=True):
            if read.text != text:
                raise InputError(f"the tokenizer of '{self.name}' changes the text")
            self._write(doc, read)
        return docs

    def _write(self, doc: Doc, read: Doc) -> None:
        found: list[Any] = [
            (*exact_offsets(span), span.label_, get_confidence(span)) for span in entities_of(read)
        ]
        longest_first = sorted(map(PredictedEntity._make, found), key=lambda e: e.start - e.end)
        is_nested = group_of(read) is not None
        spans = spans_of(doc, widened(doc, longest_first, is_flat=False))
        outer = outermost(spans)
        if len(spans if is_nested else outer) < len(found):
            warnings.warn(
                f"'{self.name}' found several entities in one token of this pipeline, which can "
                "hold only the longest. Use a tokenizer that cuts there, or the model alone.",
                stacklevel=2,
            )
        if self.set_ents and len(doc):
            self._write_ents(doc, outer)
        if self.set_ents and is_nested:
            set_group(doc, spans, self.name)
        else:
            doc.spans[self.name] = SpanGroup(doc, name=self.name, spans=spans)

    def _write_ents(self, doc: Doc, spans: list[Span]) -> None:
        earlier = doc.ents
        weaker = [ent for ent in earlier if ent.label_ in self.overrules]
        # Blocked tokens count too: they begin an entity with no label.
        is_taken = doc.to_array("ENT_IOB") % 2 == 1
        for ent in weaker:
            is_taken[ent.start : ent.end] = False
        free = [span for span in spans if not is_taken[span.start : span.end].any()]
        covered = {at for span in free for at in range(span.start, span.end)}
        beaten = [ent for ent in weaker if not covered.isdisjoint(range(ent.start, ent.end))]
        for token in (token for ent in beaten for token in ent):
            token.ent_id = token.ent_kb_id = 0  # or a new entity would inherit them
        doc.set_ents([], outside=beaten, default="unmodified")
        is_first = not doc.has_annotation("ENT_IOB")
        doc.set_ents(free, default="outside" if is_first else "unmodified")
        share_confidences(doc)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return get_ner_prf(examples) if self.set_ents else {}

    def memory_zone(self, mem: Any = None) -> AbstractContextManager:
        return self.nlp.memory_zone(mem)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        save_pipeline(self.nlp, path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.hold(load(Path(path)))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps([self.nlp.config.to_str(), self.nlp.to_bytes()])

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        config, pipeline = srsly.msgpack_loads(data)
        return self.hold(load_model_from_config(load_config_from_str(config)).from_bytes(pipeline))


def guests_in(nlp: Language) -> dict[str, Language]:
    """The pipelines that its components hold."""
    pipes: list[tuple[str, Any]] = nlp.components
    return {name: pipe.nlp for name, pipe in pipes if isinstance(pipe, Guest)}


def with_guests(nlp: Language) -> list[Language]:
    return [nlp, *(each for guest in guests_in(nlp).values() for each in with_guests(guest))]

"""From the teacher's output to the small DocBin files that training streams."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ...bulk.folder import part_files
from ...entities import entities_of
from ...pipeline.constraints import INSIDE, MISSING
from ...pipeline.teacher_spans import TEACHER_SPANS
from ...text.cutting import cut_tokens
from ...training.copies import pieces, reordered
from .duplicates import HeldOut, sentence_edges
from .labels import TeacherMap
from .targets import write_targets

# Training draws whole Docs and opens whole files, so both are kept small.
_TOKENS_A_DOC = 1000
_TOKENS_A_FILE = 8000


@dataclass
class Counts:
    sentences: int = 0  # kept
    duplicates: int = 0  # sentences dropped
    tokens: int = 0
    unsure_tokens: int = 0
    entities: int = 0
    inner: int = 0  # those of them that lie in another
    labels: set[str] = field(default_factory=set)  # the teacher's own


@dataclass(frozen=True)
class DocWriter:
    nlp: Language  # has the student's tokenizer
    held_out: HeldOut
    relabel: TeacherMap
    needs_inner: bool = False  # the student is to learn entities inside others

    def write(self, tagged: Path, folder: Path) -> Counts:
        folder.mkdir()
        counts, docbin, size, number = Counts(), DocBin(), 0, 0
        for part in part_files(tagged):
            with self.nlp.memory_zone(), part.open("rb") as lines:
                for line in lines:
                    for doc in self._docs(json.loads(line), counts):
                        if size >= _TOKENS_A_FILE:
                            docbin.to_disk(folder / f"{number:07}.spacy")
                            docbin, size, number = DocBin(), 0, number + 1
                        docbin.add(doc)
                        size += len(doc)
        if size:
            docbin.to_disk(folder / f"{number:07}.spacy")
        return counts

    def _docs(self, record: dict, counts: Counts) -> Iterator[Doc]:
        if not record["text"].strip():
            return
        edges = (edge for entity in record["entities"] for edge in entity[:2])
        doc = cut_tokens(self.nlp.tokenizer(record["text"]), edges)
        counts.labels.update(span[2] for span in record["entities"] + (record["candidates"] or []))
        write_targets(doc, record["entities"], record["candidates"], self.relabel)
        kept, dropped = unseen_sentences(doc, self.held_out)
        counts.sentences += len(kept)
        counts.duplicates += dropped
        if kept:
            doc = reordered(doc, kept)
            iob = doc.to_array("ENT_IOB")
            counts.tokens += len(doc) - int(doc.to_array("IS_SPACE").sum())
            counts.unsure_tokens += int((iob == MISSING).sum())
            counts.entities += (found_here := len(entities_of(doc)))
            counts.inner += found_here - len(doc.ents)
            yield from pieces(doc, _cuts(doc))


def unseen_sentences(doc: Doc, held_out: HeldOut) -> tuple[list[np.ndarray], int]:
    """The tokens of each, and the number of the others. It marks them, and none ends in a span."""
    all_edges = np.array(sentence_edges(doc))
    is_free = ~_inside_spans(doc)[all_edges]
    edges = all_edges[is_free]
    starts = np.full(len(doc), -1)
    starts[edges[:-1]] = 1
    doc.from_array(["SENT_START"], starts.astype(np.uint64))  # type: ignore[arg-type]
    found = held_out.find(doc, all_edges.tolist())
    is_duplicate = np.logical_or.reduceat(found, np.flatnonzero(is_free[:-1]))
    kept = [np.arange(*ends) for i, ends in enumerate(pairwise(edges)) if not is_duplicate[i]]
    return kept, int(is_duplicate.sum())


def _inside_spans(doc: Doc) -> np.ndarray:
    """Before which tokens a cut would lose one of the teacher's spans, and so teach "outside"."""
    inside = np.append(doc.to_array("ENT_IOB") == INSIDE, False)
    for span in doc.spans.get(TEACHER_SPANS, ()):
        inside[span.start + 1 : span.end] = True
    return inside


def _cuts(doc: Doc) -> np.ndarray:
    """At the next sentence where one is near, and never in a span."""
    sentences = np.append(np.flatnonzero(doc.to_array("SENT_START") == 1), len(doc))
    free = np.flatnonzero(~_inside_spans(doc))
    wanted = np.linspace(0, len(doc), -(-len(doc) // _TOKENS_A_DOC) + 1)
    near, anywhere = sentences[sentences.searchsorted(wanted)], free[free.searchsorted(wanted)]
    return np.unique(np.where(near - wanted < _TOKENS_A_DOC / 2, near, anywhere))

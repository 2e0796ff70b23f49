"""Cuts a Layout's words into a transformer's subwords."""

from itertools import chain
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from ..crf.numbering import distinct
from ..crf.packing import ranges
from ..text.inputs import Subwords
from ..text.layout import Layout
from ..text.words import Kind
from .pieces import load_tokenizer
from .rows import WordReader

_ITEM_END = ","
# In an excerpt, the share of the layers after which a word's first subword stands for all of it.
_LATER_SUBWORDS = 2 / 3


class SubwordReader(WordReader):
    _splitter: "Splitter | None" = None

    def inputs(self, model: Model, docs: list[Doc], layout: Layout) -> tuple:
        return (self.splitter(model.attrs["tokenizer"])(layout),)

    def splitter(self, saved: dict[str, Any]) -> "Splitter":
        splitter = self._splitter
        if splitter is None or splitter.saved is not saved:
            splitter = self._splitter = Splitter(saved)
        return splitter

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_splitter": None}


class Splitter:
    def __init__(self, saved: dict[str, Any]):
        self.saved = saved
        self._cut = load_tokenizer(saved["json"], saved["unknown"])

    def __call__(self, layout: Layout) -> Subwords:
        used, form_of = distinct(layout.form_of)
        forms = [*(layout.forms[form] for form in used.tolist()), _ITEM_END]
        # Byte-level tokenizers know the start of a word by the space before it.
        found = self._cut([f" {form}" for form in forms])
        *pieces, mark = (ids or [self.saved["unknown"]] for ids in found)
        # It reads across sentences, so only a mark can show it where an item of a list ends.
        is_open = layout.kinds[layout.last_token[:-1]] <= Kind.OPEN_COMPOUND
        is_open &= layout.doc_of[1:] == layout.doc_of[:-1]
        if len(lasts := (layout.items[1:] & is_open).nonzero()[0]):
            form_of[lasts] += len(pieces)
            pieces += [ids + mark for ids in pieces]
        counts = np.array(list(map(len, pieces)))
        firsts, sizes = (counts.cumsum() - counts)[form_of], counts[form_of]
        ids = np.fromiter(chain.from_iterable(pieces), np.int64)[ranges(firsts, sizes)]
        lengths = np.bincount(layout.doc_of.repeat(sizes))
        is_first = ranges(0, sizes) == 0
        if layout.depths is None:
            return Subwords(ids, is_first, lengths[lengths > 0], np.ones(len(ids)))
        depths = layout.depths.repeat(sizes)
        depths[~is_first] = depths[~is_first].clip(max=_LATER_SUBWORDS)
        return Subwords(ids, is_first & (depths == 1), lengths[lengths > 0], depths)

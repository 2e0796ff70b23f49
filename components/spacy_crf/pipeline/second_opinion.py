"""A cascade's second model, which a recognizer asks about its doubts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from thinc.api import Model

from ..crf.schemes import OUTSIDE
from ..layers.heads import score_words
from ..text.questions import find_questions
from .decoding import Calibration, Decoding

MIXES = "mix_for_excerpts", "mix_for_whole_text"  # their names in a component's cfg


class Mix(NamedTuple):
    """The weights of the two models' scores: where the second has read a word, and where it has
    read another mention of its name."""

    first: float = 0.5
    second: float = 0.5
    first_elsewhere: float = 0.5
    second_elsewhere: float = 0.5


class Answers(NamedTuple):
    row_of: np.ndarray  # (rows of the lattice,) into `scores`, or -1
    is_own: np.ndarray  # (rows of the lattice,) false where the answer is another mention's
    scores: np.ndarray  # (answers, tags)
    n_read: int  # the words that the second model read

    def mixed_into(self, first: Decoding, mix: Mix) -> Decoding:
        """An answered tag's score is a weighted sum. What was forbidden stays so."""

        def emit(rows: np.ndarray) -> np.ndarray:
            scores, answers = np.array(first.lattice.emit(rows)), self.row_of[rows]
            asked = answers >= 0
            weights = np.where(self.is_own[rows[asked], None], mix[:2], mix[2:])
            theirs = self.scores[answers[asked]]
            scores[asked] = weights[:, :1] * scores[asked] + weights[:, 1:] * theirs
            return scores

        return first.with_scores(emit) if self.n_read else first


@dataclass
class SecondOpinion:
    model: Model  # with the tags of the first
    ask_below: float

    def __post_init__(self) -> None:
        if not 0 <= self.ask_below <= 1:
            raise ValueError(f"`ask_below` must lie between 0 and 1, not {self.ask_below}.")

    @property
    def mix_name(self) -> str:
        return MIXES[self.ask_below >= 1]

    def ask(self, first: Decoding, calibration: Calibration) -> Answers:
        docs, layout, chains, lattice, _ = first
        # A word is in an entity if it is in any chain, and as sure as in its least sure one.
        in_entity = (lattice.tags != OUTSIDE).reshape(len(chains), -1).any(axis=0)
        sureness = lattice.sureness(*calibration).reshape(len(chains), -1).min(axis=0)
        depths, sources = find_questions(layout, in_entity, sureness, self.ask_below)
        is_own = depths == 1
        scores = np.zeros((0, chains.n_tags))
        if n_own := np.count_nonzero(is_own):
            rows, asked = np.arange(n_own), depths
            if self.model.get_ref("tok2vec").has_ref("pretrained"):
                # The accurate model's BiLSTM needs the full state of each word that it reads.
                rows, asked = is_own[depths > 0].nonzero()[0], np.ceil(depths)
            excerpt = layout if is_own.all() else layout.excerpt(asked)
            scores = score_words(self.model, list(docs), excerpt)[1](rows)
        in_chains = is_own.cumsum()[sources] - 1 + n_own * np.arange(len(chains))[:, None]
        row_of = np.where(sources < 0, -1, in_chains).ravel()
        n_read = int(np.count_nonzero(depths))
        return Answers(row_of, np.tile(is_own, len(chains)), chains.stack(scores), n_read)

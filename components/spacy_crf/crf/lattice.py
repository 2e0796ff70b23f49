import numpy as np

from .packing import Packing, lengths_of
from .posterior import Posterior
from .schemes import Scheme, Spans
from .scores import ChainScores
from .spans import likely_spans, span_probabilities
from .viterbi import viterbi


class Lattice:
    """The scores of a batch's words, and the entities on the best path through them."""

    def __init__(self, scores: ChainScores, scheme: Scheme, sentence_starts: np.ndarray):
        self._scores, self._scheme, self._starts = scores, scheme, sentence_starts
        self._packing = Packing(lengths_of(sentence_starts))
        self._tags = viterbi(scores, self._packing)
        self.best = scheme.decode(self._tags, sentence_starts)

    def posterior(self, temperature: float, bonus: float = 0.0) -> Posterior:
        """Calibrated, and still one distribution over paths, so rival spans add up to 1 at most.

        `bonus` is shared by each decoded entity's first and last tag. Without it, a temperature
        that cures the overconfidence of clear cases is too high for the doubtful ones.
        """
        scores = ChainScores(*(part.astype(np.float64) / temperature for part in self._scores))
        for rows in self.best.starts, self.best.ends - 1:
            scores.emissions[rows, self._tags[rows]] += bonus / 2
        return Posterior(scores, self._packing)

    def confidences(self, posterior: Posterior) -> np.ndarray:
        return span_probabilities(posterior, self._scheme, self.best, self._starts)

    def candidates(self, posterior: Posterior, threshold: float) -> tuple[Spans, np.ndarray]:
        return likely_spans(posterior, self._scheme, threshold, self._starts)

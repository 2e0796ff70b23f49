"""A batch's entities and their probabilities, with only a block of scores in memory at a time."""

from collections.abc import Iterator

import numpy as np

from .blocks import Emit, cut_blocks
from .chain import Chain
from .packing import Packing, lengths_of
from .posterior import Posterior, posteriors
from .schemes import OUTSIDE, Scheme, Spans
from .spans import Nodes, join_nodes, likely_spans, read_nodes, span_probabilities
from .viterbi import best_tags

# A span's tags are at least as likely as the span, but for rounding.
_ROUNDING = 1 - 1e-6


class Lattice:
    """The scores of a batch's words, and the entities on the best path through them."""

    def __init__(self, emit: Emit, chain: Chain, scheme: Scheme, sentence_starts: np.ndarray):
        self.emit, self.chain, self._scheme, self.starts = emit, chain, scheme, sentence_starts
        self._packing = Packing(lengths_of(sentence_starts))
        self.tags = best_tags(emit, chain, self._packing)
        self.best = scheme.decode(self.tags, sentence_starts)

    def weigh(
        self, temperature: float, bonus: float = 0.0, threshold: float | None = None
    ) -> Nodes:
        """The nodes of the best entities and, with a `threshold`, all others that reach it.

        They are calibrated, and still of one distribution over paths, so rival spans add up to 1
        at most. `bonus` is shared by each decoded entity's first and last tag. Without it, a
        temperature that cures the overconfidence of clear cases is too high for the doubtful ones.
        """
        firsts, lengths = self._packing.firsts, self._packing.lengths
        if threshold is None and not len(self.best.starts):
            return Nodes(firsts[:0], *np.zeros((3, 0)))
        if threshold is None and len(firsts) > 1:
            has_entity = np.logical_or.reduceat(self.tags != OUTSIDE, firsts)
            firsts, lengths = firsts[has_entity], lengths[has_entity]
        parts = []
        for rows, posterior in self._posteriors(temperature, bonus, firsts, lengths):
            best = self.tags[rows]
            places = best.nonzero()[0]
            tags = best[places]
            if threshold is not None:
                wanted = posterior.marginals()[: len(best)] >= threshold * _ROUNDING
                wanted[places, tags], wanted[:, OUTSIDE] = True, False
                places, tags = wanted.nonzero()
            nodes = read_nodes(posterior, self._scheme, places, tags)
            parts.append(nodes._replace(keys=rows[places] * self._scheme.n_tags + tags))
        return join_nodes(parts)

    def sureness(self, temperature: float, bonus: float) -> np.ndarray:
        """The probability of each word's tag on the best path, calibrated as in `weigh`."""
        found, packing = np.empty(len(self.tags)), self._packing
        for rows, posterior in self._posteriors(
            temperature, bonus, packing.firsts, packing.lengths
        ):
            found[rows] = posterior.marginals_at(np.arange(len(rows)), self.tags[rows])
        return found

    def _posteriors(
        self, temperature: float, bonus: float, firsts: np.ndarray, lengths: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Posterior]]:
        """Those of these sentences, block by block, with the words that each block speaks for."""
        chain, bonuses = self.chain.tempered(temperature), np.zeros(len(self.tags))
        bonuses[self.best.starts] = bonus / 2
        bonuses[self.best.ends - 1] += bonus / 2

        def emit(rows: np.ndarray) -> np.ndarray:
            emissions = np.multiply(self.emit(rows), 1 / temperature, dtype=np.float64)
            emissions[np.arange(len(rows)), self.tags[rows]] += bonuses[rows]
            return emissions

        for blocks in cut_blocks(firsts, lengths, self._scheme.n_tags):
            for block, posterior in zip(blocks[::-1], posteriors(emit, chain, blocks), strict=True):
                # A row that two blocks share is read in the later one, which sees what follows.
                yield block.rows if block is blocks[-1] else block.rows[:-1], posterior

    def with_scores(self, emit: Emit) -> "Lattice":
        return Lattice(emit, self.chain, self._scheme, self.starts)

    def confidences(self, nodes: Nodes) -> np.ndarray:
        if not len(self.best.starts):
            return np.zeros(0)
        return span_probabilities(nodes, self._scheme, self.best)

    def candidates(self, nodes: Nodes, threshold: float) -> tuple[Spans, np.ndarray]:
        return likely_spans(nodes, self._scheme, threshold)

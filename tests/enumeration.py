"""The oracle for the CRF: every path, spelt out as tag names. It shares no code with the model."""

import itertools
import re
from collections import defaultdict
from functools import cache

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from spacy_crf.crf.chain import Chain
from spacy_crf.crf.lattice import Lattice
from spacy_crf.crf.packing import Packing
from spacy_crf.crf.posterior import Posterior
from spacy_crf.crf.scores import ChainScores
from spacy_crf.crf.viterbi import best_tags

FEW = settings(max_examples=20)
SCHEMES = ["BIO", "BIOES"]
LENGTHS = st.lists(st.integers(1, 3), min_size=1, max_size=4)
SEEDS = st.integers(0, 2**32 - 1)
_ENTITY = {"BIO": r"B(\d)(?:I\1)*", "BIOES": r"S(\d)|B(\d)(?:I\2)*E\2"}


def tag_names(scheme, n_labels):
    """Two characters each, so that a regular expression can read a path."""
    return ["OO"] + [f"{p}{label}" for label in range(n_labels) for p in scheme.replace("O", "")]


def entities_of(path, scheme, names):
    found = re.finditer(_ENTITY[scheme], "".join(names[tag] for tag in path))
    return [(match.start() // 2, match.end() // 2, int(match[0][1])) for match in found]


def is_legal(path, scheme, names):
    return bool(re.fullmatch(f"(?:OO|{_ENTITY[scheme]})*", "".join(names[tag] for tag in path)))


@cache
def all_paths(length, scheme, n_labels, legal_only):
    names = tag_names(scheme, n_labels)
    paths = itertools.product(range(len(names)), repeat=length)
    return np.array([path for path in paths if not legal_only or is_legal(path, scheme, names)])


def random_scores(seed, n_rows, n_tags, scale=2.0):
    rng = np.random.default_rng(seed)
    shapes = (n_rows, n_tags), (n_tags, n_tags), n_tags, n_tags
    # The values of a float32, as a model gives them.
    return ChainScores(*(rng.normal(0, scale, s).astype("f").astype("d") for s in shapes))


def zero_scores(n_rows, n_tags):
    return random_scores(0, n_rows, n_tags, scale=0)


def pack(*lengths):
    return Packing(np.array(lengths))


def posterior_of(scores, *lengths):
    return Posterior(scores.emissions, Chain.of(scores), pack(*lengths))


def best_path(scores, *lengths):
    return best_tags(scores.emissions.__getitem__, Chain.of(scores), pack(*lengths)).tolist()


def lattice_of(scores, scheme, lengths):
    return Lattice(scores.emissions.__getitem__, Chain.of(scores), scheme, start_mask(lengths))


def start_mask(lengths):
    return np.array([i == 0 for length in lengths for i in range(length)])


def triples(spans):
    return list(zip(*(column.tolist() for column in spans), strict=True))


class Enumeration:
    """What summing over every path of each sequence gives. `scores` forbid nothing themselves."""

    def __init__(self, scores, lengths, scheme, n_labels, *, legal_only=True, permitted=None):
        names = tag_names(scheme, n_labels)
        self.log_partition, self.best, self.spans = 0.0, [], defaultdict(float)
        self.gradient = ChainScores(*map(np.zeros_like, scores))
        for first, length in zip(np.cumsum(lengths) - lengths, lengths, strict=True):
            rows = np.arange(first, first + length)
            paths = all_paths(length, scheme, n_labels, legal_only)
            if permitted is not None:
                paths = paths[permitted[rows, paths].all(axis=1)]
            places = (rows, paths), (paths[:, :-1], paths[:, 1:]), paths[:, :1], paths[:, -1:]
            totals = sum(part[at].sum(axis=1) for part, at in zip(scores, places, strict=True))
            log_partition = np.logaddexp.reduce(totals)
            shares = np.exp(totals - log_partition)
            self.log_partition += log_partition
            self.best += paths[totals.argmax()].tolist()
            for counts, at in zip(self.gradient, places, strict=True):
                np.add.at(counts, at, np.broadcast_to(shares[:, None], counts[at].shape))
            for path, share in zip(paths.tolist(), shares, strict=True):
                for a, b, label in entities_of(path, scheme, names):
                    self.spans[first + a, first + b, label] += share

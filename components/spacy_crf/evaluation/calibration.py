"""Whether confidence means what it says, and what a threshold on it buys."""

import numpy as np

from .scores import Scores, from_counts, ratio

N_BINS = 10
THRESHOLDS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


def calibration(confidences: np.ndarray, hits: np.ndarray) -> Scores:
    """The expected calibration error over ten equal bins of predicted entities."""
    edges = np.arange(N_BINS + 1) / N_BINS
    bin_of = np.digitize(confidences, edges[1:-1])
    bins = []
    for i in range(N_BINS):
        inside = bin_of == i
        count = int(inside.sum())
        bins.append(
            {
                "low": float(edges[i]),
                "high": float(edges[i + 1]),
                "count": count,
                "confidence": ratio(confidences[inside].sum(), count),
                "precision": ratio(hits[inside].sum(), count),
            }
        )
    gaps = sum(row["count"] * abs(row["confidence"] - row["precision"]) for row in bins)
    return {"ece": ratio(gaps, len(hits)), "bins": bins}


def by_threshold(confidences: np.ndarray, hits: np.ndarray, support: int) -> list[Scores]:
    kept = [(threshold, hits[confidences >= threshold]) for threshold in THRESHOLDS]
    return [
        {"threshold": threshold} | from_counts(int(hit.sum()), len(hit), support)
        for threshold, hit in kept
    ]

"""P-values from a few shuffles.

Against its own shuffles alone, a word could never get a p-value under 1 / (shuffles + 1), which no
correction for thousands of words would let through. So each distance is standardised, first by
frequency and then by the word's own shuffles, and all words share one null distribution.
"""

import numpy as np

from ptbvec.analysis.change import Trend

_PRIOR_SHUFFLES = 4  # how many of a word's own shuffles the typical word's variance counts for
_LEAST_VARIANCE = 1e-6


def p_values(distances: np.ndarray, known: np.ndarray) -> np.ndarray:
    """A row for each split, the real one first; NaN where a word is too rare. Gives one for each real distance."""
    is_seen = ~np.isnan(distances)
    usual = np.broadcast_to(np.nansum(known, axis=0) / np.maximum(is_seen.sum(axis=0), 1), known.shape)
    ratios = np.exp(known - usual)
    roots = np.sqrt(_at_usual_evidence(distances, ratios))  # less skewed than the distances
    trend = Trend.fit(usual[1:][is_seen[1:]], roots[1:][is_seen[1:]], repeats=len(distances) - 1)
    scores = _against_other_shuffles(np.where(is_seen, trend.scores(usual, roots), 0), is_seen)
    scores *= np.sqrt(np.minimum(ratios, 1))  # less evidence also means a wider scatter
    null = np.sort(scores[1:][is_seen[1:]])
    as_high = len(null) - np.searchsorted(null, scores[0][is_seen[0]])
    return (1 + as_high) / (1 + len(null))


def _at_usual_evidence(distances: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """Spearman and Brown's correction, for a split that has `ratios` times a word's usual evidence.

    A word that only became rare has few occurrences on one real side, but plenty on both shuffled ones.
    Noise alone makes distance / cosine inversely proportional to their number.
    """
    distances = np.minimum(distances, 1, dtype=np.float64)
    return distances * ratios / (1 - distances + distances * ratios)


def _against_other_shuffles(scores: np.ndarray, is_seen: np.ndarray) -> np.ndarray:
    """A moderated t statistic for each split. No split is part of its own standard, and the real one of any."""

    def over_others(values: np.ndarray) -> np.ndarray:
        total = values[1:].sum(axis=0)
        return np.vstack([total, total - values[1:]])

    others = over_others(is_seen.astype(np.int64))
    means = over_others(scores) / np.maximum(others, 1)
    squares = np.maximum(over_others(scores**2) - others * means**2, 0)
    freedom = np.maximum(others - 1, 0)
    typical = max(squares[0].sum() / max(freedom[0].sum(), 1), _LEAST_VARIANCE)
    variances = (squares + _PRIOR_SHUFFLES * typical) / (freedom + _PRIOR_SHUFFLES)
    # A word with no other shuffle has only the trend to go by, and its scores have variance 1.
    return (scores - means) / np.sqrt(np.where(others > 0, variances * (1 + 1 / np.maximum(others, 1)), 1))

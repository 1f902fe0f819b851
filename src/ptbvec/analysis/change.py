"""How far each word moved between two spaces, and how far words of its frequency usually do."""

from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from ptbvec.recipes import has_frequency_axis
from ptbvec.results.vectors import Vectors
from ptbvec.search import unit

FEWEST_WORDS = 20
_FEWEST_PEERS = 50  # on each side of a word, in order of frequency
_MAD_TO_DEVIATION = 1.4826
_LEAST_SPREAD = 1e-3  # so that rounding is not blown up where nothing moved


class Alignment(NamedTuple):
    rotation: np.ndarray  # takes old vectors into the new space
    distances: np.ndarray  # 1 - cosine


def evidence(old_counts: np.ndarray, new_counts: np.ndarray) -> np.ndarray:
    """The log of the harmonic mean, since the noise in a difference goes with 1/old + 1/new."""
    return np.log(2 / (1 / old_counts + 1 / new_counts))


def usage(vectors: Vectors, rows: np.ndarray) -> np.ndarray:
    """These rows, less the axis on which refining records a word's frequency."""
    matrix = vectors.matrix[rows]
    if has_frequency_axis(vectors.settings):
        matrix[:, -1] = 0
    return matrix


def align(old: np.ndarray, new: np.ndarray, known: np.ndarray, *, shared_axes: bool) -> Alignment:
    """Orthogonal Procrustes. Each row is one word in both, and counts for more the better it is `known`.

    Two SVDs agree on their strong axes, while their weak ones are largely noise. With `shared_axes` the
    spaces are centred, and each axis counts as far as they agree on it. Two spaces with one basis need neither.
    """
    old, new = unit(old), unit(new)
    weights = (1 + known).astype(old.dtype)
    with threadpool_limits(1):  # BLAS's threads would change the last bits
        if shared_axes:
            old, new = (side - weights @ side / weights.sum() for side in (old, new))
        left, agreement, right = np.linalg.svd(((old.T * weights) @ new).astype(np.float64), full_matrices=False)
        scale = agreement / weights.sum() if shared_axes else 1
        old, new = (unit(side @ (axes * scale).astype(side.dtype)) for side, axes in ((old, left), (new, right.T)))
        return Alignment(left @ right, np.clip(1 - np.vecdot(old, new).astype(np.float64), 0, 2))


class Trend(NamedTuple):
    """The running median and spread of some values, against the evidence for each."""

    known: np.ndarray
    medians: np.ndarray
    spreads: np.ndarray

    @classmethod
    def fit(cls, known: np.ndarray, values: np.ndarray, repeats: int = 1) -> Trend:
        """Medians, so that the words that did change don't set the standard. Each word may have `repeats` values."""
        order = np.argsort(-known, kind="stable")
        known, values = known[order], values[order]
        windows = _peer_windows(len(known), _FEWEST_PEERS * repeats)
        centres, distinct = np.unique([np.median(known[window]) for window in windows], return_index=True)
        windows = [windows[place] for place in distinct]
        medians = np.array([np.median(values[window]) for window in windows])
        deviations = np.abs(values - np.interp(known, centres, medians))
        spreads = _MAD_TO_DEVIATION * np.array([np.median(deviations[window]) for window in windows])
        return cls(centres, medians, np.maximum(spreads, _LEAST_SPREAD))

    def scores(self, known: np.ndarray, values: np.ndarray) -> np.ndarray:
        """In standard deviations above what is usual for that much evidence."""
        return (values - np.interp(known, self.known, self.medians)) / np.interp(known, self.known, self.spreads)


def _peer_windows(size: int, least: int) -> list[slice]:
    """Overlapping ranges of ranks. They are narrow among frequent words, where frequency falls fastest."""
    least = min(least, max(size // 8, FEWEST_WORDS // 2))
    windows: list[slice] = []
    centre = least
    while True:
        reach = max(least, min(centre // 2, size // 30))
        if centre + reach >= size:
            return [*windows, slice(max(size - 2 * reach, 0), size)]
        windows.append(slice(centre - reach, centre + reach))
        centre += reach

"""Improves on the SVD, which serves the words with many contexts at the expense of the rest.

Each pass makes a word the PPMI-weighted sum of its contexts' directions. Every context then counts by
its PPMI alone, not by the length of its own vector, and words left out of the SVD get a vector.
"""

from itertools import pairwise

import numpy as np

from ptbvec.factoring.operator import Operator
from ptbvec.factoring.slabs import COLUMNS_AT_ONCE, Slabs
from ptbvec.search import unit

_ATTESTED_WEIGHT = 0.2
_WELL_ATTESTED = 100  # occurrences


def refine(vectors: np.ndarray, operator: Operator, counts: np.ndarray, power: float, slabs: Slabs) -> None:
    """One pass, in place, on unit rows. Afterwards the axes again have variances as in U·Σ^power."""
    centre(vectors, None, slabs, rescale=False)
    # Rows of whole cache lines are read a fifth faster than equal shares. A small remainder joins the last group.
    dim = vectors.shape[1]
    for start, stop in pairwise([0, *range(COLUMNS_AT_ONCE, dim - COLUMNS_AT_ONCE // 2, COLUMNS_AT_ONCE), dim]):
        operator.times(vectors[:, start:stop], out=vectors[:, start:stop])
    weights = (counts**0.25).astype(np.float32)[:, None]

    def scatter(slab: slice) -> np.ndarray:
        weighted = make_unit(vectors[slab]) * weights[slab]
        return weighted.T @ weighted

    variances, axes = np.linalg.eigh(slabs.total(scatter))
    variances, axes = variances[::-1].clip(max(variances[-1] * 1e-6, 1e-30)), axes[:, ::-1]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), range(len(axes))])
    rotation = (axes * variances ** ((power - 1) / 2)).astype(np.float32)
    slabs.each(lambda slab: np.copyto(vectors[slab], make_unit(vectors[slab] @ rotation)))
    centre(vectors, None, slabs, rescale=True)


def finish(vectors: np.ndarray, counts: np.ndarray, slabs: Slabs) -> None:
    """Centres, in place, and lets the weakest axis say how well attested a word is.

    Rare words are many and noisy, so some always land near a common word by chance; the axis holds them off.
    """
    centre(vectors, np.sqrt(counts), slabs, rescale=False)
    attested = _ATTESTED_WEIGHT * (np.log(counts / _WELL_ATTESTED) / 2).clip(-2, 1)

    def mark(slab: slice) -> None:
        vectors[slab, -1] = attested[slab] * has_vector(vectors[slab])
        make_unit(vectors[slab])

    slabs.each(mark)


def centre(vectors: np.ndarray, weights: np.ndarray | None, slabs: Slabs, rescale: bool) -> None:
    """Subtracts the mean in place. Rows of zeros take no part."""
    present = np.concatenate(slabs.each(lambda slab: has_vector(vectors[slab])))
    shares = (present * (1 if weights is None else weights)).astype(np.float32)
    mean = (slabs.total(lambda slab: shares[slab] @ vectors[slab]) / max(shares.sum(), 1)).astype(np.float32)

    def subtract(slab: slice) -> None:
        rows = vectors[slab]
        rows -= mean
        rows[~present[slab]] = 0
        if rescale:
            make_unit(rows)

    slabs.each(subtract)


def has_vector(rows: np.ndarray) -> np.ndarray:
    return np.vecdot(rows, rows) > 0


def make_unit(rows: np.ndarray) -> np.ndarray:
    return unit(rows, out=rows)

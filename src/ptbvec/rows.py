"""A block of consecutive rows of a sparse matrix: the unit in which matrices are made, kept and multiplied."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array


class Rows(NamedTuple):
    """CSR with sorted columns. `lengths` holds the number of cells in each row."""

    lengths: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    def offsets(self) -> np.ndarray:
        return offsets_of(self.lengths)

    def between(self, start: int, stop: int) -> Rows:
        first, last = self.offsets()[[start, stop]]
        return Rows(self.lengths[start:stop], self.columns[first:last], self.values[first:last])

    def where(self, wanted: np.ndarray) -> Rows:
        """The same rows, with only the cells that are true in `wanted`."""
        cells = np.flatnonzero(wanted)
        lengths = np.diff(np.searchsorted(cells, self.offsets()))
        return Rows(lengths, self.columns.take(cells), self.values.take(cells))

    def reordered(self, rows: np.ndarray) -> Rows:
        lengths = self.lengths[rows]
        cells = np.repeat(self.offsets()[rows] - offsets_of(lengths)[:-1], lengths) + np.arange(lengths.sum())
        return Rows(lengths, self.columns.take(cells), self.values.take(cells))

    def sums(self, values: np.ndarray | None = None) -> np.ndarray:
        """Each row's sum, of its own values or of others that stand in for them."""
        filled = self.lengths > 0
        sums = np.zeros(len(self.lengths))
        starts = self.offsets()[:-1][filled]
        sums[filled] = np.add.reduceat(self.values if values is None else values, starts, dtype=np.float64)
        return sums

    def times(self, vectors: np.ndarray) -> np.ndarray:
        return self.as_scipy(len(vectors)) @ vectors

    def as_scipy(self, width: int) -> Any:
        parts = (self.values, self.columns, narrowed(self.offsets()))
        return csr_array(parts, shape=(len(self.lengths), width))


def stack(*blocks: Rows) -> Rows:
    return blocks[0] if len(blocks) == 1 else Rows(*map(np.concatenate, zip(*blocks, strict=True)))


def offsets_of(lengths: np.ndarray | Sequence[int]) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def narrowed(offsets: np.ndarray) -> np.ndarray:
    """As 32-bit integers where they fit, which is how SciPy holds them without a copy."""
    return offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets


def ranges_by_cost(costs: np.ndarray, limit: int) -> list[tuple[int, int]]:
    """Consecutive ranges that each cost at most `limit`, or else hold a single item."""
    totals = offsets_of(costs)
    bounds = [0]
    while bounds[-1] < len(costs):
        furthest = int(np.searchsorted(totals, totals[bounds[-1]] + limit, side="right")) - 1
        bounds.append(max(furthest, bounds[-1] + 1))
    return list(pairwise(bounds))

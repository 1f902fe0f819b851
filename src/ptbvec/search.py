"""The top n rows by cosine, for many queries at once, in bounded memory.

Rows are scored a tile at a time in the matrix's own precision, which only decides who makes the
shortlist. The shortlist is scored again in float64, so an answer never depends on what else was asked.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

DECIMALS = 6
_MARGIN = 1e-5  # more than float32's error plus the rounding to DECIMALS
_TILE_SCORES = 1 << 20
_GROUP = 32  # rows that one maximum speaks for
_SHORTLIST = 1 << 19
_RESCORED_AT_ONCE = 2048


class Hits(NamedTuple):
    """A row each: by query, then best first."""

    queries: np.ndarray
    rows: np.ndarray
    cosines: np.ndarray

    def at(self, chosen: np.ndarray) -> Hits:
        return Hits(self.queries[chosen], self.rows[chosen], self.cosines[chosen])


class CosineIndex:
    """`matrix` is a dense float32 array, or a sparse float64 one."""

    def __init__(self, matrix: Any) -> None:
        self.matrix = matrix
        self._dense = isinstance(matrix, np.ndarray)

    @cached_property
    def norms(self) -> np.ndarray:
        matrix = self.matrix
        return np.sqrt(np.vecdot(matrix, matrix) if self._dense else matrix.multiply(matrix).sum(axis=1))

    def batch_size(self, n: int) -> int:
        """How many queries to bring at once."""
        return max(1, min(1024, (_SHORTLIST // 8) // n, (1 << 22) // self.matrix.shape[1]))

    def unit_rows(self, rows: np.ndarray) -> np.ndarray:
        return unit(self.matrix[rows].astype(np.float64) if self._dense else self.matrix[rows].toarray())

    def nearest(self, queries: np.ndarray, n: int, left_out: np.ndarray, allowed: np.ndarray | None) -> Hits:
        """`queries` have length 1; `left_out` has a line of rows for each, which it must not return."""
        usable = self.norms > 0 if allowed is None else allowed & (self.norms > 0)
        places = min(n + left_out.shape[1], len(usable))
        narrow = np.ascontiguousarray(queries.T, self.matrix.dtype)
        # The best group maxima so far. The least of them is a floor under each query's last place.
        leaders = np.full((len(queries), places), -2, narrow.dtype)
        settled: list[Hits] = []
        shortlist: list[Hits] = []
        height = max(_TILE_SCORES // len(queries) // _GROUP, 1) * _GROUP
        for start in range(0, len(usable), height):
            scores = self._scores(slice(start, start + height), narrow, usable)
            maxima = scores.max(axis=0)
            leaders = np.sort(np.hstack([leaders, maxima.T]), axis=1)[:, -places:]
            floor = leaders[:, 0] - _MARGIN
            groups, asked = np.divmod(np.flatnonzero(maxima >= floor), len(queries))
            candidates = scores[:, groups, asked]
            members, found = np.divmod(np.flatnonzero(candidates >= floor[asked]), len(asked))
            rows = start + members * len(maxima) + groups[found]
            shortlist.append(Hits(asked[found], rows, candidates[members, found]))
            if start + height >= len(usable) or sum(len(hits.rows) for hits in shortlist) > _SHORTLIST:
                hits = joined(shortlist)
                hits = hits.at(hits.cosines >= floor[hits.queries])
                hits = hits.at((left_out[hits.queries] != hits.rows[:, None]).all(axis=1))
                settled, shortlist = [_best(joined([*settled, self._exact(hits, queries)]), n)], []
        return settled[0]

    def _scores(self, tile: slice, queries: np.ndarray, usable: np.ndarray) -> np.ndarray:
        """Cosines as (member of group, group, query); -inf where there is no usable row."""
        rows, usable = self.matrix[tile], usable[tile]
        scale = (1 / np.where(usable, self.norms[tile], 1))[:, None]
        scores = np.empty((len(usable) + -len(usable) % _GROUP, queries.shape[1]), queries.dtype)
        filled = scores[: len(usable)]
        if self._dense and queries.shape[1] > queries.shape[0]:
            np.matmul(rows * scale, queries, out=filled)
        else:
            np.multiply(rows @ queries, scale, out=filled)
        filled[~usable] = scores[len(usable) :] = -np.inf
        return scores.reshape(_GROUP, -1, queries.shape[1])

    def _exact(self, hits: Hits, queries: np.ndarray) -> Hits:
        cosines = hits.cosines.astype(np.float64)
        for start in range(0, len(cosines) if self._dense else 0, _RESCORED_AT_ONCE):
            part = slice(start, start + _RESCORED_AT_ONCE)
            rows = self.matrix[hits.rows[part]].astype(np.float64)
            cosines[part] = np.vecdot(rows, queries[hits.queries[part]]) / np.sqrt(np.vecdot(rows, rows))
        return hits._replace(cosines=rounded(cosines))


def unit(rows: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """Each row at length 1. A row of zeros stays as it is."""
    norms = np.sqrt(np.vecdot(rows, rows))[..., None]
    return np.divide(rows, np.where(norms > 0, norms, 1), out=out)


def rounded(cosines: np.ndarray) -> np.ndarray:
    return np.round(cosines, DECIMALS) + 0.0  # adding zero turns -0.0 into 0.0


def joined(parts: list[Hits]) -> Hits:
    return Hits(*map(np.concatenate, zip(*parts, strict=True)))


def _best(hits: Hits, n: int) -> Hits:
    hits = hits.at(np.lexsort((hits.rows, -hits.cosines, hits.queries)))
    return hits.at(np.arange(len(hits.rows)) - np.searchsorted(hits.queries, hits.queries) < n)

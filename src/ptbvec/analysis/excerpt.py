"""The counts of a few words, cut down to what PPMI needs for them: their own rows, and every row's sum."""

from collections.abc import Sequence

import numpy as np

from ptbvec.counting.stage import Tokenized, count
from ptbvec.counting.weights import Weights
from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Ready
from ptbvec.results.matrix import Block, Matrix
from ptbvec.rows import Rows, stack


def counts_around(tokenized: Tokenized, rows: Sequence[int], executor: Executor) -> Matrix:
    """The given rows are true. Each other row is one cell that holds its sum, so it is never counted."""
    counts = count(tokenized, executor)
    sums = row_sums(tokenized)
    lumped = Rows(np.ones(len(sums), np.int64), np.arange(len(sums), dtype=np.int32), sums).where(sums > 0)
    rows = sorted(set(rows))
    parts, done = [], 0
    for row, cells in zip(rows, executor.map(counts.cells_of, [(row,) for row in rows]), strict=True):
        parts += [lumped.between(done, row), cells]
        done = row + 1
    whole = stack(*parts, lumped.between(done, len(sums)))
    return Matrix(counts.header, [Block(0, len(sums), Ready(whole))])


def row_sums(tokenized: Tokenized) -> np.ndarray:
    """Each token adds a whole window's weight to its row, less what the ends of its span cut off."""
    settings, size = tokenized.header.meta["settings"], len(tokenized.header.vocabulary)
    weights = Weights.of(settings["weighting"], settings["window"])
    sums, tail = np.zeros(size), np.zeros(0, np.int32)
    for chunk in tokenized.spool.replay(tokenized.rows):
        # A span may run on from the chunk before. Its tail comes again, less what it has added already.
        dropped = np.flatnonzero(chunk.ids < 0)
        ids = np.append(tail, np.delete(chunk.ids, dropped))
        stops = len(tail) + chunk.stops - np.searchsorted(dropped, chunk.stops)
        sums += _closed_sums(ids, stops, weights, size) - _closed_sums(tail, stops[:0], weights, size)
        tail = ids[max(stops.max(initial=0), len(ids) - weights.reach) :]
    return sums / weights.units_per_count


def _closed_sums(ids: np.ndarray, stops: np.ndarray, weights: Weights, size: int) -> np.ndarray:
    bounds = np.concatenate([[0], stops, [len(ids)]])
    starts, ends = bounds[:-1], bounds[1:]
    beyond = np.cumsum(weights.units[: weights.reach])[::-1]  # the weight past 0, 1, 2... neighbours on one side
    edges, lost = [ids[:0]], [beyond[:0]]
    for depth in range(min(weights.reach, int((ends - starts).max()))):
        is_long = ends - starts > depth
        starts, ends = starts[is_long], ends[is_long]
        edges += [ids[starts + depth], ids[ends - 1 - depth]]
        lost.append(np.full(2 * len(starts), beyond[depth]))
    whole = np.bincount(ids, minlength=size) * float(weights.units.sum())
    return whole - np.bincount(np.concatenate(edges), np.concatenate(lost), size)

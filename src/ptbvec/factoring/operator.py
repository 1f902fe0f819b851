"""A matrix as the solvers see it: something to multiply by, block by block, wherever the blocks are."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Deferred, Lazy
from ptbvec.results.matrix import Block, Matrix
from ptbvec.rows import Rows, ranges_by_cost, stack
from ptbvec.vocabulary import Vocabulary

_FEWEST_BLOCKS = 8
_BLOCK_CELLS = range(1 << 16, 1 << 21)
_BLOCK_CELLS_ON_A_CLUSTER = range(1 << 16, 1 << 24)


class Operator:
    def __init__(self, matrix: Matrix, executor: Executor) -> None:
        self._matrix = matrix
        self.size = len(matrix)
        self.cells = matrix.cells
        self.is_symmetric: bool = matrix.settings["smoothing"] == 1
        self.executor = executor

    @cached_property
    def _blocks(self) -> list[Block]:
        """Each row's product is the same however rows are grouped, but the transpose's sums are not."""
        is_large = self.cells > _FEWEST_BLOCKS * _BLOCK_CELLS.stop  # too large to copy for evener blocks
        if self.is_symmetric and self._matrix.is_kept and is_large and not self.executor.is_cluster:
            return self._matrix.blocks
        sizes = _BLOCK_CELLS_ON_A_CLUSTER if self.executor.is_cluster else _BLOCK_CELLS
        cells = min(max(self.cells // _FEWEST_BLOCKS + self.size, sizes.start), sizes.stop)
        ranges = ranges_by_cost(self._matrix.lengths, cells)
        made = self.executor.keep(_stacked, [tuple(_parts(self._matrix.blocks, *each)) for each in ranges], "loading")
        return [Block(*extent, rows) for extent, (rows, _) in zip(ranges, made, strict=True)]

    @cached_property
    def squared_row_norms(self) -> np.ndarray:
        return np.concatenate(list(self.executor.map(_squared_norms, [(block.rows,) for block in self._blocks])))

    @property
    def squared_norm(self) -> float:
        return float(self.squared_row_norms.sum())

    def times(self, vectors: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """`out` may be `vectors` itself."""
        shared = self.executor.share(np.ascontiguousarray, vectors if out is None else vectors.copy())
        product = np.empty(vectors.shape, vectors.dtype) if out is None else out
        parts = self.executor.map(Rows.times, [(block.rows, shared) for block in self._blocks])
        for block, part in zip(self._blocks, parts, strict=True):
            product[block.start : block.stop] = part
        return product

    def transposed_times(self, vectors: np.ndarray) -> np.ndarray:
        if self.is_symmetric:
            return self.times(vectors)
        jobs = [(block.rows, vectors[block.start : block.stop], self.size) for block in self._blocks]
        return sum(self.executor.map(_transposed_product, jobs), np.zeros(vectors.shape, vectors.dtype))

    def whole(self) -> Any:
        return stack(*(block.rows.get() for block in self._blocks)).as_scipy(self.size)

    def restricted(self, rows: np.ndarray) -> Operator:
        """Only these rows, which are in order, and the same columns."""
        places = np.full(self.size, -1, np.int32)
        places[rows] = np.arange(len(rows))
        blocks = []
        for block in self._blocks:
            start, stop = np.searchsorted(rows, [block.start, block.stop]).tolist()
            if stop > start:
                blocks.append(Block(start, stop, Deferred(_only, block.rows, rows[start:stop] - block.start, places)))
        header = self._matrix.header._replace(vocabulary=Vocabulary.of(self._matrix.vocabulary.words_at(rows)))
        return Operator(Matrix(header, blocks).kept(self.executor, "loading"), self.executor)


def _parts(blocks: Sequence[Block], start: int, stop: int) -> list[Lazy[Rows]]:
    return [
        Deferred(Rows.between, block.rows, max(start - block.start, 0), min(stop, block.stop) - block.start)
        for block in blocks
        if block.start < stop and block.stop > start
    ]


def _stacked(*parts: Rows) -> tuple[Rows, None]:
    return stack(*parts), None


def _only(block: Rows, rows: np.ndarray, places: np.ndarray) -> Rows:
    block = block if len(rows) == len(block.lengths) else block.reordered(rows)
    block = block._replace(columns=places.take(block.columns))
    return block.where(block.columns >= 0)


def _squared_norms(block: Rows) -> np.ndarray:
    return block.sums(np.square(block.values))


def _transposed_product(block: Rows, vectors: np.ndarray, size: int) -> np.ndarray:
    return block.as_scipy(size).T @ vectors

"""A matrix as the solvers see it: something to multiply by, block by block, wherever the blocks are."""

from typing import Any

import numpy as np

from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Deferred, Lazy
from ptbvec.results.matrix import Matrix
from ptbvec.rows import Rows, ranges_by_cost, stack

_FEWEST_BLOCKS = 8
_BLOCK_CELLS = range(1 << 16, 1 << 21)


class Operator:
    def __init__(self, matrix: Matrix, executor: Executor) -> None:
        self.size = len(matrix)
        self.cells = matrix.cells
        self.is_symmetric: bool = matrix.settings["smoothing"] == 1
        self.executor = executor
        # The cuts depend on the matrix alone, so sums over blocks come out the same from a file or from memory.
        cells = min(max(self.cells // _FEWEST_BLOCKS + self.size, _BLOCK_CELLS.start), _BLOCK_CELLS.stop)
        self._ranges = ranges_by_cost(matrix.lengths, cells)
        jobs = [(self.size, *_parts(matrix, *extent)) for extent in self._ranges]
        self._blocks, squares = zip(*executor.keep(_as_scipy, jobs, "loading"), strict=True)
        self.squared_row_norms: np.ndarray = np.concatenate(squares)

    def times(self, vectors: np.ndarray) -> np.ndarray:
        shared = self.executor.share(np.ascontiguousarray, vectors)
        product = np.empty(vectors.shape, vectors.dtype)
        parts = self.executor.map(_product, [(block, shared) for block in self._blocks])
        for (start, stop), part in zip(self._ranges, parts, strict=True):
            product[start:stop] = part
        return product

    def transposed_times(self, vectors: np.ndarray) -> np.ndarray:
        if self.is_symmetric:
            return self.times(vectors)
        jobs = [(block, vectors[slice(*extent)]) for block, extent in zip(self._blocks, self._ranges, strict=True)]
        return sum(self.executor.map(_transposed_product, jobs), np.zeros(vectors.shape, vectors.dtype))

    def whole(self) -> Any:
        return stack(*(Rows.from_scipy(block.get()) for block in self._blocks)).as_scipy(self.size)


def _parts(matrix: Matrix, start: int, stop: int) -> list[Lazy[Rows]]:
    return [
        Deferred(Rows.between, block.rows, max(start - block.start, 0), min(stop, block.stop) - block.start)
        for block in matrix.blocks
        if block.start < stop and block.stop > start
    ]


def _as_scipy(size: int, *parts: Rows) -> tuple[Any, np.ndarray]:
    rows = stack(*parts)
    return rows.as_scipy(size), rows.sums(np.square(rows.values))


def _product(block: Any, vectors: np.ndarray) -> np.ndarray:
    return block @ vectors


def _transposed_product(block: Any, vectors: np.ndarray) -> np.ndarray:
    return block.T @ vectors

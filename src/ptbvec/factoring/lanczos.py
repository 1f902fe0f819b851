"""The eigenpairs of largest magnitude of a symmetric operator, by block Lanczos with thick restarts.

The basis is float32 and is kept orthogonal in full. When it reaches its limit it shrinks to the best
vectors so far, which bounds both its memory and the cost of a step.
"""

from collections.abc import Callable
from itertools import count

import numpy as np

from ptbvec.errors import SolverError
from ptbvec.execution.executor import Executor
from ptbvec.factoring.slabs import Slabs

BLOCK = 16
_ROUNDING = 2e-7  # of the largest eigenvalue: no residual can be trusted below this
_MOST_STEPS = 5000
type Multiply = Callable[[np.ndarray], np.ndarray]


def basis_limit(wanted: int, block: int = BLOCK) -> int:
    return 2 * wanted + 7 * block


def smallest_basis(wanted: int, block: int = BLOCK) -> int:
    return wanted + wanted // 5 + 4 * block


def largest_eigenpairs(
    multiply: Multiply,
    size: int,
    wanted: int,
    tolerance: float,
    limit: int,
    block: int,
    executor: Executor,
    start: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Values and vectors (a column each) with ‖Av - λv‖ <= tolerance · |λ|. `limit` is well under `size`."""
    random = np.random.default_rng(0)
    basis = _Basis(size, limit, Slabs(size, executor), random)
    first = random.standard_normal((size, block), np.float32)
    if start is not None:  # a trace of noise stays, for directions that the start lacks
        mixed = basis.slabs.times(start.astype(np.float32), random.standard_normal((start.shape[1], block)))
        first = mixed + first * np.float32(1e-3 / np.sqrt(size))
    newest, _ = basis.orthonormal(first, basis.gram(first), 0)
    projected = np.zeros((limit, limit))
    coupled_from = next_check = 0
    for step in count(1):
        basis.append(newest)
        length = basis.length
        product = multiply(newest)
        column, gram = basis.project_out(product, coupled_from)
        projected[length - block : length, :length] = column.T
        newest, coupling = basis.orthonormal(product, gram, np.abs(projected).max())
        coupled_from = length - block
        executor.report("factoring", step, None)
        is_full = length + block > limit
        if not is_full and (length < wanted + block or step < next_check):
            continue
        values, vectors = np.linalg.eigh(projected[:length, :length])
        order = np.argsort(-np.abs(values), kind="stable")
        values, vectors = values[order], vectors[:, order]
        residuals = np.linalg.norm(coupling @ vectors[-block:, :wanted], axis=0)
        allowed = tolerance * np.abs(values[:wanted]) + _ROUNDING * abs(values[0])
        if (residuals <= allowed).all():
            return values[:wanted], basis.slabs.times(basis.rows[:length].T, vectors[:, :wanted])
        if step > _MOST_STEPS:
            break
        # A residual seldom falls more than threefold in a step, so checks before then would be wasted.
        next_check = step + int(np.log((residuals / allowed).max()) / np.log(3))
        if is_full:
            kept = wanted + (limit - wanted) // 4
            basis.shrink(vectors[:, :kept])
            projected[:] = 0
            projected[range(kept), range(kept)] = values[:kept]
            coupled_from = 0
    raise SolverError(f"the SVD did not converge in {_MOST_STEPS} steps; try another --dim")


class _Basis:
    """Orthonormal vectors, a row each, so that memory is touched only as they come."""

    def __init__(self, size: int, limit: int, slabs: Slabs, random: np.random.Generator) -> None:
        self.rows = np.empty((limit, size), np.float32)
        self.length = 0
        self.slabs = slabs
        self._random = random

    def append(self, block: np.ndarray) -> None:
        added = self.rows[self.length : self.length + block.shape[1]]
        self.slabs.each(lambda slab: np.copyto(added[:, slab], block[slab].T))
        self.length += len(added)

    def shrink(self, combinations: np.ndarray) -> None:
        rows, weights = self.rows[: self.length], combinations.T.astype(np.float32)
        self.length = len(weights)
        self.slabs.each(lambda slab: np.copyto(rows[: len(weights), slab], weights @ rows[:, slab]))

    def gram(self, block: np.ndarray) -> np.ndarray:
        return self.slabs.total(lambda slab: _gram(block[slab]))

    def project_out(self, block: np.ndarray, coupled_from: int) -> tuple[np.ndarray, np.ndarray]:
        """Makes `block` orthogonal to the basis. Gives its coordinates there, and the rest's Gram matrix.

        In exact arithmetic only the coupled rows matter. A second pass, over all, removes what rounding left.
        """
        rows, coupled = self.rows[: self.length], self.rows[coupled_from : self.length]
        large = self.slabs.total(lambda slab: coupled[:, slab] @ block[slab]).astype(np.float32)

        def remove_large(slab: slice) -> np.ndarray:
            block[slab] -= coupled[:, slab].T @ large
            return rows[:, slab] @ block[slab]

        small = self.slabs.total(remove_large).astype(np.float32)

        def remove_small(slab: slice) -> np.ndarray:
            block[slab] -= rows[:, slab].T @ small
            return _gram(block[slab])

        gram = self.slabs.total(remove_small)
        coordinates = small.astype(np.float64)
        coordinates[coupled_from:] += large
        return coordinates, gram

    def orthonormal(self, block: np.ndarray, gram: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
        """Q and R with block = Q R, for a block that is orthogonal to the basis."""
        squares, axes = np.linalg.eigh(gram)
        if squares[0] > max(1e-3 * squares[-1], (1e-4 * scale) ** 2):
            lengths = np.sqrt(squares)
            return self.slabs.times(block, axes / lengths), (axes * lengths).T
        # Some directions are nearly spent. Those that are only rounding give way to random ones.
        directions, lengths, _ = np.linalg.svd(block.astype(np.float64), full_matrices=False)
        spent = lengths <= _ROUNDING * max(scale, lengths[0])
        directions[:, spent] = self._random.standard_normal((len(block), spent.sum()))
        for _ in range(2):
            directions = np.ascontiguousarray(directions, np.float32)
            self.project_out(directions, 0)
            directions = np.linalg.qr(directions.astype(np.float64)).Q
        return np.ascontiguousarray(directions, np.float32), directions.T @ block


def _gram(block: np.ndarray) -> np.ndarray:
    wide = block.astype(np.float64)
    return wide.T @ wide

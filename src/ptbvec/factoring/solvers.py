"""The truncated SVD by three solvers. Each gives the true one, to a tolerance that it checks."""

from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from ptbvec.errors import OptionError
from ptbvec.execution.memory import Budget
from ptbvec.factoring import lanczos
from ptbvec.factoring.operator import Operator
from ptbvec.options import Settings

TOLERANCE = 1e-4  # on ‖MMᵀu - σ²u‖ / σ²
_TINY_WORDS = 600
_PTB_SCALE = (12_000, 1_000_000)  # words, cells
_WORKING_BLOCKS = 8


class Factors(NamedTuple):
    vectors: np.ndarray  # left singular vectors, a column each
    values: np.ndarray


def choose_solver(recipe: str, settings: Settings, words: int, cells: int, dim: int) -> str:
    if settings["n_iter"] is not None:
        if settings["solver"] not in ("auto", "randomized"):
            raise OptionError(f"--n-iter runs the randomized solver, not --solver {settings['solver']}")
        return "randomized"
    if settings["solver"] != "auto":
        return settings["solver"]
    if words <= max(_TINY_WORDS, 2 * lanczos.basis_limit(dim)):
        return "dense"
    return "randomized" if recipe == "book" and words <= _PTB_SCALE[0] and cells <= _PTB_SCALE[1] else "lanczos"


def require_memory(solver: str, words: int, cells: int, dim: int, budget: Budget) -> None:
    """The least that a solver needs, with the vectors that it gives."""
    if solver == "dense":
        size, remedy = 56 * words**2, "use --solver lanczos"
    elif solver == "randomized":
        size, remedy = 16 * cells + 40 * words * dim, "use --solver lanczos"
    else:
        size = 4 * words * _columns_beside(lanczos.smallest_basis(dim), dim)
        remedy = "lower --dim, or keep fewer words with --min-count or --max-vocab"
    budget.require(size, f"the SVD of {words:,} words in {dim} dimensions", remedy)


def _columns_beside(basis: int, dim: int) -> int:
    return basis + dim + _WORKING_BLOCKS * lanczos.BLOCK


def solve(
    operator: Operator,
    solver: str,
    dim: int,
    settings: Settings,
    start: np.ndarray | None = None,
    tolerance: float = TOLERANCE,
) -> Factors:
    """The first `dim` factors, or as many as the rank allows. Call it with BLAS held to one thread."""
    if solver == "dense":
        factors = _dense(operator, dim)
    elif solver == "lanczos":
        factors = _lanczos(operator, dim, start, tolerance)
    elif settings["n_iter"] is not None:
        factors = _randomized(operator, dim, n_iter=settings["n_iter"], random_state=settings["seed"])
    else:
        # On text it needs some 50 iterations to pass the test; Lanczos gets there in a tenth of the time.
        factors = _randomized(operator, dim, random_state=0)
        if worst_residual(operator, _above_noise(factors, operator)) > tolerance:
            factors = _lanczos(operator, dim, factors.vectors, tolerance)
    vectors, values = _above_noise(factors, operator)
    vectors = np.ascontiguousarray(vectors, np.float32)
    vectors *= np.where(vectors.max(axis=0) >= -vectors.min(axis=0) * (1 - 1e-3), 1, -1).astype(np.float32)
    return Factors(vectors, values)


def worst_residual(operator: Operator, factors: Factors) -> float:
    vectors, squares = factors.vectors, np.square(factors.values, dtype=np.float32)
    residuals = operator.times(operator.transposed_times(vectors)) - vectors * squares
    return float((np.linalg.norm(residuals, axis=0) / squares).max())


def _above_noise(factors: Factors, operator: Operator) -> Factors:
    # Without symmetry Lanczos works with squares, which float32 can't tell from zero as far down.
    floor = factors.values[0] * (1e-5 if operator.is_symmetric else 1e-3)
    rank = np.count_nonzero(factors.values > floor)
    return Factors(factors.vectors[:, :rank], factors.values[:rank])


def _dense(operator: Operator, dim: int) -> Factors:
    matrix = operator.whole().toarray().astype(np.float64)
    vectors, values, _ = np.linalg.svd(matrix, hermitian=operator.is_symmetric)
    return Factors(vectors[:, :dim], values[:dim])


def _randomized(operator: Operator, dim: int, **options: Any) -> Factors:
    # Not a lazy import: it loads SciPy's own BLAS, and the limit reaches only what is loaded already.
    from sklearn.utils.extmath import randomized_svd

    with threadpool_limits(1):
        vectors, values, _ = randomized_svd(operator.whole(), min(dim, operator.size), **options)
    return Factors(vectors, values)


def _lanczos(operator: Operator, dim: int, start: np.ndarray | None, tolerance: float) -> Factors:
    def squared(block: np.ndarray) -> np.ndarray:
        return operator.times(operator.transposed_times(block))

    # A symmetric matrix's singular vectors are its eigenvectors, and squaring it doubles a residual.
    multiply, tolerance = (operator.times, tolerance / 2) if operator.is_symmetric else (squared, tolerance)
    room = operator.executor.budget.working // (4 * operator.size) - _columns_beside(0, dim)
    block = lanczos.BLOCK
    while True:
        limit = max(min(lanczos.basis_limit(dim, block), room), lanczos.smallest_basis(dim, block))
        if limit + 2 * block > operator.size:  # the basis would be the whole space
            return _dense(operator, dim)
        values, vectors = lanczos.largest_eigenpairs(
            multiply, operator.size, dim, tolerance, limit, block, operator.executor, start
        )
        # A block finds no more copies of a repeated value than it has columns, so it may have missed some.
        if _most_copies(values) < block:
            return Factors(vectors, np.abs(values) if operator.is_symmetric else np.sqrt(np.abs(values)))
        block *= 2


def _most_copies(values: np.ndarray) -> int:
    """Of any value but the last, whose further copies would fall beyond the cut anyway."""
    blur = TOLERANCE * np.abs(values) + 1e-6 * abs(values[0])
    copies = (np.abs(values[:, None] - values) <= blur[:, None]).sum(axis=1)
    return int(copies[np.abs(values) > abs(values[-1]) + blur].max(initial=0))

"""The `svd` stage."""

import numpy as np
from threadpoolctl import threadpool_limits

from ptbvec.errors import SolverError
from ptbvec.execution.executor import Executor
from ptbvec.factoring.operator import Operator
from ptbvec.factoring.solvers import TOLERANCE, Factors, choose_solver, require_memory, solve
from ptbvec.options import SVD, Settings
from ptbvec.recipes import BY_SIZE, dim_for, settle
from ptbvec.results.matrix import Matrix
from ptbvec.results.vectors import Vectors

_SHORT = 0.01
_UNREACHED = 0.2


def factor(
    ppmi: Matrix, given: Settings, executor: Executor, start: np.ndarray | None = None, tolerance: float = TOLERANCE
) -> Vectors:
    """`start` is the vectors of a similar matrix with the same rows, for Lanczos to begin from."""
    recipe = given.get("recipe", ppmi.meta["recipe"])
    settings = settle(SVD, recipe, given)
    wanted = _wanted_dim(settings, len(ppmi))
    solver = choose_solver(settings, len(ppmi), ppmi.cells, wanted)
    require_memory(solver, len(ppmi), ppmi.cells, wanted, executor.budget)
    if not ppmi.cells:
        raise SolverError(
            "no pair of words has a positive PMI, so there is nothing to factor; "
            "see whether the tokens are what you expect, and the --boundary, with ptbvec tokenize"
        )
    operator = Operator(ppmi, executor)
    with threadpool_limits(1):
        factors = solve(operator, solver, wanted, settings, start, tolerance)
        rank = len(factors.values)
        if settings["dim"] != BY_SIZE and settings["dim"] > rank:
            raise SolverError(f"--dim {settings['dim']} is above the matrix's rank; the largest that works is {rank}")
        matrix = factors.vectors
        matrix[_unreached(factors, operator)] = 0
        matrix *= (factors.values ** settings["power"]).astype(np.float32)
    whole = float(operator.squared_row_norms.sum())
    settings |= {"dim": rank, "solver": solver}
    header = ppmi.header.after("vectors", recipe, settings, squared_frobenius_norm=whole, cells=ppmi.cells)
    return Vectors(header, matrix, factors.values.astype(np.float32))


def require_memory_ahead(words: int, recipe: str, given: Settings, executor: Executor) -> None:
    """Lets `build` refuse before it counts."""
    settings = settle(SVD, recipe, given)
    solver = "lanczos" if settings["solver"] == "auto" else settings["solver"]
    require_memory(solver, words, 0, _wanted_dim(settings, words), executor.budget)


def _wanted_dim(settings: Settings, words: int) -> int:
    return dim_for(words) if settings["dim"] == BY_SIZE else min(settings["dim"], words)


def _unreached(factors: Factors, operator: Operator) -> np.ndarray:
    """The words that the kept dimensions miss. What little they have there is noise, and has no neighbours.

    A rare word's vector is short too, but then so is its row, and the vector holds a fair share of it.
    """
    words, dim = factors.vectors.shape
    chance = dim / words  # the mean squared length of a row of U, and the share of a row that any subspace holds
    is_short = np.vecdot(factors.vectors, factors.vectors) < _SHORT * chance
    held = np.square(factors.vectors[is_short] * factors.values).sum(axis=1)
    whole = operator.squared_row_norms[is_short]
    is_short[is_short] = held < _UNREACHED * chance * whole
    return is_short | (operator.squared_row_norms == 0)

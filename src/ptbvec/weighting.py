"""Counts to PPMI, a block of rows at a time.

A cell becomes max(0, log2(C[x, y] · ΣS^α / (S[x] · S[y]^α · k))), where S holds the row sums, α is
the smoothing and k the shift. A pair that was never seen stays 0.
"""

import numpy as np

from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Deferred
from ptbvec.options import PPMI, Settings
from ptbvec.recipes import settle
from ptbvec.results.matrix import Matrix
from ptbvec.rows import Rows


def weigh(counts: Matrix, given: Settings, executor: Executor) -> Matrix:
    """The PPMI. Its blocks are worked out when the matrix is written or kept."""
    recipe = given.get("recipe", counts.meta["recipe"])
    settings = settle(PPMI, recipe, given)
    sums = np.concatenate(list(executor.map(Rows.sums, [(block.rows,) for block in counts.blocks], "summing")))
    # Counts are symmetric, so the row sums are the column sums too.
    context_sums = sums ** settings["smoothing"]
    total = float(context_sums.sum()) / settings["shift"]
    shared = executor.share(np.asarray, context_sums)
    blocks = [
        block._replace(rows=Deferred(_ppmi_rows, block.rows, sums[block.start : block.stop], shared, total))
        for block in counts.blocks
    ]
    return Matrix(counts.header.after("ppmi", recipe, settings), blocks)


def _ppmi_rows(counts: Rows, sums: np.ndarray, context_sums: np.ndarray, total: float) -> Rows:
    # Multiplying the two sums first gives a cell and its mirror image the very same bits.
    expected = np.repeat(sums, counts.lengths)
    expected *= context_sums.take(counts.columns)
    ratios = np.divide(counts.values * total, expected, out=expected)
    positive = counts._replace(values=ratios).where(ratios > 1)
    return positive._replace(values=np.log2(positive.values).astype(np.float32))

"""Runs the stages again, on a part of a corpus, with the settings that a file recorded."""

from typing import Any

import numpy as np

from ptbvec import options as known
from ptbvec.analysis.rereading import recorded
from ptbvec.analysis.units import Units, part_of
from ptbvec.counting.stage import Tokenized, count
from ptbvec.errors import CorpusError, SolverError
from ptbvec.execution.executor import Executor
from ptbvec.factoring.stage import factor
from ptbvec.results.matrix import Matrix
from ptbvec.results.vectors import Vectors
from ptbvec.vocabulary import Vocabulary
from ptbvec.weighting import weigh

# It leaves an error in the cosines of about a fifth of resampling's, which widens an interval by some 2%.
_LOOSE_TOLERANCE = 0.1


def sample(whole: Tokenized, units: Units, chosen: np.ndarray, times: int = 1) -> tuple[Tokenized, np.ndarray]:
    """The chosen units with a row for each of the whole's words that they hold, and its row in the whole.

    Its frequencies are as if each unit came so many `times`, which would leave its PPMI the same.
    """
    spool = part_of(whole.spool, units, chosen)
    has_row = whole.rows >= 0
    counts = np.zeros(len(whole.header.vocabulary), np.int64)
    counts[whole.rows[has_row]] = spool.counts[has_row]
    present = np.flatnonzero(counts)
    if not len(present):
        raise CorpusError("a part of this corpus holds none of the vocabulary; lower --min-count, or use more text")
    new_rows = np.full(len(counts) + 1, -1, np.int32)  # the spare last place is where -1 leads
    new_rows[present] = np.arange(len(present))
    vocabulary = Vocabulary.of(whole.header.vocabulary.words_at(present), times * counts[present])
    return Tokenized(whole.header._replace(vocabulary=vocabulary), spool, new_rows[whole.rows]), present


def ppmi_like(vectors: Vectors, tokenized: Tokenized, executor: Executor) -> Matrix:
    return weigh(count(tokenized, executor).kept(executor, "counting"), recorded(vectors, known.PPMI), executor)


def vectors_like(
    vectors: Vectors, tokenized: Tokenized, executor: Executor, start: np.ndarray | None = None, **changes: Any
) -> Vectors:
    ppmi = ppmi_like(vectors, tokenized, executor).kept(executor, "weighting")
    given = recorded(vectors, known.SVD) | {"solver": "lanczos", "n_iter": None} | changes
    try:
        return factor(ppmi, given, executor, start, _LOOSE_TOLERANCE)
    except SolverError as error:
        raise CorpusError(
            f"there is too little text to rebuild {given['dim']} dimensions from a part of it; "
            "build the vectors with a lower --dim"
        ) from error

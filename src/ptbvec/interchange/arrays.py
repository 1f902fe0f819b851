"""Vectors that another tool made, as ptbvec's own."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ptbvec.errors import OptionError
from ptbvec.results.header import Header
from ptbvec.results.vectors import Vectors
from ptbvec.vocabulary import Vocabulary


def from_arrays(words: Iterable[str], matrix: ArrayLike) -> Vectors:
    """Vectors from distinct words and a matrix with a row for each. A float32 matrix is shared, not copied."""
    words = list(words)
    try:
        with np.errstate(over="ignore"):
            rows = np.ascontiguousarray(matrix, np.float32)
        vocabulary = Vocabulary.of(words)
    except (TypeError, ValueError) as error:
        raise OptionError(f"the words must be text and the matrix numbers ({error})") from None
    if rows.ndim != 2 or len(rows) != len(words) or not rows.size:
        raise OptionError(f"the matrix needs a row for each of the {len(words):,} words, but has shape {rows.shape}")
    if len(vocabulary) != len(words) or b"\t" in vocabulary.text or b"\r" in vocabulary.text or not all(words):
        raise OptionError("a word is empty, or holds a tab or a line break; replace those with spaces")
    if len(set(words)) != len(words):
        raise OptionError(f"{Counter(words).most_common(1)[0][0]!r} is among the words twice; keep one")
    vectors = foreign_vectors(vocabulary, rows)
    if word := first_not_finite(vectors):
        raise OptionError(f"the vector of {word!r} is not finite; leave it out")
    return vectors


def foreign_vectors(vocabulary: Vocabulary, matrix: np.ndarray, **facts: Any) -> Vectors:
    return Vectors(Header(vocabulary, {"kind": "vectors", "recipe": None, "settings": {}, **facts}, {}), matrix)


def first_not_finite(vectors: Vectors) -> str | None:
    """The first word whose vector holds NaN or infinity, or is too long to have a length."""
    with np.errstate(all="ignore"):
        rows = np.flatnonzero(~np.isfinite(vectors.index.norms))
    return vectors.vocabulary.words_at(rows[:1])[0][:100] if len(rows) else None

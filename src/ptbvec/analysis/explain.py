"""Why two words are alike: the contexts that they share, and the text in which they share them.

The cosine of two PPMI rows is a sum with a term for each context, so a context's share of it is exact.
The vectors approximate those rows, and add what the SVD infers and what spelling suggests.
"""

from typing import NamedTuple, Unpack

import numpy as np

from ptbvec import options as known
from ptbvec.analysis.concordance import Source, find_sources
from ptbvec.analysis.excerpt import counts_around
from ptbvec.analysis.options import CONTEXTS, SOURCE_LINES, LocalOptions, check
from ptbvec.analysis.rereading import executors, read_again, recorded
from ptbvec.corpus.reading import Corpus
from ptbvec.errors import FileError, OptionError
from ptbvec.options import PathName
from ptbvec.results.loading import as_matrix, as_vectors
from ptbvec.results.matrix import Matrix
from ptbvec.results.vectors import Vectors
from ptbvec.search import rounded, unit
from ptbvec.weighting import weigh


class Context(NamedTuple):
    context: str
    share: float  # of the cosine of the PPMI rows; for one word, of its row's squared length
    counts: tuple[float, ...]  # one for each word
    ppmi: tuple[float, ...]
    sources: list[Source]


class Likeness(NamedTuple):
    cosine: float
    without_spelling: float
    from_spelling: float  # the first less the second
    ppmi_cosine: float


class Explanation(NamedTuple):
    words: list[str]
    likeness: Likeness | None  # None for one word
    contexts: list[Context]  # the strongest
    all_contexts: int  # how many there are with a share


def explain(
    vectors: Vectors | PathName,
    a: str,
    b: str | None = None,
    *,
    corpus: Corpus | None = None,
    counts: Matrix | PathName | None = None,
    n: int = CONTEXTS,
    lines: int = SOURCE_LINES,
    **resources: Unpack[LocalOptions],
) -> Explanation:
    """The `n` contexts that do most to make `a` like `b`, or the strongest of `a`. Only a `corpus` gives sources."""
    check(n=n, lines=lines)
    if corpus is None and counts is None:
        raise OptionError("give --corpus or --counts")
    vectors = as_vectors(vectors)
    if counts is None and vectors.meta.get("pruned_by_merge"):
        raise FileError("merge dropped words after counting, so the corpus gives other counts; add --counts FILE")
    rows = [vectors.row(word) for word in (a, b) if word is not None]
    executor, _ = executors(resources)
    tokenized = None if corpus is None else read_again(corpus, vectors, executor, keep_text=lines > 0)
    if counts is not None:
        matrix = _matching(as_matrix(counts, "cooccur", temp_dir=executor.temp_dir), vectors)
    else:
        assert tokenized is not None
        matrix = counts_around(tokenized, rows, executor)
    words = vectors.vocabulary.words_at(np.array(rows))
    weighed = weigh(matrix, recorded(vectors, known.PPMI), executor)
    seen, ppmi = (np.array([each[word] for word in words], np.float64) for each in (matrix, weighed))
    terms = unit(ppmi[0]) * unit(ppmi[-1])
    shared = np.flatnonzero(terms)
    shares = terms[shared] / terms.sum()
    strongest = np.lexsort((-seen[:, shared].sum(axis=0), -shares.round(9)))[:n]
    columns = shared[strongest]
    distinct = list(dict.fromkeys(rows))
    sources = find_sources(tokenized, distinct, columns, lines) if tokenized and lines else {}
    contexts = map(
        Context,
        matrix.vocabulary.words_at(columns),
        rounded(shares[strongest]).tolist(),
        *(map(tuple, rounded(values[:, columns]).T.tolist()) for values in (seen, ppmi)),
        ([source for row in distinct for source in sources.get((row, column), ())] for column in columns.tolist()),
        strict=True,
    )
    likeness = None if b is None else _likeness(vectors, rows, float(terms.sum()))
    return Explanation(words, likeness, list(contexts), len(shared))


def _matching(counts: Matrix, vectors: Vectors) -> Matrix:
    if not vectors.meta.get("recipe"):
        raise FileError("these vectors were imported, so there is no record of their counts")
    if any(counts.meta.get(fact) != vectors.meta.get(fact) for fact in ("digest", "pruned_by_merge")):
        raise FileError("these counts are of another corpus than the vectors; give that one's, or use --corpus")
    names = (option.name for option in known.COOCCUR)
    if differing := [known.flag(name) for name in names if counts.settings.get(name) != vectors.settings.get(name)]:
        raise FileError(
            f"the counts and the vectors differ in {', '.join(differing)}; "
            f"count with the vectors' settings (--recipe {vectors.meta['recipe']}, and see ptbvec info)"
        )
    return counts


def _likeness(vectors: Vectors, rows: list[int], ppmi_cosine: float) -> Likeness:
    """A word with no vector has a cosine of 0 with any other, and its contexts are still worth seeing."""
    cosine, plain = (each.similarities([rows])[0] for each in (vectors, vectors.without_spelling()))
    return Likeness(*rounded(np.array([cosine, plain, cosine - plain, ppmi_cosine])).tolist())

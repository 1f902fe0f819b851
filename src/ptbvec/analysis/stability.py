"""How much of a word's neighbour list would survive another sample of the same kind of text.

A resample is a random half of the units, and the next resample is the other half. PPMI is the same for
any multiple of the counts, so this is the bootstrap that takes each unit twice or not at all: it has the
usual one's variance, at half its cost. And whatever rests on one unit is in just half of the resamples.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Unpack

import numpy as np

from ptbvec.analysis.options import RESAMPLES, SEED, STABLE_NEIGHBOURS, LocalOptions, check
from ptbvec.analysis.rebuilding import sample, vectors_like
from ptbvec.analysis.rereading import executors, read_again
from ptbvec.analysis.units import divide
from ptbvec.corpus.reading import Corpus
from ptbvec.options import PathName
from ptbvec.results.loading import as_vectors
from ptbvec.results.space import Limits
from ptbvec.results.vectors import Vectors
from ptbvec.search import Hits, joined, rounded

_INTERVAL = (0.05, 0.95)


class StableNeighbour(NamedTuple):
    word: str
    neighbour: str
    cosine: float  # in the vectors of the whole corpus
    share: float  # of the resamples in which it is among the top n
    low: float
    high: float


class Stability(NamedTuple):
    neighbours: list[StableNeighbour]
    units: int
    unit: str


def stability(
    vectors: Vectors | PathName,
    words: str | Iterable[str],
    corpus: Corpus,
    *,
    n: int = STABLE_NEIGHBOURS,
    resamples: int = RESAMPLES,
    block_size: int | None = None,
    seed: int = SEED,
    **resources: Unpack[LocalOptions],
) -> Stability:
    """Each word's top `n` neighbours, with how often each stays there and a 90% interval for its cosine."""
    check(n=n, resamples=resamples, block_size=block_size, seed=seed)
    vectors = as_vectors(vectors)
    words = [words] if isinstance(words, str) else list(words)
    asked = np.array([vectors.term(word) for word in words], int)
    full = _nearest(vectors, asked, n)
    executor, silent = executors(resources)
    whole = read_again(corpus, vectors, executor)
    (units,) = divide([whole.spool], block_size)
    start = vectors.without_spelling().matrix
    spelling = {"spelling_weight": vectors.meta.get("spelling_weight", 0)}
    cosines, appearances = np.zeros((resamples, len(full.rows))), np.zeros(len(full.rows))
    for number, chosen in enumerate(_halves(len(units.ends), resamples, seed)):
        executor.report("resampling", number, resamples)
        half, present = sample(whole, units, chosen, times=2)
        rebuilt = _on_all_rows(vectors_like(vectors, half, silent, start[present], **spelling), present, vectors)
        cosines[number] = rebuilt.similarities(np.column_stack([asked[full.queries], full.rows]).tolist())
        top = _nearest(rebuilt, asked, n)
        appearances += np.isin(full.queries * len(vectors) + full.rows, top.queries * len(vectors) + top.rows)
    executor.report("resampling", resamples, resamples)
    numbers = (full.cosines, rounded(appearances / resamples), *rounded(np.quantile(cosines, _INTERVAL, axis=0)))
    names = ([words[query] for query in full.queries], vectors.vocabulary.words_at(full.rows))
    found = map(StableNeighbour, *names, *(column.tolist() for column in numbers), strict=True)
    return Stability(list(found), len(units.ends), units.name)


def _halves(units: int, resamples: int, seed: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(seed)
    for first in range(0, resamples, 2):
        chosen = random.permutation(units) < units // 2
        yield from [chosen, ~chosen][: resamples - first]


def _on_all_rows(part: Vectors, present: np.ndarray, whole: Vectors) -> Vectors:
    """A word that the part lacks gets a zero vector: it has no neighbours, and its cosines are 0."""
    matrix = np.zeros((len(whole), part.dim), np.float32)
    matrix[present] = part.matrix
    return Vectors(whole.header, matrix)


def _nearest(vectors: Vectors, rows: np.ndarray, n: int) -> Hits:
    batches = vectors.search(rows[:, None].tolist(), [1], Limits(n))
    parts = [hits._replace(queries=hits.queries + batch.start) for batch, hits in batches]
    nothing = Hits(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
    return joined([nothing, *parts])

"""The words whose company changed most between two sets of vectors."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Unpack

import numpy as np
lazy from scipy.stats import false_discovery_control

from ptbvec.analysis.change import FEWEST_WORDS, Trend, align, evidence, usage
from ptbvec.analysis.options import CHANGED_WORDS, FALSE_DISCOVERY_RATE, SEED, SHUFFLES, LocalOptions, check
from ptbvec.errors import FileError, OptionError, WordError
from ptbvec.options import PathName
from ptbvec.recipes import NEIGHBOURS
from ptbvec.results.loading import as_vectors
from ptbvec.results.vectors import Vectors
from ptbvec.search import rounded
lazy from ptbvec.analysis.moves import draw_moves
lazy from ptbvec.analysis.rereading import executors
lazy from ptbvec.analysis.shuffling import ShuffleTest, shuffle_test
lazy from ptbvec.corpus.reading import Corpus


class Change(NamedTuple):
    word: str
    score: float  # standard deviations further than words of its frequency moved
    distance: float  # 1 - cosine, once the spaces are aligned
    old_frequency: int
    new_frequency: int
    old_neighbours: list[str]
    new_neighbours: list[str]
    p: float | None  # these two need the corpora
    q: float | None


class Comparison:
    """`words` are those that have a vector on both sides; the arrays have an item for each."""

    def __init__(self, old: Vectors, new: Vectors, min_count: int) -> None:
        if old.counts is None or new.counts is None:
            raise FileError("compare needs word frequencies, and imported vectors have none; use ptbvec build")
        # Spelling is the same on both sides, and would only hide a change.
        self.old, self.new = old.without_spelling(), new.without_spelling()
        old_rows = np.flatnonzero((self.old.index.norms > 0) & (old.counts >= min_count))
        new_rows = np.array([new.vocabulary.rows.get(word, -1) for word in old.vocabulary.words_at(old_rows)], int)
        is_shared = (new_rows >= 0) & (self.new.index.norms[new_rows] > 0) & (new.counts[new_rows] >= min_count)
        old_rows, new_rows = old_rows[is_shared], new_rows[is_shared]
        if len(old_rows) < FEWEST_WORDS:
            remedy = "lower --min-count" if min_count > 1 else "use more text, tokenized alike"
            raise FileError(f"the two sides share {len(old_rows)} words, and compare needs {FEWEST_WORDS}; {remedy}")
        self.words = old.vocabulary.words_at(old_rows)
        self._min_count = min_count
        self._places = {word: place for place, word in enumerate(self.words)}
        self._frequencies = np.column_stack([old.counts[old_rows], new.counts[new_rows]])
        known = evidence(*self._frequencies.T)
        sides = usage(self.old, old_rows), usage(self.new, new_rows)
        self.rotation, distances = align(*sides, known, shared_axes=True)
        self.distances = rounded(distances)
        self.scores = rounded(Trend.fit(known, distances).scores(known, distances))
        self.test: ShuffleTest | None = None
        self.p, self.q = np.full((2, len(self.words)), np.nan)

    def run_test(
        self,
        corpora: Sequence[Corpus],
        *,
        shuffles: int = SHUFFLES,
        block_size: int | None = None,
        seed: int = SEED,
        **resources: Unpack[LocalOptions],
    ) -> None:
        """Fills in `p` and `q`, by shuffling the units of the old corpus and the new between them."""
        check(shuffles=shuffles, block_size=block_size, seed=seed)
        if not isinstance(corpora, list | tuple) or len(corpora) != 2:
            raise OptionError("corpora takes a pair: the old corpus and the new")
        plan = (self._min_count, shuffles, block_size, seed)
        self.test = test = shuffle_test((self.old, self.new), corpora, *plan, *executors(resources))
        self.p = np.array([test.p_values.get(word, np.nan) for word in self.words])
        is_tested = ~np.isnan(self.p)
        self.q[is_tested] = false_discovery_control(self.p[is_tested])

    def ranked(self, fdr: float = FALSE_DISCOVERY_RATE) -> list[str]:
        """The words by falling score. After a test, only those that pass it at this false discovery rate."""
        check(fdr=fdr)
        order = np.argsort(-self.scores, kind="stable")
        return [self.words[place] for place in (order[self.q[order] <= fdr] if self.test else order).tolist()]

    def top(
        self, n: int = CHANGED_WORDS, *, neighbours: int = NEIGHBOURS, fdr: float = FALSE_DISCOVERY_RATE
    ) -> list[Change]:
        check(n=n)
        return self.changes(self.ranked(fdr)[:n], neighbours=neighbours)

    def changes(self, words: str | Iterable[str], *, neighbours: int = NEIGHBOURS) -> list[Change]:
        """These words, whether they changed or not."""
        check(neighbours=neighbours)
        words = [self.spelling(word) for word in ([words] if isinstance(words, str) else words)]
        places = [self._places[word] for word in words]
        company = (
            [[other for other, _ in found] for _, found in side.all_neighbours(words, neighbours)]
            for side in (self.old, self.new)
        )
        numbers = (column[places].tolist() for column in (self.scores, self.distances, *self._frequencies.T))
        tested = ([None if np.isnan(x) else x for x in column[places].tolist()] for column in (self.p, self.q))
        return list(map(Change, words, *numbers, *company, *tested, strict=True))

    def spelling(self, word: str) -> str:
        """The word as both sides have it. Otherwise a `WordError` says which side lacks it."""
        for name, side in (("old", self.old), ("new", self.new)):
            try:
                side.term(word)
            except WordError as error:
                raise WordError(f"in the {name} vectors, {error}") from None
            if (spelt := side.words[side.row(word)]) in self._places:
                return spelt
        raise WordError(f"{word!r} is rarer than --min-count, or is spelt differently, on one side")

    def plot(self, words: str | Iterable[str], output: PathName, *, neighbours: int = NEIGHBOURS) -> None:
        """Draws each word's move from its old neighbours to its new ones."""
        draw_moves(self.old, self.new, self.rotation, self.changes(words, neighbours=neighbours), output)


def compare(
    old: Vectors | PathName,
    new: Vectors | PathName,
    *,
    corpora: Sequence[Corpus] | None = None,
    min_count: int | None = None,
    shuffles: int = SHUFFLES,
    block_size: int | None = None,
    seed: int = SEED,
    **resources: Unpack[LocalOptions],
) -> Comparison:
    """Scores each shared word's change. With the two `corpora`, also tests it against shuffled splits."""
    check(min_count=min_count)
    comparison = Comparison(as_vectors(old), as_vectors(new), min_count or 1)
    if corpora is not None:
        comparison.run_test(corpora, shuffles=shuffles, block_size=block_size, seed=seed, **resources)
    return comparison

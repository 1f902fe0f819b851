"""Look-ups that any result answers: neighbours, sums, analogies and similarity, all by one search."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ptbvec.errors import OptionError, WordError
from ptbvec.options import Settings
from ptbvec.recipes import NEIGHBOURS
from ptbvec.results.header import Header
from ptbvec.search import CosineIndex, Hits, rounded, unit
from ptbvec.spelling import PHRASE_JOINER, normalise, readings

type Neighbours = list[tuple[str, float]]
# A word as the search takes it: its row, or a vector, such as one guessed from its spelling.
type Term = int | np.ndarray
_ROUNDING_NOISE = 1e-20
_SPLIT_AT_A_MARK = re.compile(r"[^\W\d][-./&:]\w")


class Limits(NamedTuple):
    n: int = NEIGHBOURS
    min_count: int | None = None
    min_cosine: float | None = None


class Space(ABC):
    def __init__(self, header: Header) -> None:
        self.header = header
        self.vocabulary = header.vocabulary

    @property
    @abstractmethod
    def matrix(self) -> Any:
        """A row for each word."""

    @property
    def words(self) -> list[str]:
        return self.vocabulary.words

    @property
    def counts(self) -> np.ndarray | None:
        return self.vocabulary.counts

    @property
    def meta(self) -> dict[str, Any]:
        return self.header.meta

    @property
    def kind(self) -> str:
        return self.meta["kind"]

    @property
    def settings(self) -> Settings:
        return self.meta["settings"]

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.find(word) is not None

    def __repr__(self) -> str:
        return f"<ptbvec {self.kind}: {len(self):,} words>"

    def info(self) -> dict[str, Any]:
        """The kind, the sizes and every setting that made it."""
        facts = {name: value for name, value in sorted(self.meta.items()) if name != "settings"}
        return {"kind": self.kind, "words": len(self)} | self._sizes() | facts | dict(sorted(self.settings.items()))

    @abstractmethod
    def _sizes(self) -> dict[str, Any]: ...

    def find(self, word: str) -> int | None:
        """The word's row: as typed, else as the corpus's tokenizer would spell it, else lower-cased."""
        if not isinstance(word, str):
            raise OptionError(f"a word is one string, not {type(word).__name__}")
        for spelling in readings(word, self.settings):
            if (row := self.vocabulary.row(spelling)) is not None:
                return row
        if word.isascii() and word.isalnum():
            return None
        joined = self._unspaced_phrases.get("".join(normalise(word).split()))
        return None if joined is None else self.vocabulary.row(joined)

    @cached_property
    def _unspaced_phrases(self) -> dict[str, str]:
        """Leads from `well-known`, as it is typed, to `well_-_known`."""
        phrases = self.header.word_lists.get("phrases", ())
        return {normalise(phrase).replace(" ", ""): phrase.replace(" ", PHRASE_JOINER) for phrase in phrases}

    def row(self, word: str) -> int:
        """As `find`, but an unknown word is an error."""
        row = self.find(word)
        if row is None:
            raise self.unknown(word)
        return row

    def unknown(self, word: str, suggest: bool = True) -> WordError:
        close = self.vocabulary.close_to(word) if suggest else []
        hint = f"; close spellings: {', '.join(close)}" if close else ""
        if self.settings.get("tokenizer") == "words" and _SPLIT_AT_A_MARK.search(word):
            hint += "; punctuation parts words, unless they are listed in --phrases"
        elif self.meta.get("words_dropped") and self.settings["min_count"] > 1:
            hint += f"; words seen under {self.settings['min_count']} times were left out"
        return WordError(f"{word[:100]!r} is not in the vocabulary{hint}")

    def term(self, word: str | np.ndarray, guess: bool = False, suggest: bool = True) -> Term:
        if isinstance(word, np.ndarray):
            if word.shape != self.matrix.shape[1:] or word.dtype.kind not in "fiu" or not np.isfinite(word).all():
                raise OptionError(f"a vector here is {self.matrix.shape[1]} finite numbers")
            return word
        row = self.find(word)
        if row is not None and self.index.norms[row] > 0:
            return row
        if guess:
            return self.guess(word)
        if row is None:
            raise self.unknown(word, suggest)
        raise WordError(f"{word!r} has no neighbours: {self._why_zero()}")

    def guess(self, word: str) -> np.ndarray:
        raise OptionError(f"--guess needs vectors made with subwords, and this is a {self.kind} file")

    @abstractmethod
    def _why_zero(self) -> str: ...

    @cached_property
    def index(self) -> CosineIndex:
        return CosineIndex(self.matrix)

    def neighbours(
        self,
        word: str | np.ndarray,
        n: int = NEIGHBOURS,
        *,
        plus: Sequence[str] = (),
        minus: Sequence[str] = (),
        min_count: int | None = None,
        min_cosine: float | None = None,
        guess: bool = False,
    ) -> Neighbours:
        """The words nearest to a word or vector, or to its sum with `plus` and `minus`. Those words are left out."""
        plus, minus = ([words] if isinstance(words, str) else words for words in (plus, minus))
        terms = [self.term(each, guess) for each in (word, *plus, *minus)]
        signs = [1] * (1 + len(plus)) + [-1] * len(minus)
        return next(self._listed([terms], signs, Limits(n, min_count, min_cosine)))

    def analogy(self, a: str, b: str, c: str, n: int = NEIGHBOURS, **options: Any) -> Neighbours:
        """`a` is to `b` as `c` is to what? Takes the keywords of `neighbours`."""
        return self.neighbours(b, n, minus=[a], plus=[c], **options)

    def all_neighbours(
        self,
        words: Iterable[str] | None = None,
        n: int = NEIGHBOURS,
        *,
        min_count: int | None = None,
        min_cosine: float | None = None,
    ) -> Iterator[tuple[str, Neighbours]]:
        """Each of `words` with its neighbours, far faster than one by one. By default, every word."""
        words = [words] if isinstance(words, str) else words
        words = self.vocabulary.words_at(self.answerable_rows()) if words is None else list(words)
        sums = [[self.term(word)] for word in words]
        return zip(words, self._listed(sums, [1], Limits(n, min_count, min_cosine)), strict=True)

    def similarity(self, a: str, b: str, *, guess: bool = False) -> float:
        return float(self.similarities([[self.term(a, guess), self.term(b, guess)]])[0])

    def answerable_rows(self) -> np.ndarray:
        return np.flatnonzero(self.index.norms > 0)

    def similarities(self, pairs: Sequence[Sequence[Term]]) -> np.ndarray:
        size = self.index.batch_size(1)
        batches = (self._directions(pairs[start : start + size])[0] for start in range(0, len(pairs), size))
        return rounded(np.concatenate([np.empty(0), *(np.vecdot(both[:, 0], both[:, 1]) for both in batches)]))

    def search(
        self, sums: Sequence[Sequence[Term]], signs: Sequence[int], limits: Limits
    ) -> Iterator[tuple[range, Hits]]:
        """The rows nearest to each signed sum of terms, a batch at a time. Hits count from the batch's start."""
        if limits.n < 1:
            raise OptionError(f"-n takes a whole number of at least 1, not {limits.n!r}")
        allowed = None
        if limits.min_count:
            if self.counts is None:
                raise OptionError("--min-count needs word frequencies, and imported vectors have none")
            allowed = self.counts >= limits.min_count
        n = min(limits.n, len(self))
        size = self.index.batch_size(n)
        for start in range(0, len(sums), size):
            directions, rows = self._directions(sums[start : start + size])
            totals = np.einsum("qtd,t->qd", directions, np.array(signs, float))
            queries = unit(totals * (np.vecdot(totals, totals) > _ROUNDING_NOISE)[:, None])
            hits = self.index.nearest(queries, n, rows, allowed)
            if limits.min_cosine is not None:
                hits = hits.at(hits.cosines >= limits.min_cosine)
            # A sum that cancels out points nowhere.
            yield range(start, start + len(rows)), hits.at(np.flatnonzero(np.vecdot(queries, queries)[hits.queries]))

    def _directions(self, sums: Sequence[Sequence[Term]]) -> tuple[np.ndarray, np.ndarray]:
        """Each term's unit vector, and its row or -1."""
        rows = np.array([[term if isinstance(term, int) else -1 for term in terms] for terms in sums])
        directions = self.index.unit_rows(rows.ravel()).reshape(*rows.shape, -1)
        for line, place in np.argwhere(rows < 0).tolist():
            directions[line, place] = unit(np.asarray(sums[line][place], float))
        return directions, rows

    def _listed(self, sums: Sequence[Sequence[Term]], signs: Sequence[int], limits: Limits) -> Iterator[Neighbours]:
        for batch, hits in self.search(sums, signs, limits):
            found = list(zip(self.vocabulary.words_at(hits.rows), hits.cosines.tolist(), strict=True))
            bounds = np.searchsorted(hits.queries, np.arange(len(batch) + 1)).tolist()
            yield from (found[start:stop] for start, stop in pairwise(bounds))

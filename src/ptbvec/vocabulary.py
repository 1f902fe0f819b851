"""Words and their rows."""

from collections.abc import Iterable
from functools import cached_property
lazy from difflib import get_close_matches

import numpy as np

# Up to this many words, a scan of the stored text is quicker than making a string of every word.
_FEW = 50


class Vocabulary:
    """`text` is the words in row order, UTF-8, joined by line feeds. Imported words have no `counts`."""

    def __init__(self, text: bytes, counts: np.ndarray | None) -> None:
        self.text = text
        self.counts = counts
        self._lookups = 0

    @classmethod
    def of(cls, words: Iterable[str], counts: np.ndarray | None = None) -> Vocabulary:
        return cls("\n".join(words).encode(), counts)

    def __len__(self) -> int:
        return len(self._breaks) - 1

    @cached_property
    def words(self) -> list[str]:
        return self.text.decode().split("\n")

    def words_at(self, rows: np.ndarray) -> list[str]:
        if len(rows) * _FEW > len(self):
            words = self.words
            return [words[row] for row in rows.tolist()]
        extents = zip(self._breaks[rows].tolist(), self._breaks[rows + 1].tolist(), strict=True)
        return [self._framed[before + 1 : after].decode() for before, after in extents]

    def row(self, word: str) -> int | None:
        """The row of exactly this spelling."""
        self._lookups += 1
        if self._lookups > _FEW:
            return self.rows.get(word)
        position = self._framed.find(b"\n" + word.encode(errors="surrogatepass") + b"\n")
        return None if position < 0 or "\n" in word else int(np.searchsorted(self._breaks, position))

    def close_to(self, word: str, most: int = 3) -> list[str]:
        """Words that a typing slip could have turned into this one."""
        # Comparing letter pairs on the stored text leaves difflib, which is slow, a few dozen words.
        pairs = _letter_pairs(b"\n" + word.lower().encode(errors="replace")[:100] + b"\n")
        wanted = np.zeros(1 << 16, bool)
        wanted[pairs] = True
        shared = np.add.reduceat(wanted[self._pairs], self._breaks[:-1], dtype=np.int32)
        likeness = shared / (np.diff(self._breaks) + len(pairs))
        nearest = np.sort(np.argpartition(-likeness, min(len(self) - 1, 60))[:60])
        return get_close_matches(word[:100], self.words_at(nearest), most, cutoff=0.65)

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self)), strict=True))

    @cached_property
    def _framed(self) -> bytes:
        return b"\n" + self.text + b"\n"

    @cached_property
    def _breaks(self) -> np.ndarray:
        return np.flatnonzero(np.frombuffer(self._framed, np.uint8) == ord("\n"))

    @cached_property
    def _pairs(self) -> np.ndarray:
        return _letter_pairs(self._framed.lower())


def _letter_pairs(text: bytes) -> np.ndarray:
    letters = np.frombuffer(text, np.uint8).astype(np.uint16)
    return letters[:-1] << 8 | letters[1:]

"""Character n-grams, and the table that turns a word's spelling into a vector.

`<walked>` has the starts `<w` to `<walked`, the inner n-grams `wal`, `walk`, `alk`..., and the endings
`d>`, `ed>` and `ked>`. Starts and inner n-grams stand for a word's stem, endings for its grammar.
"""

from typing import NamedTuple

import numpy as np

from ptbvec.store.reader import NpzReader

START, INNER, ENDING = range(3)
KEY_BITS = 40  # a hash, then the kind in the last two
_LENGTHS = {START: range(2, 11), INNER: range(3, 5), ENDING: range(2, 6)}
_SHORTEST_STEM = 3  # an "ending" that is nearly the whole word only finds rhymes
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def ngram_keys(text: str) -> tuple[np.ndarray, np.ndarray]:
    """For words joined by line feeds: each n-gram's key, and its word's row. Numbers and codes have none."""
    letters = np.frombuffer(f"\n{text}\n".encode("utf-32-le", "surrogatepass"), "<u4")
    # One line feed serves as both the `>` of a word and the `<` of the next.
    breaks = np.flatnonzero(letters == ord("\n"))
    rows = np.repeat(np.arange(len(breaks) - 1), np.diff(breaks))
    places = np.arange(len(rows))
    into_word, to_end = places - breaks[rows], breaks[rows + 1] + 1 - places
    is_spelled = ~np.logical_or.reduceat(np.strings.isdigit(letters.view("<U1")), breaks[:-1])[rows]
    may_begin = {START: into_word == 0, INNER: into_word > 0, ENDING: into_word > _SHORTEST_STEM}
    found = []
    for kind, lengths in _LENGTHS.items():
        starts = np.flatnonzero(is_spelled & may_begin[kind] & ((to_end < lengths.stop) | (kind != ENDING)))
        hashes = np.zeros(len(starts), np.uint64)
        for length in range(1, lengths.stop):
            fits = to_end[starts] >= length + (kind != ENDING)
            starts = starts[fits]
            hashes = (hashes[fits] ^ letters[starts + length - 1]) * _MULTIPLIER
            hashes ^= hashes >> 29
            if length in lengths:
                whole = to_end[starts] == length if kind == ENDING else slice(None)
                found.append((hashes[whole] >> (66 - KEY_BITS) << 2 | kind, rows[starts[whole]]))
    keys, key_rows = map(np.concatenate, zip(*found, strict=True))
    return keys, key_rows


def kinds_of(keys: np.ndarray) -> np.ndarray:
    return keys & 3


class NgramTable(NamedTuple):
    keys: np.ndarray
    vectors: np.ndarray

    def vector(self, word: str) -> np.ndarray:
        return self.vectors[np.isin(self.keys, ngram_keys(word)[0])].sum(axis=0)


class Spelling(NamedTuple):
    """What subwords add to a file. An ordinary query reads none of it."""

    table: NgramTable
    corpus_vectors: np.ndarray  # the vectors as they would be without subwords

    def arrays(self) -> dict[str, np.ndarray]:
        return {"ngrams": self.table.keys, "ngram_vectors": self.table.vectors, "corpus_vectors": self.corpus_vectors}


def read_spelling(file: NpzReader, words: int, dim: int) -> Spelling:
    table = NgramTable(file.array("ngrams", "u"), file.array("ngram_vectors", "f", 2))
    corpus_vectors = file.array("corpus_vectors", "f", 2).astype(np.float32, copy=False)
    fits = table.vectors.shape == (len(table.keys), dim) and corpus_vectors.shape == (words, dim)
    if not (fits and np.isfinite(table.vectors).all() and np.isfinite(corpus_vectors).all()):
        raise file.damaged("its subwords are unsound")
    return Spelling(table, corpus_vectors)

"""Character n-grams, and the table that turns a word's spelling into a vector."""

from typing import NamedTuple

import numpy as np

from ptbvec.store.reader import NpzReader

SHORTEST, LONGEST = 3, 6
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def ngram_keys(text: str) -> tuple[np.ndarray, np.ndarray]:
    """For words joined by line feeds: a 64-bit key for each n-gram of each `<word>`, and whose it is."""
    framed = "<" + text.replace("\n", ">\n<") + ">"
    letters = np.frombuffer(framed.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.uint64)
    is_letter = letters != ord("\n")
    word_of = np.cumsum(~is_letter, dtype=np.int32)
    keys, whole = np.zeros(len(letters), np.uint64), np.ones(len(letters), bool)
    found = []
    for size in range(1, LONGEST + 1):
        keys = (keys[: len(letters[size - 1 :])] + letters[size - 1 :]) * _MULTIPLIER
        keys ^= keys >> np.uint64(32)
        whole = whole[: len(keys)] & is_letter[size - 1 :]
        if size >= SHORTEST:
            found.append((keys[whole], word_of[: len(keys)][whole]))
    all_keys, words = map(np.concatenate, zip(*found, strict=True))
    return all_keys, words


class NgramTable(NamedTuple):
    keys: np.ndarray  # sorted
    vectors: np.ndarray

    def vector(self, word: str) -> np.ndarray:
        keys = np.unique(ngram_keys(word)[0])
        places = np.searchsorted(self.keys, keys[keys <= self.keys[-1]])
        return self.vectors[places[self.keys[places] == keys[: len(places)]]].sum(axis=0, dtype=np.float32)

    def arrays(self) -> dict[str, np.ndarray]:
        return {"ngrams": self.keys, "ngram_vectors": self.vectors}


def read_table(file: NpzReader, dim: int) -> NgramTable:
    table = NgramTable(file.array("ngrams", "u"), file.array("ngram_vectors", "f", 2))
    ordered = len(table.keys) and (table.keys[1:] > table.keys[:-1]).all()
    if not ordered or table.vectors.shape != (len(table.keys), dim) or not np.isfinite(table.vectors).all():
        raise file.damaged("its n-gram table is unsound")
    return table

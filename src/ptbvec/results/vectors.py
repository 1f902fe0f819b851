"""Dense word vectors."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ptbvec.errors import OptionError, WordError
from ptbvec.files import open_output
from ptbvec.options import PathName
from ptbvec.results.header import Header
from ptbvec.results.space import Space
from ptbvec.spelling import PHRASE_JOINER, normalise
from ptbvec.store.reader import NpzReader
lazy from ptbvec.ngrams import Spelling, read_spelling
lazy from ptbvec.store.writer import NpzWriter


class Vectors(Space):
    """`spelling` gives what subwords added. It is called only when that is needed."""

    def __init__(
        self,
        header: Header,
        matrix: np.ndarray,
        singular_values: np.ndarray | None = None,
        spelling: Callable[[], Spelling] | None = None,
    ) -> None:
        super().__init__(header)
        self._matrix = matrix
        self.singular_values = singular_values
        self._get_spelling = spelling

    @property
    def matrix(self) -> np.ndarray:
        return self._matrix

    @property
    def dim(self) -> int:
        return self._matrix.shape[1]

    def __getitem__(self, word: str) -> np.ndarray:
        return self._matrix[self.row(word)].copy()

    @cached_property
    def _spelling(self) -> Spelling | None:
        return self._get_spelling() if self._get_spelling else None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_spelling": self._spelling, "_get_spelling": None}

    def without_spelling(self) -> Vectors:
        """The vectors as `--subwords off` would have made them."""
        if self._spelling is None:
            return self
        header = self.header.after("vectors", self.meta["recipe"], {"subwords": "off"}, spelling_weight=0.0)
        return Vectors(header, self._spelling.corpus_vectors, self.singular_values)

    def guess(self, word: str) -> np.ndarray:
        """A vector from the word's spelling alone."""
        if self._spelling is None:
            raise OptionError("these vectors hold no spelling to --guess from; make them with --subwords on")
        if self.settings.get("tokenizer") in ("words", "ja"):
            word = normalise(word, self.settings["keep_case"])
        vector = self._spelling.table.vector(PHRASE_JOINER.join(word.split()))
        if not vector.any():
            raise WordError(f"{word[:100]!r} shares no spelling with the vocabulary, so it can't be guessed")
        return vector

    def _why_zero(self) -> str:
        if self.singular_values is None:
            return "its vector is all zeros"
        return f"it has no context in the corpus, or none that the {self.dim} kept dimensions reach"

    def _sizes(self) -> dict[str, Any]:
        sizes: dict[str, Any] = {"dim": self.dim, "zero_vectors": len(self) - len(self.answerable_rows())}
        whole = self.meta.get("squared_frobenius_norm")
        if self.singular_values is not None and isinstance(whole, float) and whole > 0:
            sizes["share_kept"] = round(float(np.square(self.singular_values, dtype=float).sum()) / whole, 6)
        return sizes

    def save(self, path: PathName) -> None:
        arrays = self.header.arrays() | {"vectors": self._matrix}
        if self.singular_values is not None:
            arrays["singular_values"] = self.singular_values
        if self._spelling is not None:
            arrays |= self._spelling.arrays()
        with open_output(path) as stream:
            writer = NpzWriter(stream)
            for name, array in arrays.items():
                writer.add(name, array)
            writer.finish()


def read_vectors(file: NpzReader, header: Header) -> Vectors:
    matrix = file.array("vectors", "f", 2).astype(np.float32, copy=False)
    words, dim = matrix.shape
    singular_values = file.array("singular_values", "f") if header.meta.get("recipe") else None
    if words != len(header.vocabulary) or not dim or (singular_values is not None and len(singular_values) != dim):
        raise file.damaged("its words and vectors don't match")

    def spelling() -> Spelling:
        return read_spelling(file, words, dim)

    vectors = Vectors(header, matrix, singular_values, spelling if header.meta.get("spelling_weight") else None)
    with np.errstate(all="ignore"):
        if not np.isfinite(vectors.index.norms).all():
            raise file.damaged("a vector is not finite")
    return vectors

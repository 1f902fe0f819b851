"""A sparse word-by-word matrix of counts or PPMI, as a sequence of row blocks that may be anywhere."""

from collections.abc import Iterator
from functools import cached_property
from typing import IO, Any, NamedTuple

import numpy as np

from ptbvec.errors import FileError
from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Deferred, Lazy, itself
from ptbvec.files import open_output, temporary_file
from ptbvec.options import PathName
from ptbvec.results.header import Header
from ptbvec.results.space import Neighbours, Space
from ptbvec.rows import Rows, narrowed, offsets_of, ranges_by_cost, stack
from ptbvec.search import CosineIndex
from ptbvec.store.reader import Member, NpzReader
from ptbvec.store.writer import NpzWriter

BLOCK_CELLS = 1 << 19
_VALUE_TYPES = {"cooccur": np.float64, "ppmi": np.float32}
_LARGEST_VALUE = {"cooccur": 2.0**53, "ppmi": 1000.0}
_COPIED_AT_ONCE = 1 << 21


class Block(NamedTuple):
    start: int
    stop: int
    rows: Lazy[Rows]


class Matrix(Space):
    def __init__(self, header: Header, blocks: list[Block], lengths: np.ndarray | None = None) -> None:
        super().__init__(header)
        self.blocks = blocks
        self._lengths = lengths

    @property
    def lengths(self) -> np.ndarray:
        """The number of cells in each row."""
        if self._lengths is None:
            self._lengths = np.concatenate([block.rows.get().lengths for block in self.blocks])
        return self._lengths

    @property
    def is_kept(self) -> bool:
        return not any(isinstance(block.rows, Deferred) for block in self.blocks)

    @property
    def cells(self) -> int:
        return int(self.lengths.sum())

    @cached_property
    def matrix(self) -> Any:
        """The whole matrix in memory, as a `scipy.sparse.csr_array`."""
        return stack(*(block.rows.get() for block in self.blocks)).as_scipy(len(self))

    @cached_property
    def index(self) -> CosineIndex:
        return CosineIndex(self.matrix.astype(np.float64, copy=False))

    def __getitem__(self, word: str) -> np.ndarray:
        cells = self.cells_of(self.row(word))
        dense = np.zeros(len(self), cells.values.dtype)
        dense[cells.columns] = cells.values
        return dense

    def cells_of(self, row: int) -> Rows:
        block = next(block for block in self.blocks if row < block.stop)
        return block.rows.get().between(row - block.start, row - block.start + 1)

    def contexts(self, word: str, n: int | None = None) -> Neighbours:
        """The word's strongest contexts, with their values."""
        cells = self.cells_of(self.row(word))
        strongest = np.argsort(-cells.values, kind="stable")[:n]
        words = self.vocabulary.words_at(cells.columns[strongest])
        return list(zip(words, cells.values[strongest].tolist(), strict=True))

    def _why_zero(self) -> str:
        return "it has no context in the corpus" + (" with a positive PMI" if self.kind == "ppmi" else "")

    def _sizes(self) -> dict[str, Any]:
        return {"cells": self.cells}

    def kept(self, executor: Executor, task: str) -> Matrix:
        """The same matrix with every block worked out."""
        made = list(executor.keep(_with_lengths, [(block.rows,) for block in self.blocks], task))
        blocks = [block._replace(rows=rows) for block, (rows, _) in zip(self.blocks, made, strict=True)]
        return Matrix(self.header, blocks, np.concatenate([lengths for _, lengths in made]))

    def save(self, path: PathName) -> None:
        self.write(path, Executor({}), None)

    def write(self, path: PathName, executor: Executor, task: str | None) -> None:
        """Works the blocks out on the executor and writes each as it comes."""
        lengths = []

        def values(columns: IO[bytes]) -> Iterator[np.ndarray]:
            for rows in executor.map(itself, [(block.rows,) for block in self.blocks], task):
                lengths.append(rows.lengths)
                columns.write(rows.columns.data)
                yield rows.values

        with open_output(path, executor.temp_dir) as stream, temporary_file(executor.temp_dir) as columns:
            writer = NpzWriter(stream)
            outline = {"format": np.array(b"csr"), "shape": np.array([len(self), len(self)], np.int64)}
            for name, array in (self.header.arrays() | outline).items():
                writer.add(name, array)
            writer.add_pieces("data", _VALUE_TYPES[self.kind], values(columns))
            columns.seek(0)
            pieces = iter(lambda: columns.read(_COPIED_AT_ONCE), b"")
            writer.add_pieces("indices", np.int32, (np.frombuffer(piece, np.int32) for piece in pieces))
            self._lengths = np.concatenate(lengths)
            writer.add("indptr", narrowed(offsets_of(self._lengths)))
            writer.finish()


def _with_lengths(rows: Rows) -> tuple[Rows, np.ndarray]:
    return rows, rows.lengths


def read_matrix(file: NpzReader, header: Header) -> Matrix:
    size, kind = len(header.vocabulary), header.meta["kind"]
    offsets = file.array("indptr", "i").astype(np.int64)
    columns, values = file.member("indices", "i"), file.member("data", "f")
    lengths = np.diff(offsets)
    fits = len(lengths) == size and offsets[0] == 0 and (offsets[-1],) == columns.shape == values.shape
    if not fits or offsets.min() < 0 or lengths.min() < 0 or lengths.max() > size:
        raise file.damaged("its rows and cells don't match")
    damage = file.damaged("a cell is out of place or out of range")
    blocks = []
    for start, stop in ranges_by_cost(lengths, BLOCK_CELLS):
        extent = (int(offsets[start]), int(offsets[stop]))
        parts = [_slice(member, *extent) for member in (columns, values)]
        blocks.append(Block(start, stop, Deferred(_checked, lengths[start:stop], *parts, size, kind, damage)))
    return Matrix(header, blocks, lengths)


def _slice(member: Member, start: int, stop: int) -> Lazy[np.ndarray]:
    part = Deferred(Member.slice, member, start, stop)
    return part if member.file.path else _OnlyHere(part)


class _OnlyHere(Lazy[np.ndarray]):
    """Data that came through a pipe, which a cluster's workers can't read for themselves."""

    def __init__(self, part: Lazy[np.ndarray]) -> None:
        self._part = part

    def get(self) -> np.ndarray:
        return self._part.get()


def _checked(
    lengths: np.ndarray, columns: np.ndarray, values: np.ndarray, size: int, kind: str, damage: FileError
) -> Rows:
    """SciPy trusts its indices, and a bad one would crash the process."""
    if len(columns):
        placed = 0 <= columns.min() <= columns.max() < size
        if not (placed and 1e-30 < values.min() <= values.max() < _LARGEST_VALUE[kind]):
            raise damage
    return Rows(lengths, columns.astype(np.int32, copy=False), values.astype(_VALUE_TYPES[kind], copy=False))

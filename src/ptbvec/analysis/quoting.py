"""From a token's position in a chunk back to its file, its line and the text around it, as it was written."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ptbvec.corpus.spool import Spool
from ptbvec.rows import offsets_of
from ptbvec.spelling import PHRASE_JOINER

_MARGIN = 5  # tokens on each side
_LONGEST_EXTRA = 20  # bytes by which a quotation may grow to end at white space


class Quoter:
    """For one chunk of a spool that has kept its text."""

    def __init__(self, spool: Spool, number: int) -> None:
        entry = spool.entries[number]
        self._chunk = entry.chunk.get()
        assert self._chunk.batch is not None
        self._batch = self._chunk.batch
        self._words = spool.words.take(entry.word_ids.get())
        self._is_text = isinstance(self._batch.content, bytes)

    def place(self, position: int) -> tuple[str, str, int]:
        """The file, unit and number."""
        line, _, _ = self._within(self._chunk.line_ends, position)
        return self._batch.place(int(self._line_starts[line]) if self._is_text else line)

    def text(self, *positions: int) -> str:
        """These tokens and a few on each side, as far as their span goes."""
        _, start, stop = self._within(self._chunk.stops, positions[0])
        first, last = max(min(positions) - _MARGIN, start), min(max(positions) + _MARGIN, stop - 1)
        if not self._is_text:
            tokens = self._words.take(self._chunk.ids[first : last + 1]).to_pylist()
            return (", " if any(" " in token for token in tokens) else " ").join(tokens)
        content, begin, end = self._batch.content, self._bytes_of(first)[0], self._bytes_of(last)[1]
        before, after = content[max(begin - _LONGEST_EXTRA, 0) : begin + 1], content[end - 1 : end + _LONGEST_EXTRA]
        whole = before.split()[-1][:-1] + content[begin:end] + after.split()[0][1:]
        return " ".join(whole.decode(errors="ignore").split())

    def _bytes_of(self, position: int) -> tuple[int, int]:
        """A line's tokens use up its visible bytes in order. Where normalising changed their length, in proportion."""
        line, start, stop = self._within(self._chunk.line_ends, position)
        begin, end = self._line_starts[line : line + 2].tolist()
        letters = np.frombuffer(self._batch.content, np.uint8)[begin:end]
        visible = np.flatnonzero((letters > ord(" ")) & (letters != ord(PHRASE_JOINER)))
        if not len(visible):
            visible = np.flatnonzero((letters != ord(" ")) & (letters - np.uint8(ord("\t")) >= 5))
        used = offsets_of(self._lengths[self._chunk.ids[start:stop]])
        first, after = used[position - start : position - start + 2] * len(visible) // max(used[-1], 1)
        first, last = visible.take([first, max(after - 1, first)], mode="clip").tolist()
        return begin + first, begin + last + 1

    def _within(self, ends: np.ndarray, position: int) -> tuple[int, int, int]:
        """The number, start and end of the span or line that holds a position."""
        number = int(np.searchsorted(ends, position, side="right"))
        stop = ends[number] if number < len(ends) else len(self._chunk.ids)
        return number, int(ends[number - 1]) if number else 0, int(stop)

    @cached_property
    def _line_starts(self) -> np.ndarray:
        letters = np.frombuffer(self._batch.content, np.uint8)
        return np.concatenate([[0], np.flatnonzero(letters == ord("\n")) + 1, [len(letters)]])

    @cached_property
    def _lengths(self) -> np.ndarray:
        unseen = (pc.count_substring(self._words, mark).to_numpy() for mark in (" ", PHRASE_JOINER))
        return pc.binary_length(self._words).to_numpy() - sum(unseen)

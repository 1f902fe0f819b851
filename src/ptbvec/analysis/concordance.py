"""Finds where in a corpus a word stands near a context."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ptbvec.analysis.quoting import Quoter
from ptbvec.corpus.chunks import Chunk
from ptbvec.counting.stage import Tokenized

_PAIRS_AT_ONCE = 1 << 20


class Source(NamedTuple):
    word: str
    file: str
    unit: str  # what `number` counts: line, sentence or record
    number: int
    text: str


class _Meeting(NamedTuple):
    distance: int
    entry: int
    line: int  # within the chunk, as are the two positions
    word: int
    context: int


def find_sources(
    tokenized: Tokenized, words: Sequence[int], contexts: np.ndarray, most: int
) -> dict[tuple[int, int], list[Source]]:
    """For rows of a word and a context, the `most` lines in which they stand closest. Needs the spool's text."""
    places = np.full(len(tokenized.header.vocabulary), -1)
    places[contexts] = np.arange(len(contexts))
    window = tokenized.header.meta["settings"]["window"]
    found: dict[tuple[int, int], list[_Meeting]] = {}
    for number, chunk in enumerate(tokenized.spool.replay(tokenized.rows)):
        for word in words:
            for place, distance, *position in _meetings(chunk, word, places, window, most):
                found.setdefault((word, int(contexts[place])), []).append(_Meeting(distance, number, *position))
    closest = sorted((meeting.entry, meeting, pair) for pair, met in found.items() for meeting in sorted(met)[:most])
    quoted: dict[tuple[tuple[int, int], _Meeting], Source] = {}
    for number, group in groupby(closest, itemgetter(0)):
        quoter = Quoter(tokenized.spool, number)
        for _, meeting, pair in group:
            (spelling,) = tokenized.header.vocabulary.words_at(np.array(pair[:1]))
            quoted[pair, meeting] = Source(spelling, *quoter.place(meeting.word), quoter.text(*meeting[-2:]))
    return {pair: [quoted[pair, meeting] for meeting in sorted(met)[:most]] for pair, met in found.items()}


def _meetings(chunk: Chunk, word: int, places: np.ndarray, window: int, most: int) -> list[list[int]]:
    """A chunk's closest meetings, each as the context's place, the distance, the line and the two positions."""
    if not (chunk.ids == word).any():
        return []
    meetings = np.hstack(list(_pairs(chunk, word, places, window)))
    meetings = meetings[:, np.lexsort(meetings[::-1])]
    _, firsts = np.unique(meetings[0] * (len(chunk.line_ends) + 1) + meetings[2], return_index=True)
    meetings = meetings[:, np.sort(firsts)]
    is_leading = np.arange(len(firsts)) - np.searchsorted(meetings[0], meetings[0]) < most
    return meetings[:, is_leading].T.tolist()


def _pairs(chunk: Chunk, word: int, places: np.ndarray, window: int) -> Iterator[np.ndarray]:
    kept = np.flatnonzero(chunk.ids >= 0)  # windows are laid over these alone
    centres = np.searchsorted(kept, np.flatnonzero(chunk.ids == word))
    offsets = np.delete(np.arange(-window, window + 1), window)
    for some in np.array_split(centres, 1 + len(centres) * len(offsets) // _PAIRS_AT_ONCE):
        around = some[:, None] + offsets
        wanted = places[chunk.ids[kept.take(around, mode="clip")]]
        centre, side = np.nonzero((wanted >= 0) & (around >= 0) & (around < len(kept)))
        here, there = kept[some[centre]], kept[around[centre, side]]
        lines = np.searchsorted(chunk.line_ends, here, side="right")
        same_span = np.equal(*np.searchsorted(chunk.stops, [here, there], side="right"))
        yield np.stack([wanted[centre, side], np.abs(offsets[side]), lines, here, there])[:, same_span]

"""The units in which a corpus is resampled or shuffled: its documents, or else blocks of lines.

Words come in bursts, so sentences of one document are not independent evidence. Whole units are.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ptbvec.corpus.chunks import Chunk
from ptbvec.corpus.spool import Spool
from ptbvec.errors import CorpusError
from ptbvec.execution.lazy import Deferred

FEWEST_UNITS = 10
_USUAL_BLOCKS = 200
_MOST_UNEVEN = 5


class Units(NamedTuple):
    """Offsets count tokens from the start of the spool."""

    ends: np.ndarray
    chunk_ends: np.ndarray
    block_size: int | None  # None where the units are documents

    @property
    def name(self) -> str:
        return "documents" if self.block_size is None else f"blocks of about {self.block_size:,} tokens"

    def followed_by(self, other: Units) -> Units:
        length = self.ends[-1]
        ends, chunk_ends = np.append(self.ends, length + other.ends), length + other.chunk_ends
        return Units(ends, np.append(self.chunk_ends, chunk_ends), self.block_size)


class _Layout(NamedTuple):
    chunk_ends: np.ndarray
    line_ends: np.ndarray
    document_ends: np.ndarray  # of those that hold a token


def divide(spools: Sequence[Spool], block_size: int | None) -> list[Units]:
    """Each spool in units of one kind: documents, unless they are too few or too unlike, or a size is given."""
    layouts = [_layout(spool) for spool in spools]
    has_documents = min(len(layout.document_ends) for layout in layouts) >= FEWEST_UNITS
    lengths = [int(layout.chunk_ends[-1]) // len(layout.document_ends) for layout in layouts]
    # A shuffle keeps each side's number of units, which keeps its size only if they are of like length.
    if block_size is None and has_documents and max(lengths) <= _MOST_UNEVEN * min(lengths):
        return [Units(layout.document_ends, layout.chunk_ends, None) for layout in layouts]
    shortest = min(layouts, key=lambda layout: layout.chunk_ends[-1])
    tokens = int(shortest.chunk_ends[-1])
    # A block is no shorter than a typical line, unless the text is all but one line.
    line = tokens // len(shortest.line_ends) if len(shortest.line_ends) >= FEWEST_UNITS else FEWEST_UNITS
    document = min(max(lengths), tokens // (2 * FEWEST_UNITS)) if has_documents else 0
    size = block_size or max(tokens // _USUAL_BLOCKS, line, document)
    divided = [Units(_block_ends(layout.line_ends, size), layout.chunk_ends, size) for layout in layouts]
    if (fewest := min(len(units.ends) for units in divided)) < FEWEST_UNITS:
        remedy = "lower --block-size" if block_size else "use more text"
        raise CorpusError(f"{tokens:,} tokens make {fewest} of the {FEWEST_UNITS} blocks that are needed; {remedy}")
    return divided


def _layout(spool: Spool) -> _Layout:
    chunk_ends, line_ends, document_ends, length = [], [], [], 0
    for entry in spool.entries:
        chunk = entry.chunk.get()
        line_ends.append(length + chunk.line_ends)
        document_ends.append(length + chunk.document_ends)
        length += len(chunk.ids)
        chunk_ends.append(length)
    lines, documents = (np.unique(np.concatenate([[0], *ends]))[1:] for ends in (line_ends, document_ends))
    return _Layout(np.array(chunk_ends), lines, documents)


def _block_ends(line_ends: np.ndarray, size: int) -> np.ndarray:
    """Each cut moves on to the end of its line, unless the line is far longer than a block or most others."""
    cuts = np.arange(size, line_ends[-1], size)
    next_ends = line_ends[np.searchsorted(line_ends, cuts)]
    furthest = max(size, line_ends[-1] // FEWEST_UNITS // 2)
    starts = np.append(0, line_ends)[np.searchsorted(line_ends, cuts)]
    return np.unique(np.append(np.where(next_ends - starts <= furthest, next_ends, cuts), line_ends[-1]))


def part_of(spool: Spool, units: Units, chosen: np.ndarray) -> Spool:
    """The units that are true in `chosen`, as a spool with the same words. No window crosses a unit's end."""
    entries, counts, start = [], np.zeros_like(spool.counts), 0
    for entry, stop in zip(spool.entries, units.chunk_ends.tolist(), strict=True):
        first, last = np.searchsorted(units.ends, [start, stop], side="right")
        ends = units.ends[first:last] - start
        # What follows the last end belongs to a unit that runs on into the next chunk.
        wanted = np.append(chosen[first:last], last < len(chosen) and chosen[last])
        part = Deferred(_chosen_tokens, entry.chunk, ends, wanted)
        word_ids = entry.word_ids.get()
        np.add.at(counts, word_ids, np.bincount(part.get().ids, minlength=len(word_ids)))
        entries.append(entry._replace(chunk=part))
        start = stop
    return spool._replace(entries=entries, counts=counts)


def _chosen_tokens(chunk: Chunk, ends: np.ndarray, wanted: np.ndarray) -> Chunk:
    bounds = np.concatenate([[0], ends, [len(chunk.ids)]])
    lengths = np.diff(bounds)
    kept_before = np.append(0, np.cumsum(lengths * wanted))

    def moved(offsets: np.ndarray) -> np.ndarray:
        unit = np.searchsorted(ends, offsets)
        return kept_before[unit] + (offsets - bounds[unit]) * wanted[unit]

    stops = moved(np.union1d(chunk.stops, ends))
    return Chunk(chunk.ids[np.repeat(wanted, lengths)], stops, moved(chunk.line_ends), moved(chunk.document_ends))

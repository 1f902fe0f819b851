"""Counts the contexts of a range of words, row by row.

The tokens are one array, with `reach` gaps between spans so that no window crosses them. Sorting their
positions by word puts each row's windows together, so rows come out whole and in order, with nothing
to merge or transpose. A frequent word's contexts are added up in a dense row; rare words' are sorted.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ptbvec.rows import Rows, ranges_by_cost, stack

_PAIRS_AT_ONCE = 1 << 17  # stays in the processor's cache
_FEWEST_PAIRS_FOR_DENSE = 1 << 12
_FEWEST_ROWS_AT_ONCE = 128
_FEWEST_OFFSETS_FOR_WHOLE_WINDOWS = 8


class Segment(NamedTuple):
    """A stretch of the corpus, indexed by word. The id `size` is the gap."""

    ids: np.ndarray
    reach: int
    size: int
    positions: np.ndarray  # where each window starts, by its centre word
    starts: np.ndarray  # where each word's positions start


def index_segment(size: int, reach: int, threads: int, *parts: np.ndarray) -> Segment:
    """The first and last `reach` ids are context only."""
    ids = np.concatenate(parts)
    keys = np.empty(max(len(ids) - 2 * reach, 0), "<u8")
    halves = keys.view("<u4").reshape(-1, 2)
    cuts = [len(keys) * share // threads for share in range(threads + 1)]

    def fill(extent: tuple[int, int]) -> None:
        for start in range(*extent, _PAIRS_AT_ONCE):
            stop = min(start + _PAIRS_AT_ONCE, extent[1])
            halves[start:stop, 0] = np.arange(start, stop, dtype=np.uint32)
            halves[start:stop, 1] = ids[start + reach : stop + reach]

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, pairwise(cuts)))
        _partition(keys, cuts)
        list(pool.map(lambda extent: keys[slice(*extent)].sort(), pairwise(cuts)))
    starts = np.searchsorted(keys, np.arange(size + 1, dtype=np.uint64) << np.uint64(32))
    return Segment(ids, reach, size, halves[:, 0], starts)


def _partition(keys: np.ndarray, cuts: list[int]) -> None:
    """One cut at a time, which is the case that NumPy vectorises."""
    if len(cuts) > 2 and cuts[-1] > cuts[0]:
        middle = len(cuts) // 2
        keys[cuts[0] : cuts[-1]].partition(cuts[middle] - cuts[0])
        _partition(keys, cuts[: middle + 1])
        _partition(keys, cuts[middle:])


def count_rows(segment: Segment, units: np.ndarray, start: int, stop: int) -> Rows:
    """Rows `start` to `stop` of the segment's counts, in int64 units."""
    pairs = np.diff(segment.starts[start : stop + 1]) * len(units)
    frequent = np.flatnonzero(pairs >= min(max(segment.size // 2, _FEWEST_PAIRS_FOR_DENSE), _PAIRS_AT_ONCE))
    blocks, done = [], 0
    for row in [*frequent.tolist(), stop - start]:
        if row > done:
            blocks += _rare_rows(segment, units, start + done, pairs[done:row])
        if row < stop - start:
            blocks.append(_frequent_row(segment, units, start + row))
        done = row + 1
    return stack(*blocks)


def _contexts(segment: Segment, offsets: np.ndarray, first: int, last: int) -> np.ndarray:
    """The ids around these positions, a line for each offset."""
    ids, positions = segment.ids, segment.positions[first:last].astype(np.intp)
    if len(offsets) < _FEWEST_OFFSETS_FOR_WHOLE_WINDOWS:
        return ids.take(positions + offsets[:, None], mode="wrap")  # the mode with the cheapest check
    # Each window is one item, so it is fetched from memory once.
    width = 2 * segment.reach + 1
    windows = np.ndarray(len(ids) - width + 1, f"V{width * ids.itemsize}", ids.data, strides=ids.strides)
    return windows[positions].view(ids.dtype).reshape(-1, width).T[offsets]


def _frequent_row(segment: Segment, units: np.ndarray, row: int) -> Rows:
    first, last = segment.starts[row : row + 2].tolist()
    offsets = np.flatnonzero(units)
    step, weights = _PAIRS_AT_ONCE // len(offsets) + 1, units[offsets].astype(np.float64)
    sums = None
    for part in range(first, last, step):
        contexts = _contexts(segment, offsets, part, min(part + step, last))
        # Whole numbers below 2**53 add exactly in float64.
        each = None if units.max() == 1 else weights.repeat(contexts.shape[1])
        more = np.bincount(contexts.ravel(), each, segment.size + 1)
        sums = more if sums is None else np.add(sums, more, out=sums)
    assert sums is not None
    columns = np.flatnonzero(sums[:-1] > 0)
    return Rows(np.array([len(columns)]), columns.astype(np.int32), sums.take(columns).astype(np.int64))


def _rare_rows(segment: Segment, units: np.ndarray, start: int, pairs: np.ndarray) -> list[Rows]:
    """Sorts keys of (row, column, kind of weight), in 32 bits where enough rows fit in them."""
    offsets = np.flatnonzero(units)
    kinds, kind_of_offset = np.unique(units[offsets], return_inverse=True)
    kind_bits, column_bits = (len(kinds) - 1).bit_length(), segment.size.bit_length()
    most_rows = 2**32 >> (kind_bits + column_bits)
    key_type: Any = np.uint32 if most_rows >= _FEWEST_ROWS_AT_ONCE else np.uint64
    if key_type is np.uint32:
        pairs = np.maximum(pairs, -(-_PAIRS_AT_ONCE // most_rows))
    tags = kind_of_offset.astype(key_type)[:, None]
    blocks = []
    for first, last in ranges_by_cost(pairs, _PAIRS_AT_ONCE):
        starts = segment.starts[start + first : start + last + 1]
        keys = _contexts(segment, offsets, starts[0], starts[-1]).astype(key_type, copy=False)
        rows = np.arange(last - first, dtype=key_type) << column_bits
        keys |= np.repeat(rows, np.diff(starts))
        if kind_bits:
            keys <<= kind_bits
            keys |= tags
        keys = keys.ravel()
        keys.sort()
        cells, sums = add_up(keys, kinds, kind_bits)
        lengths = np.diff(np.searchsorted(cells, rows), append=len(cells))
        columns = (cells & ((1 << column_bits) - 1)).astype(np.int32)
        blocks.append(Rows(lengths, columns, sums).where(columns != segment.size))
    return blocks


def add_up(keys: np.ndarray, values: np.ndarray, value_bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Sorted keys end in `value_bits` that choose a value. Gives each distinct rest, and its values' sum."""
    cells = keys >> value_bits if value_bits else keys
    is_last = np.ones(len(cells), bool)
    np.not_equal(cells[1:], cells[:-1], out=is_last[:-1])
    lasts = np.flatnonzero(is_last)
    if value_bits:
        choices = (keys & ((1 << value_bits) - 1)).astype(np.intp, copy=False)
        running = np.cumsum(values.take(choices)).take(lasts)
    else:
        running = (lasts + 1) * values[0]
    running[1:] -= running[:-1].copy()
    return cells.take(lasts), running

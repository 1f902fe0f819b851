"""Adds parts of the same rows, which were counted apart, into the rows as files hold them."""

import numpy as np

from ptbvec.counting.windows import add_up
from ptbvec.rows import Rows, stack


def summed(units_per_count: int, size: int, *parts: Rows) -> Rows:
    """The parts hold int64 units, and the result float64 counts. Only a single part need be sorted."""
    total = parts[0] if len(parts) == 1 else _added(size, parts)
    return total._replace(values=total.values / units_per_count)


def _added(size: int, parts: tuple[Rows, ...]) -> Rows:
    height, values = len(parts[0].lengths), np.concatenate([part.values for part in parts])
    if not len(values):
        return parts[0]
    column_bits, value_bits = size.bit_length(), len(values).bit_length()
    if height.bit_length() + column_bits + value_bits > 63:
        halves = [(0, height // 2), (height // 2, height)]
        both = [_added(size, tuple(part.between(*half) for part in parts)) for half in halves]
        return stack(*both)
    rows = np.arange(height) << column_bits
    keys = np.concatenate([np.repeat(rows, part.lengths) | part.columns for part in parts])
    keys <<= value_bits
    keys |= np.arange(len(keys))
    keys.sort()
    cells, sums = add_up(keys, values, value_bits)
    columns = (cells & ((1 << column_bits) - 1)).astype(np.int32)
    return Rows(np.diff(np.searchsorted(cells, rows), append=len(cells)), columns, sums)

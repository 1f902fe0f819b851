"""Finds a CSV or TSV file's separator and header from its first rows."""

import csv
import io
import re
from collections import Counter
from itertools import islice, pairwise
from typing import Any, NamedTuple

from ptbvec.corpus.tables.columns import Selection, matches
from ptbvec.errors import CorpusError

_SEPARATORS = {"csv": ",;\t|", "tsv": "\t,;|"}
_EXCEL_HINT = re.compile(r'"?sep=([\t !#-~])"?\n')
_SAMPLE_ROWS = 200
_HEADER_WITHIN = 20


class Dialect(NamedTuple):
    separator: str
    quoted: bool  # whether a cell in quotes may hold separators and line ends
    header: list[str]
    lines_before_data: int
    quotes_every_cell: bool = False


class _Row(NamedTuple):
    cells: list[str]
    last_line: int

    @property
    def first_line(self) -> int:
        return self.last_line - sum(cell.count("\n") for cell in self.cells)

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


def find_dialect(head: str, input_format: str, selection: Selection, name: str) -> Dialect | None:
    """None for a file with no rows."""
    hint = _EXCEL_HINT.match(head)
    separators = hint[1] if hint else _SEPARATORS[input_format]
    readings = {separator: _rows(head, separator, True)[bool(hint) :] for separator in separators}
    if not readings[separators[0]]:
        return None
    separator, header = _named_header(readings, selection) or _apparent_header(readings, name)
    if separator != "\t":
        return Dialect(separator, True, header.cells, header.last_line)
    # In TSV a quote is usually just a character, and an unpaired one would swallow the rows after it.
    plain, quoted = (
        all(len(row.cells) == len(header.cells) for row in rows[:-1] if row.last_line > header.last_line)
        for rows in (_rows(head, "\t", False), readings["\t"])
    )
    header_line = head.split("\n", header.last_line)[header.last_line - 1]
    return Dialect("\t", quoted and not plain, header.cells, header.last_line, header_line.startswith('"'))


def _rows(head: str, separator: str, quoted: bool) -> list[_Row]:
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(io.StringIO(head), delimiter=separator, quoting=quoting, skipinitialspace=True)
    rows = (_Row(cells, reader.line_num) for cells in reader)
    return list(islice((row for row in rows if row.filled), _SAMPLE_ROWS))


def _usual_width(rows: list[_Row]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows that have it."""
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return width, widths[width] / max(len(rows), 1)


def _named_header(readings: dict[str, list[_Row]], selection: Selection) -> tuple[str, _Row] | None:
    """The first row that names the text's column, with nothing above it but titles."""
    for number in range(_HEADER_WITHIN):
        for separator, rows in readings.items():
            is_named = number < len(rows) and matches(selection.wanted()[0], rows[number].cells)
            if is_named and not _is_data(rows, number, was_asked_for=bool(selection.column)):
                return separator, rows[number]
    return None


def _is_data(rows: list[_Row], number: int, was_asked_for: bool) -> bool:
    """Whether this row only happens to hold the column's name, below the real header."""
    row = rows[number]
    # pandas leaves the first cell of a header empty.
    as_full = [above for above in rows[:number] if above.filled + (not above.cells[0].strip()) >= max(row.filled, 2)]
    if was_asked_for:
        return any(len(above.cells) == len(row.cells) for above in as_full) and not _is_set_apart(rows, number)
    return bool(as_full) or (len(row.cells) == 1 and number > 1 and not _is_set_apart(rows, number))


def _is_set_apart(rows: list[_Row], number: int) -> bool:
    """An empty row comes before it, and none after it."""
    gaps = [below.first_line > above.last_line + 1 for above, below in pairwise(rows[number - 1 : number + 2])]
    return gaps == [True, False]


def _apparent_header(readings: dict[str, list[_Row]], name: str) -> tuple[str, _Row]:
    for separator, rows in readings.items():
        width, share = _usual_width(rows[:-1] if len(rows) > 3 else rows)  # the sample may end in mid-row
        full = [row for row in rows if len(row.cells) == width and row.filled > 1]
        if full and (share > 0.5 or full[0] is rows[0]) and len(rows[0].cells) in (1, 2, width):
            return separator, full[0]
    separator, rows = next(iter(readings.items()))
    if _is_set_apart(rows, 1):
        raise CorpusError(f"{name}: can't tell whether line 1 is a title or the header; give --column")
    return separator, rows[0]

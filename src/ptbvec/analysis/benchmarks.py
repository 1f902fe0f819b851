"""Reads benchmark files as people save them.

tiger,cat,7.35              a similarity set: two words and a score
: family                    an analogy set: optional sections, then four words a line
boy girl brother sister
"""

import csv
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ptbvec.errors import FileError

_SEPARATORS = ("\t", ";", ",", "|", " ")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_NO_SCORE = re.compile(r"[-+.,]?\d.*|nan|-?inf|n/?a|null|none|-|", re.IGNORECASE)
_ANALOGY_TITLE = re.compile(r"(word|w|term)[ _]?[1-4a-d]|[a-d][*'2]?|[ab][ _]?(star|prime)|answer|expected|target")
_MOST_TITLE_LINES = 5


class Pairs(NamedTuple):
    words: list[list[str]]
    scores: list[float]


class Analogies(NamedTuple):
    words: list[list[str]]
    sections: list[str]  # each question's; empty before the first heading


class _Row(NamedTuple):
    line: int
    section: str
    cells: list[str]


def parse_benchmark(text: str, name: str) -> Pairs | Analogies:
    rows = _without_numbering(_table(text, name))
    width = _usual_width(rows)[1]
    full = [row.cells for row in rows if len(row.cells) == width]
    numeric = [2 * sum(_is_number(cells[place]) for cells in full) >= len(full) for place in range(width)]
    if width == 4 and (rows[-1].section or not any(numeric[2:])):
        return _analogies(rows, name)
    if width == 4 and numeric[1] and numeric[3]:
        raise FileError(f"{name} could hold pairs or analogies; start analogies with a line such as ': all'")
    if not any(numeric[2:]):
        raise FileError(f"{name} is not a benchmark: each line needs two words and a score, or an analogy's four words")
    return _pairs(rows, name, width, numeric.index(True, 2))


def _table(text: str, name: str) -> list[_Row]:
    """The lines that hold data, cut at the separator that gives the most of them one width."""
    lines, section = [], ""
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(":") and (line[1:2].isspace() or len(re.split(r"[\s,;]+", line.strip(" \t,;"))) == 1):
            section = " ".join(line[1:].strip(" \t,;").split())
        elif not line.lstrip().startswith("#") and line.strip():
            lines.append((number, section, line))
    if not lines:
        raise FileError(f"{name} holds no pairs or analogies")
    tables = (
        [_Row(number, section, cells) for number, section, line in lines if (cells := _cells(line, separator))]
        for separator in _SEPARATORS
        if separator == " " or separator in text
    )
    return max(tables, key=lambda rows: _usual_width(rows)[0])


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    cells = line.split(separator)
    if '"' in line:
        with suppress(csv.Error):  # a lone quotation mark is a word
            cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True, strict=True))
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _usual_width(rows: list[_Row]) -> tuple[int, int]:
    """How many rows have it, and the width."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) >= 3)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _without_numbering(rows: list[_Row]) -> list[_Row]:
    """Drops a first column that is empty or counts the rows, as spreadsheets and pandas leave one."""
    width = _usual_width(rows)[1]
    firsts = [row.cells[0] for row in rows if len(row.cells) == width]
    counts = [[str(start + step) for step in range(len(firsts))] for start in (0, 1)]
    counted = len(firsts) > 2 and any(firsts == count or firsts[1:] == count[:-1] for count in counts)
    if width > 3 and (counted or not any(firsts)):
        return [row._replace(cells=row.cells[1:]) for row in rows]
    return rows


def _is_number(cell: str) -> bool:
    return len(cell) < 40 and _NUMBER.fullmatch(cell) is not None


def _body(rows: list[_Row], is_title: Callable[[_Row], bool]) -> list[_Row]:
    return rows[next((place for place, row in enumerate(rows[: _MOST_TITLE_LINES + 1]) if not is_title(row)), 0) :]


def _pairs(rows: list[_Row], name: str, width: int, place: int) -> Pairs:
    def is_title(row: _Row) -> bool:
        if len(row.cells) == width:
            return not _NO_SCORE.fullmatch(row.cells[place])
        return not (len(row.cells) > 2 and _is_number(row.cells[-1]))

    rows = _body(rows, is_title)
    for row in rows:
        # With a column of its own for each rater, rows may differ in width.
        fits = len(row.cells) == width or (width > 4 and len(row.cells) > place)
        if not (fits and all(row.cells[:2]) and _is_number(row.cells[place])):
            raise _bad_row(name, row, "two words and a score")
    return Pairs([row.cells[:2] for row in rows], [float(row.cells[place].replace(",", ".")) for row in rows])


def _analogies(rows: list[_Row], name: str) -> Analogies:
    def is_title(row: _Row) -> bool:
        if row.section or len(row.cells) != 4:
            return not row.section and len(row.cells) != 3
        return row.cells == list("0123") or all(_ANALOGY_TITLE.fullmatch(cell.lower()) for cell in row.cells)

    rows = _body(rows, is_title)
    for row in rows:
        if len(row.cells) != 4 or not all(row.cells):
            raise _bad_row(name, row, "four words")
    return Analogies([row.cells for row in rows], [row.section for row in rows])


def _bad_row(name: str, row: _Row, wanted: str) -> FileError:
    found = " | ".join(row.cells)[:80]
    return FileError(f"{name}, line {row.line}: {found!r} is not {wanted}; mend the line, or start it with #")

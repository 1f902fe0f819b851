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
from itertools import takewhile
from typing import NamedTuple

from ptbvec.errors import FileError

_SEPARATORS = ("\t", ";", ",", "|", " ")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?", re.ASCII | re.IGNORECASE)
# What a header may call the score, as opposed to a score that is missing or mistyped.
_SCORE_TITLE = re.compile(r"(?!(nan|inf|infinity|n/?a|null|none|.*\d[.,]\d+)$)[^\W\d_].*", re.IGNORECASE)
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


def _split_titles(rows: list[_Row], is_title: Callable[[_Row], bool]) -> tuple[list[_Row], list[_Row]]:
    titles = list(takewhile(is_title, rows[:_MOST_TITLE_LINES]))
    return titles, rows[len(titles) :]


def _pairs(rows: list[_Row], name: str, width: int, place: int) -> Pairs:
    titles, rows = _split_titles(rows, lambda row: len(row.cells) != width and not _ends_in_score(row))
    if rows and len(rows[0].cells) == width and _SCORE_TITLE.fullmatch(rows[0].cells[place]):
        rows = rows[1:]
    elif titles and len(titles[-1].cells) == 2:  # as likely a pair that lacks its score as a title
        rows = [titles[-1], *rows]
    for row in rows:
        # With a column of its own for each rater, rows may differ in width.
        fits = len(row.cells) == width or (width > 4 and len(row.cells) > place)
        if not (fits and all(row.cells[:2]) and _is_number(row.cells[place])):
            raise _bad_row(name, row, "two words and a score")
    return Pairs([row.cells[:2] for row in rows], [float(row.cells[place].replace(",", ".")) for row in rows])


def _ends_in_score(row: _Row) -> bool:
    return len(row.cells) > 2 and _is_number(row.cells[-1])


def _analogies(rows: list[_Row], name: str) -> Analogies:
    _, rows = _split_titles(rows, lambda row: not row.section and len(row.cells) not in (3, 4))
    header = [cell.lower() for cell in rows[0].cells]
    if not rows[0].section and (header == list("0123") or all(map(_ANALOGY_TITLE.fullmatch, header))):
        if header[:3] != sorted(header[:3]):
            raise FileError(f"{name} has the columns {', '.join(header)}; order them as in 'A is to B as C is to D'")
        rows = rows[1:]
    if not rows:
        raise FileError(f"{name} holds only a header")
    for row in rows:
        if len(row.cells) != 4 or not all(row.cells):
            raise _bad_row(name, row, "four words")
    return Analogies([row.cells for row in rows], [row.section for row in rows])


def _bad_row(name: str, row: _Row, wanted: str) -> FileError:
    found = " | ".join(row.cells)[:80]
    return FileError(f"{name}, line {row.line}: {found!r} is not {wanted}; mend the line, or start it with #")

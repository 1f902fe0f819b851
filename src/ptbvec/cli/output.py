"""Results to standard output as a table, TSV or JSON; everything else to standard error."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple
lazy import json
lazy from unicodedata import category, east_asian_width

import click

_BAR_WIDTH = 10
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}

format_option = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "tsv", "json"]),
    callback=lambda context, parameter, value: value or ("table" if sys.stdout.isatty() else "tsv"),
    help="By default a table on a terminal, and otherwise TSV with no header.",
)


class Column(NamedTuple):
    name: str
    spec: str = ""  # as for format(); a column that has one holds numbers
    table_spec: str = ""  # where the table needs fewer digits
    bar: bool = False  # the table draws values from 0 to 1
    heads_group: bool = False  # the table shows a value only where it changes


COSINE = Column("cosine", ".6f", bar=True)


def say(message: str) -> None:
    """One line on standard error."""
    sys.stderr.write(f"ptbvec: {printable(message)}\n")
    sys.stderr.flush()


def printable(text: str) -> str:
    """A corpus can hold escape sequences, and a terminal would obey them."""
    return text if text.isprintable() else text.translate(_CONTROLS)


class Printer:
    """Takes rows a batch at a time. A cell is text, a number, None, or a list of text."""

    def __init__(self, style: str, columns: Sequence[Column]) -> None:
        self._columns = columns
        self._lines: Callable[[Sequence[Sequence[Any]]], Iterable[str]] = getattr(self, f"_{style}")
        self._widths: list[int] | None = None

    def print(self, rows: Iterable[Sequence[Any]]) -> None:
        self.print_columns(list(zip(*rows, strict=True)))

    def print_columns(self, columns: Sequence[Sequence[Any]]) -> None:
        if columns and len(columns[0]):
            sys.stdout.write("\n".join(self._lines(columns)) + "\n")
            sys.stdout.flush()

    def _tsv(self, columns: Sequence[Sequence[Any]]) -> Iterable[str]:
        texts = (_texts(cells, column.spec) for cells, column in zip(columns, self._columns, strict=True))
        return map("\t".join, zip(*texts, strict=True))

    def _json(self, columns: Sequence[Sequence[Any]]) -> Iterable[str]:
        encode = json.JSONEncoder(ensure_ascii=False).encode
        names = [column.name for column in self._columns]
        return (encode(dict(zip(names, row, strict=True))) for row in zip(*columns, strict=True))

    def _table(self, columns: Sequence[Sequence[Any]]) -> Iterable[str]:
        is_first = self._widths is None
        self._widths = self._widths or [0] * len(columns)
        laid_out = []
        for place, (cells, column) in enumerate(zip(columns, self._columns, strict=True)):
            texts = list(map(printable, _texts(cells, column.table_spec or column.spec)))
            if column.heads_group:
                texts = [text if text != above else "" for text, above in zip(texts, [None, *texts], strict=False)]
            texts = [printable(column.name), *texts]
            width = self._widths[place] = max(self._widths[place], *map(_width, texts))
            gaps = (" " * (width - _width(text)) for text in texts)
            laid_out.append([gap + text if column.spec else text + gap for text, gap in zip(texts, gaps, strict=True)])
            if column.bar:
                laid_out.append([" " * _BAR_WIDTH, *(_painted(_bar(cell), fg="cyan") for cell in cells)])
        header, *lines = ("  ".join(cells).rstrip() for cells in zip(*laid_out, strict=True))
        return [_painted(header, bold=True), *lines] if is_first else lines


def _texts(cells: Sequence[Any], spec: str) -> Sequence[str]:
    kinds = set(map(type, cells))
    if kinds == {str}:
        return cells
    if kinds == {float}:
        return list(map(f"{{:{spec}}}".format, cells))
    return [_text(cell, spec) for cell in cells]


def _text(cell: Any, spec: str) -> str:
    if isinstance(cell, list | tuple):
        return ", ".join(map(str, cell))
    return "" if cell is None else cell if isinstance(cell, str) else format(cell, spec)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text if category(letter) not in ("Mn", "Me", "Cf"))


def _bar(share: float | None) -> str:
    whole, eighths = divmod(round(min(max(share or 0, 0), 1) * _BAR_WIDTH * 8), 8)
    return ("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()).ljust(_BAR_WIDTH)


def _painted(text: str, **style: Any) -> str:
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return click.style(text, **style) if wanted else text

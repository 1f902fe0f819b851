"""CSV and TSV to columns of strings, exactly as they were typed."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ptbvec.corpus import batches
from ptbvec.corpus.decoding import count_lines, decoded, peek, whole_lines
from ptbvec.corpus.tables.columns import Selection
from ptbvec.corpus.tables.dialect import Dialect, find_dialect
from ptbvec.errors import CorpusError

_HEAD_BYTES = 100_000  # under the csv module's limit on a cell
_LONGEST_RECORD = 256 << 20
_LAST_ROW = "\0"  # no text holds one


def read_delimited(
    blocks: Iterator[bytes], name: str, input_format: str, selection: Selection
) -> Iterator[tuple[str, list[Any]]]:
    head, rest = peek(blocks, _HEAD_BYTES)
    dialect = find_dialect(head[:_HEAD_BYTES].decode(errors="replace"), input_format, selection, name)
    if dialect is None:
        return
    body = b"".join(head.split(b"\n", dialect.lines_before_data)[dialect.lines_before_data :])
    decoded(head[: len(head) - len(body)], name)
    positions = selection.positions(dialect.header, name)
    line, unparsed, needed = dialect.lines_before_data + 1, [], 0
    for piece in chain(whole_lines(chain([body], rest), batches.BATCH_BYTES), [b""]):
        unparsed.append(piece)
        if piece and sum(map(len, unparsed)) < needed:
            continue
        text = b"".join(unparsed)
        # A piece may end inside a quoted cell; then the record that it began waits for the next.
        for cut in _likely_record_ends(text) if piece else [len(text)]:
            if (columns := _parsed(text[:cut], dialect, positions, name, line)) is not None:
                yield dialect.header[positions[0]].strip(), columns
                line, unparsed, needed = line + count_lines(text[:cut]), [text[cut:]], 0
                break
        else:
            needed = 2 * len(text)
            if not piece or len(text) > _LONGEST_RECORD:
                raise _open_quote(name, line + count_lines(text[: text.rfind(b'"')]))


def _likely_record_ends(text: bytes) -> Iterator[int]:
    yield len(text)
    cut, quotes = len(text), 0
    while cut and quotes % 2 == 0:
        start = text.rfind(b"\n", 0, max(text.rfind(b'"', 0, cut), 0)) + 1
        cut, quotes = start, quotes + text.count(b'"', start, cut)
    if cut:
        yield cut


def _parsed(text: bytes, dialect: Dialect, positions: list[int], name: str, line: int) -> list[Any] | None:
    """The wanted columns, or None if the text ends inside a quoted cell."""
    width, misfits = len(dialect.header), []

    def note_misfit(row: Any) -> str:
        if row.text.strip(f' \t"{dialect.separator}'):
            misfits.append(row)
        return "skip"

    if not text.isascii():
        decoded(text, name, line)
    names = [str(position) for position in range(width)]
    wanted = [names[position] for position in dict.fromkeys(positions)]
    # Arrow lets an open quote run to the end without a word. It shows by swallowing this last row.
    content = b"".join([text, b"\n", dialect.separator.join([_LAST_ROW] * width).encode(), b"\n"])
    table = csv.read_csv(
        pa.BufferReader(content),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
        csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char='"' if dialect.quoted else False,
            newlines_in_values=True,
            invalid_row_handler=note_misfit,
        ),
        csv.ConvertOptions(include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string()), check_utf8=False),
    )
    if not len(table) or table[0][-1].as_py() != _LAST_ROW:
        return None
    if dialect.quoted and len(table) <= count_lines(text):
        _check_quotes(text, dialect.separator, name, line)
    for row in misfits:
        line += count_lines(text[: (b"\n" + text + b"\n").find(f"\n{row.text}\n".encode())])
        found = "1 cell" if row.actual_columns == 1 else f"{row.actual_columns} cells"
        raise CorpusError(
            f"{name}, line {line}: {found} where the header has {width}; "
            f"every row needs them all, and a cell that holds {dialect.separator!r} needs quotes"
        )
    columns = [table[names[position]].combine_chunks()[:-1] for position in positions]
    return columns if dialect.quoted else [_unquoted(cells, dialect.quotes_every_cell) for cells in columns]


def _check_quotes(text: bytes, separator: str, name: str, line: int) -> None:
    """A quote that was left open swallows rows until a later one happens to close it, in mid-cell."""
    parting = re.escape(separator) + r"\n"
    cells = f'(?:(?:"(?:[^"]|"")*" *|"[^"\\n]*"[^"{parting}][^{parting}]*|[^"{parting}][^{parting}]*)?[{parting}])*'
    text += b"\n"
    if not pc.match_substring_regex(pa.scalar(text), f"^{cells}$").as_py():
        sound = pc.extract_regex(pa.scalar(text), f"^(?P<sound>{cells})")["sound"].as_py()
        raise _open_quote(name, line + count_lines(sound))


def _open_quote(name: str, line: int) -> CorpusError:
    return CorpusError(f'{name}, line {line}: a quoted cell is never closed; write a quote in a cell as ""')


def _unquoted(cells: Any, quotes_every_cell: bool) -> Any:
    """Spreadsheets put a TSV cell in quotes if it holds a quote or a comma."""
    if not pc.any(pc.starts_with(cells, '"')).as_py():
        return cells
    inside = '(?:[^"]|"")*'
    pattern = f'^"{inside}"$' if quotes_every_cell else f'^"{inside}(?:""|,){inside}"$'
    bare = pc.replace_substring(pc.utf8_slice_codeunits(cells, 1, -1), '""', '"')
    return pc.if_else(pc.match_substring_regex(cells, pattern), bare, cells)

"""Chooses a table's rows, groups them, and makes each record or group a document."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ptbvec.corpus import batches
from ptbvec.corpus.batches import Batch, Style
from ptbvec.corpus.boilerplate import stripped
from ptbvec.corpus.tables.columns import Selection, holds_lists
from ptbvec.corpus.tokenizers import one_each
from ptbvec.errors import CorpusError
from ptbvec.options import Settings
from ptbvec.rows import offsets_of, ranges_by_cost

_SAMPLE_TOKENS = 1000
_MOST_SPACES_IN_A_NAME = 7


class _Records(NamedTuple):
    column: str
    cells: Any  # strings, or lists of tokens
    numbers: np.ndarray
    keys: Any


def record_batches(
    pieces: Iterable[tuple[str, list[Any]]], name: str, input_format: str, settings: Settings
) -> Iterator[Batch]:
    """`pieces` are runs of rows: the text column's name, and the columns that the selection wants."""
    selection = Selection.of(settings)
    chosen = _chosen(pieces, selection, name, settings)
    for records in _grouped(list(chosen), name) if selection.group_by else chosen:
        is_tokens = holds_lists(records.cells)
        style = Style.settled(input_format, settings | ({"tokenizer": "none"} if is_tokens else {}), records.column)
        if is_tokens:
            if settings["tokenizer"] != "none" and _are_sentences(records.cells.flatten()):
                raise CorpusError(
                    f"{name}: a list is read as tokens, but those in {records.column!r} hold sentences; "
                    "join each list into one text, or give --tokenizer none if they are tokens"
                )
            sizes = pc.list_value_length(records.cells).to_numpy() * batches.BYTES_A_TOKEN
        else:
            sizes = pc.binary_length(records.cells).to_numpy()
        for start, stop in ranges_by_cost(sizes + 1, 2 * batches.BATCH_BYTES):
            yield Batch(style, *_content(records.cells[start:stop]), [name], records.numbers[start:stop])


def _are_sentences(tokens: Any) -> bool:
    return (pc.mean(pc.count_substring(tokens[:_SAMPLE_TOKENS], " ")).as_py() or 0) > _MOST_SPACES_IN_A_NAME


def _chosen(
    pieces: Iterable[tuple[str, list[Any]]], selection: Selection, name: str, settings: Settings
) -> Iterator[_Records]:
    seen = 0
    for column, (cells, *others) in pieces:
        if any(map(holds_lists, others)):
            raise CorpusError(f"{name}: --where and --group-by can't use a column of lists")
        wanted = cells.is_valid()
        for condition, tested in zip(selection.conditions, others, strict=False):
            wanted = pc.and_(wanted, condition.passed(tested, name))
        numbers = seen + 1 + np.flatnonzero(wanted.to_numpy(zero_copy_only=False))
        seen += len(cells)
        cells = cells if len(numbers) == len(cells) else cells.filter(wanted)
        if not holds_lists(cells):
            if settings["strip"]:
                texts = (b"".join(stripped([cell.encode()], settings["strip"])) for cell in cells.to_pylist())
                cells = pa.array(texts, pa.string())
            if settings["tokenizer"] == "none":
                cells = one_each(pc.ascii_trim_whitespace(cells))
        if len(cells):
            yield _Records(column, cells, numbers, others[-1].filter(wanted) if selection.group_by else None)


def _grouped(pieces: list[_Records], name: str) -> Iterator[_Records]:
    """A group's rows may lie anywhere in the file, so its two columns are held in memory."""
    if not pieces:
        return
    if len({piece.cells.type for piece in pieces}) > 1:
        raise CorpusError(f"{name}: --group-by needs {pieces[0].column!r} to be all text or all lists")
    is_lists = holds_lists(pieces[0].cells)
    wide = pa.large_list(pa.large_string()) if is_lists else pa.large_string()
    cells = pa.concat_arrays([piece.cells.cast(wide) for piece in pieces])
    keys = pa.concat_arrays([piece.keys.cast(pa.large_string()) for piece in pieces])
    keys = pc.ascii_trim_whitespace(keys.fill_null(""))
    # A row with no key belongs with no other.
    has_key = pc.binary_length(keys).to_numpy() > 0
    groups = pc.dictionary_encode(keys).indices.to_numpy()
    first_rows = np.where(has_key, np.unique(groups, return_index=True)[1][groups], np.arange(len(groups)))
    order = np.argsort(first_rows, kind="stable")
    leaders, sizes = np.unique(first_rows, return_counts=True)
    cells, bounds = cells.take(order), offsets_of(sizes)
    if is_lists:
        joined = pa.LargeListArray.from_arrays(cells.offsets.take(bounds), cells.values)
    else:
        joined = pc.binary_join(pa.LargeListArray.from_arrays(bounds, cells), pa.scalar(" ", wide))
    yield _Records(pieces[0].column, joined, np.concatenate([piece.numbers for piece in pieces])[leaders], None)


def _content(cells: Any) -> tuple[Any, np.ndarray]:
    if holds_lists(cells):
        # The copy keeps a slice from dragging its whole column into a temporary file.
        return pa.concat_arrays([cells]).cast(pa.list_(pa.string())), np.arange(1, len(cells) + 1)
    cells = cells.cast(pa.large_string())
    everything = pa.LargeListArray.from_arrays([0, len(cells)], cells)
    text = b"".join([pc.binary_join(everything, pa.scalar("\n", cells.type))[0].as_buffer(), b"\n"])
    if b"\r" in text:
        return _content(pc.replace_substring_regex(cells, r"\r\n?", "\n"))
    return text, np.cumsum(pc.binary_length(cells).to_numpy() + 1)

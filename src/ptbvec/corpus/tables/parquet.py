"""Parquet to columns of strings, or of lists of tokens."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from ptbvec.corpus import batches
from ptbvec.corpus.sources import Source
from ptbvec.corpus.tables.columns import Selection, holds_lists
from ptbvec.errors import CorpusError
from ptbvec.files import temporary_file
from ptbvec.options import PathName

_ROWS_AT_ONCE = range(16, 1 << 18)


def read_parquet(source: Source, selection: Selection, temp_dir: PathName | None) -> Iterator[tuple[str, list[Any]]]:
    if source.path and source.path.lower().endswith(".parquet"):
        yield from _columns(source.path, source.name, selection)
        return
    with temporary_file(temp_dir) as copy:  # the index is at the end of the file
        copy.writelines(source.blocks)
        yield from _columns(copy, source.name, selection)


def _columns(file: Any, name: str, selection: Selection) -> Iterator[tuple[str, list[Any]]]:
    try:
        table = parquet.ParquetFile(pa.OSFile(file) if isinstance(file, str) else file, buffer_size=1 << 20)
        header = [title for title in table.schema_arrow.names if not title.startswith("__index_level_")]
        keys = [header[position] for position in selection.positions(header, name)]
        for rows in table.iter_batches(_batch_rows(table.metadata), columns=keys, use_threads=False):
            yield keys[0], [_as_strings(rows[key], key, name) for key in keys]
    except (pa.ArrowException, OSError) as error:
        raise CorpusError(f"{name} is not a whole Parquet file ({str(error).splitlines()[0]})") from None


def _batch_rows(metadata: Any) -> int:
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    # Sizes are those of the encoded pages, and a dictionary can hide much repeated text.
    rows = batches.BATCH_BYTES * metadata.num_rows // max(size, 64 * metadata.num_rows, 1)
    return min(max(rows, _ROWS_AT_ONCE.start), _ROWS_AT_ONCE.stop)


def _as_strings(cells: Any, key: str, name: str) -> Any:
    try:
        return cells.cast(pa.list_(pa.string()) if holds_lists(cells) else pa.string())
    except pa.ArrowException:
        raise CorpusError(f"{name}: column {key!r} holds {cells.type}, not text or lists of tokens") from None

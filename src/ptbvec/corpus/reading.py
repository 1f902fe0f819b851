"""A corpus as the user gave it to batches, by the reader that each file needs."""

import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from ptbvec.corpus import batches
from ptbvec.corpus.batches import Batch, ShortDocument, Style, packed
from ptbvec.corpus.decoding import utf8_blocks
from ptbvec.corpus.sources import Globs, Source, list_files, open_sources, plain_name
from ptbvec.corpus.text import text_batches
from ptbvec.errors import CorpusError, OptionError
from ptbvec.options import PathName, Settings, flag
lazy from ptbvec.corpus.tables.columns import Selection
lazy from ptbvec.corpus.tables.delimited import read_delimited
lazy from ptbvec.corpus.tables.json_lines import array_as_lines, read_json_lines
lazy from ptbvec.corpus.tables.parquet import read_parquet
lazy from ptbvec.corpus.tables.records import record_batches

type Corpus = PathName | Iterable[PathName] | Iterable[Sequence[str]]
_BY_EXTENSION = {"pos": "tagged", "prd": "parsed", "mrg": "parsed", "json": "jsonl", "ndjson": "jsonl", "tab": "tsv"}
_TABLES = ("jsonl", "csv", "tsv", "parquet")
_FOR_TABLES = ("column", "group_by", "where")


class Files(list[str]):
    """Paths in reading order, with no folders among them."""


def files_or_lists(corpus: Corpus, include: Globs) -> Files | Iterator[Any]:
    if isinstance(corpus, Files):
        return corpus
    items: Iterator[Any] = iter([corpus] if isinstance(corpus, str | os.PathLike) else corpus)
    first = next(items, ())
    if isinstance(first, str | os.PathLike):
        return Files(list_files([first, *items], include))
    return chain([first], items)


def read_batches(corpus: Files | Iterator[Any], settings: Settings, temp_dir: PathName | None) -> Iterator[Batch]:
    if not isinstance(corpus, Files):
        for option in filter(settings.get, _FOR_TABLES):
            raise OptionError(f"{flag(option)} needs a table, and this corpus is lists of tokens")
        return _token_list_batches(corpus)
    sources = (source for path in corpus for source in open_sources(path, settings["include"], temp_dir))
    return packed(item for source in sources for item in _read_source(source, settings, temp_dir))


def format_of(name: str, settings: Settings) -> str | None:
    """None where only the first line can tell `ptb` from `text`."""
    plain = plain_name(name)
    extension = plain.rpartition(".")[2] if "." in plain else ""
    by_name = "ptb" if fnmatchcase(plain, "ptb.*.txt") else _BY_EXTENSION.get(extension)
    input_format = settings["input_format"] or (extension if extension in _TABLES else by_name)
    for option in () if input_format in _TABLES else _FOR_TABLES:
        if settings[option]:
            raise OptionError(
                f"{flag(option)} needs a table, and {name} is read as text; "
                "give its --input-format, or leave it out with --include"
            )
    return input_format


def _read_source(source: Source, settings: Settings, temp_dir: PathName | None) -> Iterator[Batch | ShortDocument]:
    input_format = format_of(source.name, settings)
    blocks = utf8_blocks(source.blocks, source.name, settings["encoding"], settings["encoding_errors"])
    if input_format not in _TABLES:
        return text_batches(blocks, source.name, input_format, settings)
    selection = Selection.of(settings)
    if input_format == "parquet":
        pieces = read_parquet(source, selection, temp_dir)
    elif input_format == "jsonl":
        if plain_name(source.name).endswith(".json"):
            blocks = array_as_lines(blocks, source.name)
        pieces = read_json_lines(blocks, source.name, selection)
    else:
        pieces = read_delimited(blocks, source.name, input_format, selection)
    return record_batches(pieces, source.name, input_format, settings)


def _token_list_batches(lists: Iterator[Any]) -> Iterator[Batch]:
    done = 0
    while True:
        tokens: list[str] = []
        offsets = [0]
        for sequence in lists:
            if isinstance(sequence, str | bytes) or not isinstance(sequence, Iterable):
                raise CorpusError(f"item {done + len(offsets)} of the corpus is not a list of tokens; split it first")
            tokens.extend(sequence)
            offsets.append(len(tokens))
            if len(tokens) + len(offsets) > batches.BATCH_BYTES // batches.BYTES_A_TOKEN:
                break
        if len(offsets) == 1:
            return
        try:
            content = pa.ListArray.from_arrays(offsets, pa.array(tokens, pa.string()))
        except (pa.ArrowException, UnicodeError) as error:
            raise CorpusError(f"each token must be a string: {error}") from None
        ends = np.arange(1, len(offsets))
        yield Batch(Style("text", "none", "document"), content, ends, ["the token lists"], done + ends)
        done += len(ends)

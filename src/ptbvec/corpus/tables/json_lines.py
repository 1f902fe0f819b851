"""JSON Lines to columns of strings, or of lists of tokens."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa
import pyarrow.json

from ptbvec.corpus import batches
from ptbvec.corpus.decoding import count_lines, decoded, peek, whole_lines
from ptbvec.corpus.tables.columns import USUAL_COLUMN, Selection
from ptbvec.errors import CorpusError

_SAMPLE_BYTES = 1 << 16
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # what is left of an emoji in text cut to a length
_LIST_ON_EACH_LINE = re.compile(rb"\s*\[.*\][ \t]*\n\s*\[")
_TOKENS = pa.list_(pa.string())
_AS_TYPED = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def read_json_lines(blocks: Iterator[bytes], name: str, selection: Selection) -> Iterator[tuple[str, list[Any]]]:
    line, keys, text_type = 1, None, pa.string()
    for text in whole_lines(blocks, batches.BATCH_BYTES):
        if keys is None and (sample := _records(text[: text.find(b"\n", _SAMPLE_BYTES) + 1 or None], name, line)):
            header = list(dict.fromkeys(*record for record in sample))
            keys = [header[position] for position in selection.positions(header, name)]
            text_type = _TOKENS if any(isinstance(record.get(keys[0]), list) for record in sample) else text_type
        if keys:
            quickly = _all_strings(text, keys, text_type)
            for columns in [quickly] if quickly else _any_values(_records(text, name, line), keys, name):
                yield keys[0], columns
        line += count_lines(text)


def array_as_lines(blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """A .json file that is one array becomes its items, a line each. Any other file passes as it is."""
    head, rest = peek(blocks, _SAMPLE_BYTES)
    if not head.lstrip().startswith(b"[") or _LIST_ON_EACH_LINE.match(head):
        yield from chain([head], rest)
        return
    text = decoded(b"".join([head, *rest]), name)
    try:
        items = _AS_TYPED.decode(text)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") != "Extra data":
            raise _not_json(name, getattr(error, "lineno", 1), error) from None
        yield text.encode()
        return
    is_tokens = all(isinstance(item, str) and " " not in item for item in items)
    for item in [items] if is_tokens else items:
        yield json.dumps(item).encode() + b"\n"


def _not_json(name: str, line: int, error: Exception) -> CorpusError:
    cause = getattr(error, "msg", "too deep")
    return CorpusError(f"{name}, line {line}: not JSON ({cause}); put one record on each line")


def _all_strings(text: bytes, keys: list[str], text_type: Any) -> list[Any] | None:
    """The common case, at Arrow's speed. None for all that Arrow refuses: numbers, long records, mistakes."""
    if not text.startswith(b"{"):  # an opening `null` crashes some versions of Arrow
        return None
    schema = pa.schema((dict.fromkeys(keys, pa.string()) | {keys[0]: text_type}).items())
    try:
        table = pyarrow.json.read_json(
            pa.BufferReader(text),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(text) + 1),
            pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
        )
        table.validate(full=True)
    except pa.ArrowException:
        return None
    return [table[key].combine_chunks() for key in keys]


def _records(text: bytes, name: str, first_line: int) -> list[dict[str, Any]]:
    records = []
    for number, line in enumerate(decoded(text, name, first_line).split("\n"), first_line):
        if line := line.strip().removeprefix("\ufeff"):
            try:
                record = _AS_TYPED.decode(line)
            except (ValueError, RecursionError) as error:
                raise _not_json(name, number, error) from None
            if isinstance(record, list) and record and isinstance(record[0], dict):
                raise CorpusError(f"{name}, line {number}: a JSON array of records; put one record on each line")
            records.append(record if isinstance(record, dict) else {USUAL_COLUMN: record})
    return records


def _any_values(records: list[dict[str, Any]], keys: list[str], name: str) -> Iterator[list[Any]]:
    """Columns for each run of records whose text is of one kind, a list or not."""
    texts = (record.get(keys[0]) for record in records)
    # A null is of either kind, and stays in the run before it.
    kinds = accumulate(texts, lambda kind, text: kind if text is None else isinstance(text, list), initial=False)
    for is_list, run in groupby(zip(islice(kinds, 1, None), records, strict=True), itemgetter(0)):
        cells = list(zip(*([record.get(key) for key in keys] for _, record in run), strict=True))
        columns = []
        for key, values in zip(keys, cells, strict=True):
            try:
                columns.append(_as_array(values, _TOKENS if is_list and key == keys[0] else pa.string()))
            except pa.ArrowException, UnicodeError:
                wanted = "neither text nor a list of tokens" if key == keys[0] else "not text or a number"
                raise CorpusError(f"{name}: a value of {key!r} is {wanted}; choose another column") from None
        yield columns


def _as_array(values: Sequence[Any], kind: Any) -> Any:
    """Few values need mending, and a call for each would double the time."""
    try:
        return pa.array(values, kind)
    except pa.ArrowException, UnicodeError:
        return pa.array([list(map(_as_text, v)) if isinstance(v, list) else _as_text(v) for v in values], kind)


def _as_text(value: Any) -> Any:
    if isinstance(value, str):
        return _HALF_CHARACTER.sub("\ufffd", value)
    return json.dumps(value) if isinstance(value, bool) else value

"""Cuts the body of a vector file into words and numbers: text by Arrow, binary by its fixed width."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ptbvec.corpus.decoding import decoded, undecodable
from ptbvec.errors import FileError

NUMBER = re.compile(rb"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_LONGEST_WORD = 1 << 16
_BINARY_WORD = re.compile(rb"[\r\n]{0,2}([^ \t\r\n\0]{1,%d}) " % _LONGEST_WORD)


class Records(NamedTuple):
    words: list[str]
    numbers: bytes | memoryview  # float32, row after row


def text_records(text: bytes, dim: int, name: str, first_line: int) -> Records:
    """Whole lines, each a word and `dim` numbers. The word may hold spaces, as a few of GloVe's do."""
    decoded(text, name, first_line)  # Arrow is not asked to check the UTF-8
    lines = pc.split_pattern(pa.array([text], pa.binary()).view(pa.string()), "\n").flatten()
    lines = pc.ascii_trim_whitespace(lines)
    filled = np.flatnonzero(pc.binary_length(lines).to_numpy())
    fields = pc.ascii_split_whitespace(lines)
    offsets = fields.offsets.to_numpy()
    starts, widths = offsets[filled], np.diff(offsets)[filled]
    words = fields.values.take(starts).to_pylist()
    for row in np.flatnonzero(widths != dim + 1).tolist():
        line = lines[filled[row]].as_py().encode()
        words[row] = _spaced_word(line, dim, f"{name}, line {first_line + filled[row]}")
    places = ((starts + widths - dim)[:, None] + np.arange(dim if words else 0, dtype=np.int32)).ravel()
    numbers = fields.values.take(places)
    try:
        return Records(words, numbers.cast(pa.float32()).to_numpy().data)
    except pa.ArrowInvalid:
        texts = numbers.cast(pa.binary()).to_pylist()
        place = next((place for place, text in enumerate(texts) if not NUMBER.fullmatch(text)), 0)
        raise FileError(
            f"{name}, line {first_line + filled[place // dim]}: {texts[place].decode()[:40]!r} is not a number "
            f"such as -0.25; each line needs a word and {dim:,} of them"
        ) from None


def _spaced_word(line: bytes, dim: int, place: str) -> str:
    word, *numbers = line.rsplit(None, dim)
    if len(numbers) < dim:
        raise FileError(f"{place} has {len(numbers):,} numbers, not {dim:,}; if it is cut short, get a whole copy")
    # `route 66` can't be told from a line with a number too many, unless a tab ends the word.
    if NUMBER.fullmatch(word.split()[-1]) and word != line.partition(b"\t")[0]:
        raise FileError(
            f"{place} has more than the first line's {dim:,} numbers; if its word holds a space, put _ there"
        )
    return word.replace(b"\t", b" ").decode()


def binary_records(blocks: Iterable[bytes], dim: int, name: str, encoding: str, errors: str) -> Iterator[Records]:
    """Each record is a word, a space and `dim` little-endian floats, with or without a line feed after it."""
    size, unread, done = 4 * dim, b"", 0
    for block in blocks:
        unread, position, words, vectors = unread + block, 0, [], []
        while (match := _BINARY_WORD.match(unread, position)) and (end := match.end() + size) <= len(unread):
            try:
                words.append(match[1].decode(encoding, errors))
            except UnicodeError:
                raise undecodable(f"{name}, word {done + len(words) + 1:,}", encoding) from None
            vectors.append(unread[end - size : end])
            position = end
        unread, done = unread[position:], done + len(words)
        yield Records(words, np.frombuffer(b"".join(vectors), "<f4").astype(np.float32, copy=False).data)
        if len(unread) > _LONGEST_WORD + size + 3:
            break
    if unread.strip():
        raise FileError(
            f"{name} is cut short or damaged at word {done + 1:,}, or its vectors are not {dim:,} 32-bit floats; "
            "get a whole copy"
        )

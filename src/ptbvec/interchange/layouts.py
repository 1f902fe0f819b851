"""Tells a vector file's format from its first lines, and reads it accordingly.

word2vec, fastText's .vec    a line `WORDS DIM`, then a word and its numbers on each line
word2vec-binary              the same first line, then each word with its numbers as bytes
GloVe                        no first line
"""

import codecs
import re
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import NamedTuple

from ptbvec.corpus.decoding import count_lines, peek, utf8_blocks, whole_lines
from ptbvec.errors import FileError
from ptbvec.execution.executor import Executor
from ptbvec.interchange.records import NUMBER, Records, binary_records, text_records

_BLOCK_BYTES = 1 << 20
_LONGEST_LINE = 1 << 24
_LARGEST_DIM = 1 << 20
_SAMPLE_BYTES = 4096
_FEWEST_NUMBERED_COLUMNS = 8  # a shorter run could be a vector
_SIZES = re.compile(rb"\s*(\d{1,20})[ \t]+(\d{1,20})[ \t\r]*(\n|\Z)")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")
_OTHER_FILES = {
    b"\xba\x16\x4f\x2f": "a fastText model; import the .vec file that goes with it",
    b"\x80": "a pickle; if gensim saved it, load it there and call save_word2vec_format",
    b"PAR1\x15": "a Parquet file; read it in Python, and give its words and numbers to ptbvec.from_arrays",
    b"PK\3\4": "an archive; if ptbvec wrote it, give it to -v as it is",
}


class Contents(NamedTuple):
    format: str
    promised: int | None  # how many words the first line says there are
    dim: int
    records: Iterator[Records]


def read_contents(
    blocks: Iterator[bytes], name: str, wanted: str | None, encoding: str, errors: str, executor: Executor
) -> Contents:
    """`wanted` is the format that the user named. A file that is plainly of another is refused."""
    opening, blocks = peek(blocks, _BLOCK_BYTES)
    for magic, description in _OTHER_FILES.items():
        if opening.startswith(magic):
            raise FileError(f"{name} is {description}")
    if sizes := _SIZES.match(opening):
        body, dim = opening[sizes.end() :], _checked_dim(int(sizes[2]), name)
        if dim == 1 and wanted is None:
            raise FileError(f"{name}'s first lines fit more than one format; give --from")
        if wanted == "word2vec-binary" if dim == 1 else _is_binary(body, wanted):
            _check_format(name, "word2vec-binary", wanted)
            records = binary_records(chain([body], blocks), dim, name, encoding, errors)
            return Contents("word2vec-binary", int(sizes[1]), dim, records)
    plain = _checked_text(chain([opening], blocks), name, encoding)
    return _read_text(whole_lines(utf8_blocks(plain, name, encoding, errors), _BLOCK_BYTES), name, wanted, executor)


def _is_binary(body: bytes, wanted: str | None) -> bool:
    last_two = _first_line(body).split()[1:][-2:]
    if len(last_two) == 2 and all(map(NUMBER.fullmatch, last_two)):
        return False
    try:
        codecs.getincrementaldecoder("utf-8")().decode(body[:_SAMPLE_BYTES])
    except UnicodeDecodeError:
        return True
    return wanted == "word2vec-binary" or _CONTROL.search(body[:_SAMPLE_BYTES]) is not None


def _read_text(pieces: Iterator[bytes], name: str, wanted: str | None, executor: Executor) -> Contents:
    opening, promised, start = next(pieces, b""), None, 0
    if _is_numbered_header(_first_line(opening)):
        opening = opening.replace(_first_line(opening), b"", 1)
    sizes = _SIZES.match(opening)
    # GloVe with one dimension can open with two whole numbers too.
    if sizes and not (wanted == "glove" and _count_numbers(_first_line(opening[sizes.end() :])) < 2):
        promised, dim, start = int(sizes[1]), int(sizes[2]), sizes.end()
    elif not (dim := _count_numbers(_first_line(opening))):
        found = f"starts with {_first_line(opening)[:40].decode(errors='replace')!r}" if opening.strip() else "is empty"
        raise FileError(f"{name} {found}; vectors start with two sizes, or with a word and numbers parted by spaces")
    format = "glove" if promised is None else "word2vec"
    _check_format(name, format, wanted)
    _checked_dim(dim, name)

    def jobs() -> Iterator[tuple[bytes, int, str, int]]:
        line = 1 + count_lines(opening[:start])
        for piece in chain([opening[start:]], pieces):
            yield piece, dim, name, line
            line += count_lines(piece)

    return Contents(format, promised, dim, executor.map(text_records, jobs()))


def _first_line(text: bytes) -> bytes:
    return text.lstrip().partition(b"\n")[0]


def _is_numbered_header(line: bytes) -> bool:
    """`word 0 1 2 …`, as pandas writes it."""
    numbers = line.split()[1:]
    runs = ([b"%d" % (first + place) for place in range(len(numbers))] for first in (0, 1))
    return len(numbers) >= _FEWEST_NUMBERED_COLUMNS and numbers in runs


def _count_numbers(line: bytes) -> int:
    """At the end of a line, after its word."""
    after_tab = line.strip().partition(b"\t")[2].split()
    if len(after_tab) > 1 and NUMBER.fullmatch(after_tab[-1]):  # a bad one among them is reported later
        return len(after_tab)
    return len(list(takewhile(NUMBER.fullmatch, reversed(after_tab or line.split()[1:]))))


def _checked_dim(dim: int, name: str) -> int:
    if not 0 < dim <= _LARGEST_DIM:
        raise FileError(f"{name} is damaged: its first line gives each vector {dim:,} numbers; get a whole copy")
    return dim


def _check_format(name: str, found: str, wanted: str | None) -> None:
    if wanted is not None and wanted.replace("fasttext", "word2vec") != found:
        raise FileError(f"{name} is not in the {wanted} format; it looks like {found}, so leave --from out")


def _checked_text(blocks: Iterator[bytes], name: str, encoding: str) -> Iterator[bytes]:
    """Stops at what no text file of vectors holds, before it fills the memory."""
    unended = 0
    for block in blocks:
        if b"\0" in block and not encoding.startswith(("utf-16", "utf-32")):
            raise FileError(
                f"{name} is neither text nor word2vec's binary; of a fastText model import the .vec file, "
                "and for UTF-16 text give --encoding utf-16"
            )
        unended = 0 if b"\n" in block or b"\r" in block else unended + len(block)
        if unended > _LONGEST_LINE:
            raise FileError(f"{name} has a line of over {_LONGEST_LINE >> 20} MB; vectors come a word to a line")
        yield block

"""Bytes in the user's encoding to UTF-8 in which every line ends with a line feed."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from ptbvec.errors import CorpusError, OptionError
from ptbvec.files import is_own_file


def codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError, UnicodeError:
        raise OptionError(f"--encoding {encoding} is unknown; try utf-8, utf-16, cp1252 or cp932") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def is_verbatim(encoding: str, errors: str) -> bool:
    """Strict UTF-8 needs no conversion. It is checked later, where only distinct words need be."""
    return encoding == "utf-8" and errors == "strict"


def utf8_blocks(blocks: Iterable[bytes], name: str, encoding: str, errors: str) -> Iterator[bytes]:
    opening, after_return = True, False
    for block in blocks if is_verbatim(encoding, errors) else _converted(blocks, name, encoding, errors):
        if not block:
            continue
        text = block.removeprefix(codecs.BOM_UTF8) if opening else block
        yield plain_lines(text.removeprefix(b"\n") if after_return else text, name)
        opening, after_return = False, block.endswith(b"\r")


def plain_lines(text: bytes, name: str) -> bytes:
    if b"\0" in text:
        if is_own_file(text):
            raise CorpusError(f"{name} is ptbvec's own output, not a corpus; counts go to ppmi, and PPMI to svd")
        if text.startswith(b"PAR1"):
            raise CorpusError(f"{name} is a Parquet file; give --input-format parquet")
        raise CorpusError(
            f"{name} is a binary file, not text: move it, leave it out with --include, "
            "or give --encoding utf-16 if that is what it is"
        )
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _converted(blocks: Iterable[bytes], name: str, encoding: str, errors: str) -> Iterator[bytes]:
    decoder, line = codecs.getincrementaldecoder(encoding)(errors), 1
    for block in chain(blocks, [None]):
        try:
            text = decoder.decode(block or b"", final=block is None).encode()
        except UnicodeError as error:
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            raise undecodable(f"{name}, line {line + count_lines(before)}", encoding) from None
        line += count_lines(text)
        yield text


def decoded(text: bytes, name: str, first_line: int = 1) -> str:
    try:
        return text.decode()
    except UnicodeDecodeError as error:
        raise undecodable(f"{name}, line {first_line + count_lines(text[: error.start])}") from None


def undecodable(place: str, encoding: str = "UTF-8") -> CorpusError:
    return CorpusError(
        f"{place}: not {encoding}; give the file's --encoding (such as cp1252 or cp932), or --encoding-errors replace"
    )


def count_lines(text: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def peek(blocks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least `size` bytes if there are so many, and the blocks after them."""
    head, length = [], 0
    for block in blocks:
        head.append(block)
        length += len(block)
        if length >= size:
            break
    return b"".join(head), blocks


def whole_lines(blocks: Iterable[bytes], size: int) -> Iterator[bytes]:
    """The same bytes, cut only at line ends, into pieces of at least `size` but for the last."""
    pending: list[bytes] = []
    length = 0
    for block in blocks:
        length += len(block)
        if length >= size and (cut := block.rfind(b"\n") + 1):
            yield b"".join([*pending, block[:cut]])
            pending, length = [block[cut:]], len(block) - cut
        else:
            pending.append(block)
    if length:
        yield b"".join(pending)

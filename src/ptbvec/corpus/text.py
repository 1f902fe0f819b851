"""Running text to batches: a short file whole, a long one in parts that are cut between tokens."""

import hashlib
import os
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ptbvec.corpus import batches
from ptbvec.corpus.batches import Batch, ShortDocument, Style
from ptbvec.corpus.boilerplate import stripped
from ptbvec.corpus.compression import BLOCK_BYTES
from ptbvec.corpus.decoding import count_lines, decoded, peek, plain_lines
from ptbvec.corpus.layout import HEAD_BYTES, LOOKAHEAD_BYTES, Wrap, find_wrap
from ptbvec.errors import CorpusError
from ptbvec.options import Settings
lazy from ptbvec.corpus import treebank

_PTB_FIRST_LINES = {
    "0e17ec89feabb7214d7e6eaf53d83140997efa90895206cfeb884125baf4c75b",
    "aee9c63356c47e864a5ac721ff49e51d1d6bcfd585eaffb255661c3c6f68d0b2",
    "758dee26f7ebe466caeddc499eef33ab5489996e2f3a1b658552477aa614c4ba",
}
_LONGEST_UNCUT = 256 << 20


class Cutter(NamedTuple):
    """How one long document is cut, whether it is read as a stream or in byte ranges."""

    style: Style
    name: str
    wrap: Wrap | None

    @classmethod
    def for_document(cls, style: Style, name: str, head: bytes) -> Cutter:
        return cls(style, name, find_wrap(head) if style.boundary is None else None)

    def cut(self, text: bytes, start: int, stop: int) -> int:
        """The last place in the range to cut at, or 0. A line end is best."""
        place = text.rfind(b"\n", start, stop) + 1
        if place or self.wrap or self.style.tokenizer == "none":
            return place
        return max(text.rfind(b" ", start, stop), text.rfind(b"\t", start, stop)) + 1

    def part(self, text: bytes, line: int, starts_mid_line: bool, following: bytes | None) -> Batch:
        """`following` is None at the end of the document."""
        text = _with_line_tokens(text, self.style) + (b"\n" if following is None else b"")
        ends = np.array([len(text)] if following is None else [], np.int64)
        placing = ([self.name], np.array([line]))
        return Batch(self.style, text, ends, *placing, True, self.wrap, starts_mid_line, following or b"")


def style_of(input_format: str | None, head: bytes, settings: Settings) -> Style:
    if input_format is None:
        first_line = head[:256].partition(b"\n")[0].strip()
        input_format = "ptb" if hashlib.sha256(first_line).hexdigest() in _PTB_FIRST_LINES else "text"
    return Style.settled(input_format, settings)


def text_batches(
    blocks: Iterator[bytes], name: str, input_format: str | None, settings: Settings
) -> Iterator[Batch | ShortDocument]:
    if settings["strip"]:
        blocks = stripped(blocks, settings["strip"])
    if input_format in ("tagged", "parsed"):
        blocks = iter([_treebank_text(b"".join(blocks), name, Style.settled(input_format, settings))])
    head, rest = peek(blocks, max(batches.BATCH_BYTES, HEAD_BYTES))
    style = style_of(input_format, head, settings)
    if len(head) < batches.BATCH_BYTES:
        yield ShortDocument(style, name, _with_line_tokens(head, style))
    else:
        yield from _parts(chain([head], rest), Cutter.for_document(style, name, head))


def _treebank_text(content: bytes, name: str, style: Style) -> bytes:
    convert = treebank.tagged_text if style.input_format == "tagged" else treebank.parsed_text
    text = convert(decoded(content, name), name)
    return (treebank.as_written(text) if style.tokenizer == "words" else text).encode()


def _with_line_tokens(text: bytes, style: Style) -> bytes:
    return text.replace(b"\n", b" <eos>\n") if style.input_format == "ptb" else text


def _parts(blocks: Iterator[bytes], cutter: Cutter) -> Iterator[Batch]:
    text, start, reach = b"", 0, batches.BATCH_BYTES
    line, starts_mid_line = 1, False
    while True:
        if (missing := start + reach + LOOKAHEAD_BYTES - len(text)) > 0:
            more, blocks = peek(blocks, missing)
            text, start = text[start:] + more, 0
            if len(more) < missing:
                yield cutter.part(text, line, starts_mid_line, None)
                return
        if cut := cutter.cut(text, start, start + reach):
            part = text[start:cut]
            yield cutter.part(part, line, starts_mid_line, text[cut : cut + LOOKAHEAD_BYTES])
            line, starts_mid_line = line + count_lines(part), not part.endswith(b"\n")
            start, reach = cut, batches.BATCH_BYTES
        elif (reach := 2 * reach) > _LONGEST_UNCUT:
            raise CorpusError(f"{cutter.name}, line {line}: 256 MB without a break is too long for a token")


class ByteRange(NamedTuple):
    """A part of a plain UTF-8 file, for a worker to read for itself."""

    cutter: Cutter
    path: str
    start: int
    stop: int

    def read(self) -> Batch:
        with open(self.path, "rb") as file:
            file.seek(max(self.start - 1, 0))
            before = file.read(min(self.start, 1))
            text, following = file.read(self.stop - self.start), file.read(LOOKAHEAD_BYTES)
        text = plain_lines(text if self.start else text.removeprefix(b"\xef\xbb\xbf"), self.cutter.name)
        cutter = self.cutter._replace(name=f"{self.cutter.name} after byte {self.start}")
        return cutter.part(text, 1, before in (b" ", b"\t"), following or None)


def byte_ranges(cutter: Cutter, path: str, size: int) -> Iterator[ByteRange]:
    start, whole = 0, os.path.getsize(path)
    with open(path, "rb") as file:
        for target in range(size, whole - size // 2, size):
            file.seek(target)
            if cut := cutter.cut(file.read(min(size // 2, BLOCK_BYTES)), 0, BLOCK_BYTES):
                yield ByteRange(cutter, path, start, target + cut)
                start = target + cut
    yield ByteRange(cutter, path, start, whole)

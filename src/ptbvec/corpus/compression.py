"""Compressed streams to plain bytes. One that ends early or is damaged is an error, never a short read."""

import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from typing import IO, Any
lazy import bz2
lazy import lzma
lazy from compression import zstd

from zlib_ng import zlib_ng

from ptbvec.errors import CorpusError

BLOCK_BYTES = 1 << 20
SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_GZIP_WRAPPER = 16 + zlib.MAX_WBITS
_DECOMPRESSORS: dict[tuple[bytes, ...], Callable[[], Any]] = {
    (b"\x1f\x8b",): lambda: _Gunzip(),
    tuple(b"BZh%d%s" % (level, mark) for level in range(1, 10) for mark in (b"1AY&", b"\x17rE8")): lambda: (
        bz2.BZ2Decompressor()
    ),
    (b"\xfd7zXZ",): lambda: lzma.LZMADecompressor(),
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): lambda: zstd.ZstdDecompressor(),
}


class _Gunzip:
    """zlib's decompressor with the interface that the other three share."""

    def __init__(self) -> None:
        self._inner = zlib_ng.decompressobj(_GZIP_WRAPPER)
        self.needs_input, self.eof, self.unused_data = True, False, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        plain = self._inner.decompress(data or self._inner.unconsumed_tail, max_length)
        self.needs_input = len(plain) < max_length
        self.eof, self.unused_data = self._inner.eof, self._inner.unused_data
        return plain


def decompressor_for(opening: bytes) -> Callable[[], Any] | None:
    for magic, decompressor in _DECOMPRESSORS.items():
        if opening.startswith(magic):
            return decompressor
    return None


def plain_blocks(first: bytes, stream: IO[bytes], name: str) -> Iterator[bytes]:
    """The bytes of a stream whose first block has been read, decompressed if they need it."""
    blocks = chain([first], iter(lambda: stream.read(BLOCK_BYTES), b"") if len(first) == BLOCK_BYTES else ())
    if decompressor := decompressor_for(first):
        return _decompressed(blocks, decompressor, name)
    if name.lower().endswith(SUFFIXES):
        raise CorpusError(f"{name} is not compressed as its name says: it is damaged, or needs another name")
    return blocks


def _decompressed(blocks: Iterator[bytes], start: Callable[[], Any], name: str) -> Iterator[bytes]:
    """The standard file objects for bz2 and xz take a damaged second stream for the end of the file."""
    current = None
    for block in blocks:
        while block or (current and not current.needs_input):
            if current is None and not (block := block.lstrip(b"\0")):  # padding between streams
                break
            current = current or start()
            try:
                plain = current.decompress(block, BLOCK_BYTES)
            except Exception as error:  # each library has its own kind
                raise CorpusError(f"{name} is damaged ({error}); get a whole copy") from None
            yield plain
            block, current = (current.unused_data, None) if current.eof else (b"", current)
    if current:
        raise CorpusError(f"{name} is cut short; get a whole copy")

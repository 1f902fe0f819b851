"""Writes an .npz in one pass, with arrays whose length is known only when they end.

`zipfile` can't go back to mend an array's header, and its bytes differ between systems and versions,
so the few zip records are written here. They are always the 64-bit kind.
"""

import struct
from collections.abc import Iterable
from typing import IO

import numpy as np
from numpy.typing import DTypeLike
from zlib_ng import zlib_ng

_ALIGNMENT = 64  # lets a reader map an array and hand it straight to BLAS
_HEADER_ROOM = 128
_SEE_ZIP64 = 0xFFFFFFFF
_ZIP64_VERSION = 45
_FIRST_ZIP_DATE = 0x21


class NpzWriter:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._directory: list[bytes] = []

    def add(self, name: str, array: np.ndarray) -> None:
        self._add(name, array.dtype, [array], array.shape)

    def add_pieces(self, name: str, dtype: DTypeLike, pieces: Iterable[np.ndarray]) -> None:
        """One flat array: the pieces, end to end."""
        self._add(name, np.dtype(dtype), pieces, None)

    def _add(self, name: str, dtype: np.dtype, pieces: Iterable[np.ndarray], shape: tuple[int, ...] | None) -> None:
        filename = f"{name}.npy".encode()
        offset = self._stream.tell()
        header_start = offset + len(_local_record(filename, 0, 0))
        room = _HEADER_ROOM + -(header_start + _HEADER_ROOM) % _ALIGNMENT
        self._stream.seek(header_start + room)
        checksum = size = 0
        for piece in pieces:
            content = np.ascontiguousarray(piece, dtype).reshape(-1).view(np.uint8).data
            checksum = zlib_ng.crc32(content, checksum)
            size += self._stream.write(content)
        header = _npy_header(dtype, (size // dtype.itemsize,) if shape is None else shape, room)
        checksum = zlib_ng.crc32_combine(zlib_ng.crc32(header), checksum, size)
        self._stream.seek(offset)
        self._stream.write(_local_record(filename, checksum, room + size) + header)
        self._stream.seek(header_start + room + size)
        self._directory.append(_directory_record(filename, checksum, room + size, offset))

    def finish(self) -> None:
        directory, count, start = b"".join(self._directory), len(self._directory), self._stream.tell()
        extent = (count, count, len(directory), start)
        self._stream.write(
            directory
            + struct.pack("<4sQ2H2L4Q", b"PK\6\6", 44, _ZIP64_VERSION, _ZIP64_VERSION, 0, 0, *extent)
            + struct.pack("<4sLQL", b"PK\6\7", 0, start + len(directory), 1)
            + struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, *extent[:3], _SEE_ZIP64, 0)
        )


def _npy_header(dtype: np.dtype, shape: tuple[int, ...], room: int) -> bytes:
    description = repr({"descr": dtype.str, "fortran_order": False, "shape": shape}).encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", room - 10) + description.ljust(room - 11) + b"\n"


def _shared_fields(filename: bytes, checksum: int, extra: bytes) -> bytes:
    stamp = (_ZIP64_VERSION, 0, 0, 0, _FIRST_ZIP_DATE)
    return struct.pack("<5H3L2H", *stamp, checksum, _SEE_ZIP64, _SEE_ZIP64, len(filename), len(extra))


def _local_record(filename: bytes, checksum: int, size: int) -> bytes:
    extra = struct.pack("<2H2Q", 1, 16, size, size)
    return b"PK\3\4" + _shared_fields(filename, checksum, extra) + filename + extra


def _directory_record(filename: bytes, checksum: int, size: int, offset: int) -> bytes:
    extra = struct.pack("<2H3Q", 1, 24, size, size, offset)
    opening = struct.pack("<4sH", b"PK\1\2", _ZIP64_VERSION)
    placing = struct.pack("<3H2L", 0, 0, 0, 0, _SEE_ZIP64)
    return opening + _shared_fields(filename, checksum, extra) + placing + filename + extra

"""Reads an .npz member by member, whole or in slices. No size in the file is trusted, no checksum skipped."""

import math
import mmap
import os
import re
import struct
import threading
import zipfile
from typing import IO, Any

import numpy as np
from zlib_ng import zlib_ng

from ptbvec.errors import FileError
from ptbvec.files import STANDARD_STREAM, input_name, made_seekable, open_input
from ptbvec.options import PathName

_NPY_HEADER = re.compile(
    rb"\x93NUMPY\x01\x00(..)\{'descr': '([<|](?:[iu][1248]|f[48]|[SU][1-9]\d{0,7}))', "
    rb"'fortran_order': False, 'shape': \(((?:\d{1,18},? ?){0,2})\)",
    re.DOTALL,
)
_CHECKED_AT_ONCE = 1 << 20


class SharedFile:
    """A seekable file that threads may use at once, and that closes when nothing refers to it."""

    def __init__(self, stream: IO[bytes], path: str | None = None) -> None:
        self.stream = stream
        self.path = path
        self.lock = threading.Lock()

    def read(self, offset: int, size: int) -> np.ndarray:
        content = np.empty(size, np.uint8)
        with self.lock:
            self.stream.seek(offset)
            if self.stream.readinto(content) != size:  # type: ignore[attr-defined]
                raise FileError(f"{self.path or 'a temporary file'} was cut short while it was being read")
        return content

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.path,)

    def __del__(self) -> None:
        try:  # noqa: SIM105 (contextlib may be gone when the interpreter ends)
            self.stream.close()
        except OSError:
            pass  # a full disk was reported by the write that met it


def _reopen(path: str) -> SharedFile:
    return SharedFile(open_input(path), path)


class Member:
    """One array of an .npz, still on disk."""

    def __init__(self, file: SharedFile, offset: int, dtype: np.dtype, shape: tuple[int, ...]) -> None:
        self.file, self.offset, self.dtype, self.shape = file, offset, dtype, shape

    def slice(self, start: int, stop: int) -> np.ndarray:
        width = self.dtype.itemsize
        return self.file.read(self.offset + start * width, (stop - start) * width).view(self.dtype)


class NpzReader:
    def __init__(self, path: PathName, temp_dir: PathName | None = None) -> None:
        self.name = input_name(path)
        given = open_input(path)
        reopenable = path != STANDARD_STREAM and given.seekable()
        self.file = SharedFile(made_seekable(given, temp_dir), os.path.realpath(path) if reopenable else None)
        self._size = self.file.stream.seek(0, os.SEEK_END)
        self.opening = self.file.read(0, min(self._size, 256)).tobytes()
        self._entries: dict[str, zipfile.ZipInfo] = {}
        if self.opening.startswith(b"PK"):
            try:
                entries = zipfile.ZipFile(self.file.stream).infolist()
            except zipfile.BadZipFile, NotImplementedError, ValueError, OSError, OverflowError:
                raise self.damaged("its index is missing or broken") from None
            self._entries = {entry.filename.removesuffix(".npy"): entry for entry in entries}

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def damaged(self, how: str) -> FileError:
        return FileError(f"{self.name} is damaged ({how}); make it again")

    def array(self, name: str, kinds: str, dimensions: int = 1) -> np.ndarray:
        """The whole array, read-only and mapped rather than copied. `kinds` are NumPy's kind letters."""
        member, header_checksum = self._locate(name, kinds, dimensions)
        mapping = mmap.mmap(self.file.stream.fileno(), 0, access=mmap.ACCESS_READ)
        content = np.frombuffer(mapping, member.dtype, math.prod(member.shape), member.offset)
        self._compare(name, zlib_ng.crc32(content.view(np.uint8).data, header_checksum))
        return np.require(content.reshape(member.shape), requirements="A")

    def member(self, name: str, kinds: str) -> Member:
        """A flat array that may be larger than memory."""
        member, checksum = self._locate(name, kinds, 1)
        (length,) = member.shape
        for start in range(0, length, _CHECKED_AT_ONCE):
            checksum = zlib_ng.crc32(member.slice(start, min(start + _CHECKED_AT_ONCE, length)).data, checksum)
        self._compare(name, checksum)
        return member

    def _compare(self, name: str, checksum: int) -> None:
        if checksum != self._entries[name].CRC:
            raise self.damaged(f"{name} fails its checksum")

    def _locate(self, name: str, kinds: str, dimensions: int) -> tuple[Member, int]:
        entry = self._entries.get(name)
        if entry is None:
            raise self.damaged(f"it has no {name}")
        if entry.compress_type != zipfile.ZIP_STORED:
            raise FileError(f"{self.name} is compressed; save it again with numpy.savez")
        start = entry.header_offset + 30
        if 30 <= start <= self._size:
            start += sum(struct.unpack("<2H", self.file.read(start - 4, 4).data))
        if not 30 <= start <= self._size - entry.file_size:
            raise self.damaged(f"{name} is cut short")
        header = _NPY_HEADER.match(self.file.read(start, min(entry.file_size, 256)).tobytes())
        if header:
            header_size = 10 + int.from_bytes(header[1], "little")
            dtype, shape = np.dtype(header[2].decode()), tuple(map(int, re.findall(rb"\d+", header[3])))
            whole = header_size + math.prod(shape) * dtype.itemsize == entry.file_size
            if whole and dtype.kind in kinds and len(shape) == dimensions and max(shape, default=0) <= self._size:
                checksum = zlib_ng.crc32(self.file.read(start, header_size).data)
                return Member(self.file, start + header_size, dtype, shape), checksum
        raise self.damaged(f"{name} has the wrong type or size")

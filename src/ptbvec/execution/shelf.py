"""Keeps results in memory while they fit, and in nameless temporary files after that."""

import os
import pickle
import threading
import weakref

from ptbvec.errors import ResourceError
from ptbvec.execution.lazy import Lazy, Ready
from ptbvec.files import temporary_file
from ptbvec.options import PathName
from ptbvec.store.reader import SharedFile

# A file's space comes back only when all its values are dropped, so no file grows far.
_FILE_BYTES = 1 << 30


class _Spilled[T](Lazy[T]):
    def __init__(self, file: SharedFile, extents: list[tuple[int, int]]) -> None:
        self._file, self._extents = file, extents

    def get(self) -> T:
        outline, *buffers = (self._file.read(*extent) for extent in self._extents)
        return pickle.loads(outline.data, buffers=buffers)


class Shelf:
    def __init__(self, room: int, temp_dir: PathName | None) -> None:
        self._room = room
        self._temp_dir = temp_dir
        self._lock = threading.RLock()
        self._file: SharedFile | None = None

    def put[T](self, value: T) -> Lazy[T]:
        buffers: list[pickle.PickleBuffer] = []
        outline = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
        parts = [memoryview(outline), *(buffer.raw() for buffer in buffers)]
        size = sum(part.nbytes for part in parts)
        with self._lock:
            if size <= self._room:
                self._room -= size
                kept = Ready(value)
                weakref.finalize(kept, self._give_back, size)
                return kept
        try:
            return self._spill(parts)
        except OSError as error:
            raise ResourceError(
                f"can't write a temporary file: {error.strerror}; give another --temp-dir, or more --memory"
            ) from error

    def _give_back(self, size: int) -> None:
        with self._lock:
            self._room += size

    def _spill(self, parts: list[memoryview]) -> Lazy:
        with self._lock:
            file = self._file = self._file or SharedFile(temporary_file(self._temp_dir))
        with file.lock:
            file.stream.seek(0, os.SEEK_END)
            extents = [(file.stream.tell(), file.stream.write(part)) for part in parts]
            file.stream.flush()
            if file.stream.tell() > _FILE_BYTES:
                self._file = None
        return _Spilled(file, extents)

"""Files as the shell gives them: names, `-`, links, devices and pipes."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any
lazy import shutil
lazy import tempfile

from ptbvec.errors import FileError
from ptbvec.options import PathName

STANDARD_STREAM = "-"
_STANDARD_OUTPUT = (STANDARD_STREAM, "/dev/stdout")
# What a command that fails puts in its pipe, so that the next one doesn't take its default file instead.
FAILURE_MARK = b"ptbvec failed\n"


def input_name(path: PathName) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def open_input(path: PathName) -> IO[bytes]:
    if path == STANDARD_STREAM:
        return _StandardInput(sys.stdin.buffer)  # type: ignore[return-value]
    try:
        return open(path, "rb")
    except OSError as error:
        raise FileError(f"can't read {os.fspath(path) or 'an empty name'}: {error.strerror}") from error


class _StandardInput:
    """Standard input, which stays open when its reader is done, and which nobody may rewind."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.read = stream.read

    def seekable(self) -> bool:
        return False

    def close(self) -> None:
        pass

    def __enter__(self) -> _StandardInput:
        return self

    def __exit__(self, *exception: Any) -> None:
        pass


def temporary_file(folder: PathName | None) -> IO[bytes]:
    """A file with no name, so that not even a killed process leaves it behind."""
    return tempfile.TemporaryFile(dir=folder)


def made_seekable(stream: IO[bytes], temp_dir: PathName | None = None) -> IO[bytes]:
    if stream.seekable():
        return stream
    copy = temporary_file(temp_dir)
    with stream:
        shutil.copyfileobj(stream, copy, 1 << 20)
    copy.seek(0)
    return copy


def read_text(path: PathName) -> str:
    """A small UTF-8 file, such as a word list, with every line end as a line feed."""
    with open_input(path) as stream:
        content = stream.read()
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise FileError(f"{input_name(path)}, line {line}: not UTF-8; save the file as UTF-8") from None


def check_output(output: PathName, inputs: Iterable[PathName] = ()) -> None:
    """Refuse, before any work is done, an output that can't be written or would destroy an input."""
    if output == STANDARD_STREAM:
        return
    name = os.fspath(output)
    if os.path.isdir(name) or not os.path.basename(name):
        raise FileError(f"can't write {name!r}: give a file's name, not a folder's")
    if not os.path.exists(name):
        if not os.path.isdir(os.path.dirname(os.path.realpath(name))):
            raise FileError(f"can't write {name}: its folder doesn't exist")
        return
    target = os.stat(name)
    for path in inputs if stat.S_ISREG(target.st_mode) else ():
        with suppress(OSError):
            if os.path.samestat(target, os.fstat(0) if path == STANDARD_STREAM else os.stat(path)):
                raise FileError(f"{name} is also an input; write the result elsewhere")


def is_own_file(opening: bytes) -> bool:
    """Whether a file that starts with these bytes is one of ptbvec's .npz files."""
    return opening.startswith(b"PK\3\4") and opening[30:].startswith(b"meta.npy")


def check_npz_output(output: PathName, inputs: Iterable[PathName]) -> None:
    """As `check_output`. It also spares a file of another kind, which `build -o *.txt` would replace."""
    check_output(output, inputs)
    name = os.fspath(output)
    if name not in _STANDARD_OUTPUT and os.path.isfile(name) and not name.lower().endswith(".npz"):
        with open_input(name) as stream:
            opening = stream.read(64)
        if opening and not is_own_file(opening):
            raise FileError(f"{name} is not a ptbvec file, and would be lost; give -o another name, or remove it")


@contextmanager
def open_output(path: PathName, temp_dir: PathName | None = None) -> Iterator[IO[bytes]]:
    """A seekable stream whose content reaches `path` whole or not at all."""
    name = os.fspath(path)
    direct = name in _STANDARD_OUTPUT or (os.path.exists(name) and not os.path.isfile(name))
    try:
        with _copied_out(name, temp_dir) if direct else _renamed_into_place(name) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(f"can't write {name}: {error.strerror or error}") from error


@contextmanager
def _copied_out(name: str, temp_dir: PathName | None) -> Iterator[IO[bytes]]:
    with temporary_file(temp_dir) as whole:
        yield whole
        whole.seek(0)
        if name in _STANDARD_OUTPUT:
            shutil.copyfileobj(whole, sys.stdout.buffer, 1 << 20)
            sys.stdout.buffer.flush()
        else:
            with open(name, "wb") as device:
                shutil.copyfileobj(whole, device, 1 << 20)


@contextmanager
def _renamed_into_place(name: str) -> Iterator[IO[bytes]]:
    target = os.path.realpath(name)
    partial = os.path.join(os.path.dirname(target), f".ptbvec-{os.urandom(6).hex()}.partial")
    try:
        with open(partial, "xb") as stream:
            with suppress(FileNotFoundError):
                os.chmod(partial, stat.S_IMODE(os.stat(target).st_mode))
            yield stream
        os.replace(partial, target)
    finally:
        with suppress(OSError):
            os.unlink(partial)

"""What a corpus argument stands for: files in order, and the named streams of bytes inside them."""

import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import IO, NamedTuple

from ptbvec.corpus.compression import BLOCK_BYTES, SUFFIXES, plain_blocks
from ptbvec.errors import CorpusError
from ptbvec.files import STANDARD_STREAM, input_name, open_input, temporary_file
from ptbvec.options import PathName

type Globs = Sequence[str] | None


class Source(NamedTuple):
    name: str
    blocks: Iterator[bytes]
    path: str | None = None  # set if the blocks are just the bytes of this regular file


def plain_name(name: str) -> str:
    """`a/B.csv.gz` is `b.csv`."""
    name = os.path.basename(name).lower()
    return name.rpartition(".")[0] if name.endswith(SUFFIXES) else name


def list_files(paths: Iterable[PathName], include: Globs) -> list[str]:
    files = []
    for path in (os.fspath(path) for path in paths):
        if path != STANDARD_STREAM and os.path.isdir(path):
            found = list(_walk(path, "", include, frozenset()))
            if not found:
                raise CorpusError(f"{path} holds no files" + (" that match --include" if include else ""))
            files += found
        elif path == STANDARD_STREAM or os.path.exists(path):
            files.append(path)
        elif "\n" in path or (" " in path and not os.path.splitext(path)[1][1:] and os.sep not in path):
            raise CorpusError(f"no file or folder is named {path[:60]!r}; pipe text in, or from Python split it first")
        else:
            raise CorpusError(f"can't read {path}: no such file or folder")
    return files


def _walk(folder: str, relative: str, include: Globs, above: frozenset[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:  # a link back up the tree
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise CorpusError(f"can't read {folder}: {error.strerror}") from error
    for entry in entries:
        if _is_hidden(entry.name) or entry.name.endswith(".npz"):  # such as the result of `build .`
            continue
        if entry.is_dir():
            yield from _walk(entry.path, f"{relative}{entry.name}/", include, above | {real})
        elif _is_included(relative + entry.name, include) and (entry.is_file() or entry.is_symlink()):
            yield entry.path


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS")


def _is_included(relative: str, include: Globs) -> bool:
    if not include:
        return True
    relative = relative.lower()
    names = (relative, relative.rpartition("/")[2])
    return any(fnmatchcase(name, glob.lower()) for glob in include for name in names)


def open_sources(path: str, include: Globs, temp_dir: PathName | None) -> Iterator[Source]:
    """The one stream in a file, or each in a zip. Read each to its end before taking the next."""
    name = input_name(path)
    if plain_name(name).endswith((".tar", ".tgz")):
        raise CorpusError(f"{name} is a tar archive; unpack it first")
    with open_input(path) as stream:
        first = stream.read(BLOCK_BYTES)
        is_file = stream.seekable()
        if not (name.lower().endswith(".zip") or (not is_file and first.startswith(b"PK\3\4"))):
            yield Source(name, plain_blocks(first, stream, name), path if is_file else None)
        elif is_file:
            yield from _members(stream, name, include)
        else:
            with temporary_file(temp_dir) as copy:
                copy.writelines(plain_blocks(first, stream, name))
                yield from _members(copy, name, include)


def _members(stream: IO[bytes], name: str, include: Globs) -> Iterator[Source]:
    try:
        archive = zipfile.ZipFile(stream)
    except zipfile.BadZipFile, NotImplementedError, ValueError, OSError:
        raise CorpusError(f"{name} is cut short or is not a zip; get a whole copy") from None
    members = [
        member
        for member in sorted(archive.infolist(), key=lambda member: member.filename.split("/"))
        if not member.filename.endswith("/")
        and not any(_is_hidden(part) for part in member.filename.removeprefix("./").split("/"))
        and _is_included(member.filename, include)
    ]
    if not members:
        raise CorpusError(f"{name} holds no files" + (" that match --include" if include else ""))
    for member in members:
        inner = f"{name}/{member.filename}"
        yield Source(inner, _member_blocks(archive, member, inner))


def _member_blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> Iterator[bytes]:
    if member.flag_bits & 1:
        raise CorpusError(f"{name} is encrypted; unzip it first")
    try:
        with archive.open(member) as stream:
            yield from plain_blocks(stream.read(BLOCK_BYTES), stream, name)
    except CorpusError, MemoryError:
        raise
    except Exception as error:  # each method has its own kind, and zipfile gains methods
        raise CorpusError(f"{name} can't be unzipped ({error}); get a whole copy") from None

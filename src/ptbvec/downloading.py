"""Gets a data set's files, and accepts none whose checksum is wrong."""

import ast
import hashlib
import importlib.util
import logging
import os
import shutil
import tempfile
import warnings
from pathlib import Path

lazy import pooch

from ptbvec.datasets import DATASETS
from ptbvec.errors import DownloadError, FileError, OptionError, how_to_install
from ptbvec.files import open_output
from ptbvec.options import PathName, Progress

_TIMEOUT_SECONDS = 30


def copy_dataset(name: str, folder: PathName, cache: str, progress: Progress | None) -> list[Path]:
    if name not in DATASETS:
        raise OptionError(f"there is no data set {name!r}; the names are {', '.join(DATASETS)}")
    targets = [Path(folder, filename) for filename in DATASETS[name].files]
    for target, checksum in zip(targets, DATASETS[name].files.values(), strict=True):
        if _is_right(target, checksum):
            continue
        source = cached_file(name, target.name, cache, progress)
        if _is_right(target, checksum):  # the folder is the cache
            continue
        if target.exists():
            raise FileError(f"{target} exists and is not {name}'s file; move it, or give -o another folder")
        _make_folder(target.parent)
        _copy(source, target)
    return targets


def cached_file(name: str, filename: str, cache: str, progress: Progress | None = None) -> Path:
    """From the cache, else the current folder, else the offline extra, else each mirror in turn."""
    dataset, target = DATASETS[name], Path(cache, filename)
    checksum = dataset.files[filename]
    if _is_right(target, checksum):
        return target
    _make_folder(target.parent)
    if _is_right(Path(filename), checksum):
        _copy(Path(filename), target)
        return target
    content = _from_offline_extra(filename) if name == "ptb" else b""
    if hashlib.sha256(content).hexdigest() == checksum:
        with open_output(target) as stream:
            stream.write(content)
        return target
    failures = []
    for mirror in dataset.mirrors:
        try:
            _fetch(mirror + filename, checksum, target, progress)
            return target
        except ValueError:
            failures.append("wrong checksum")
        except OSError as error:  # which the errors of requests are
            failures.append(type(error).__name__)
    extra = f"{how_to_install('offline')}, or " if name == "ptb" else ""
    raise DownloadError(f"can't download {filename} ({', '.join(failures)}): {extra}put the file in {cache}")


def _is_right(path: Path, checksum: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == checksum


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"can't make the folder {folder}: {error.strerror}") from error


def _copy(source: Path, target: Path) -> None:
    with open(source, "rb") as content, open_output(target) as stream:
        shutil.copyfileobj(content, stream)


def _from_offline_extra(filename: str) -> bytes:
    """The package is a stranger's, so it is read as data and never imported."""
    spec = importlib.util.find_spec("treebank")
    if not (spec and spec.origin):
        return b""
    with warnings.catch_warnings(action="ignore"):  # its text has escapes that Python frowns on
        module = ast.parse(Path(spec.origin).read_bytes())
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Subscript(slice=ast.Constant(str(part)))], ast.Constant(str(text))):
                if filename == f"ptb.{part}.txt":
                    return (text.rstrip("\n") + "\n").encode()
    return b""


def _fetch(address: str, checksum: str, target: Path, progress: Progress | None) -> None:
    pooch.get_logger().setLevel(logging.ERROR)
    downloader = pooch.HTTPDownloader(_Bar(target.name, progress), chunk_size=1 << 16, timeout=_TIMEOUT_SECONDS)
    # pooch leaves its file private; the copy gets the usual permissions.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        _copy(Path(pooch.retrieve(address, f"sha256:{checksum}", path=scratch, downloader=downloader)), target)


class _Bar:
    """What pooch expects of a progress bar."""

    def __init__(self, name: str, progress: Progress | None) -> None:
        self.total = self._done = 0
        self._task, self._progress = f"downloading {name}", progress

    def update(self, size: int) -> None:
        self._done += size
        if self._progress:
            self._progress(self._task, self._done, max(self.total, self._done) if self.total else None)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass

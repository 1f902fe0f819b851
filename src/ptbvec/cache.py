"""The cache folder, and the PTB vectors in it that answer a query on a bare install."""

import os
from contextlib import suppress
lazy from pathlib import Path

from zlib_ng import zlib_ng
lazy import platformdirs

from ptbvec.datasets import DATASETS, PTB_TRAIN
from ptbvec.errors import FileError
from ptbvec.options import PathName, Progress
from ptbvec.recipes import COOCCUR_RECIPE, RECIPES
from ptbvec.results.loading import as_vectors
from ptbvec.results.vectors import Vectors
from ptbvec.version import __version__
lazy from ptbvec.downloading import cached_file, copy_dataset
lazy from ptbvec.pipeline import build


def cache_folder() -> str:
    if home := os.environ.get("PTBVEC_HOME"):
        return os.path.expanduser(home)
    return platformdirs.user_cache_dir("ptbvec", appauthor=False)


def download(name: str = "ptb", output: PathName = ".", progress: Progress | None = None) -> list[Path]:
    """Puts a data set's files in a folder, by way of the cache, and gives their paths."""
    return copy_dataset(name, output, cache_folder(), progress)


def ptb_vectors(progress: Progress | None = None) -> Vectors:
    """The book's vectors, built on first use or when the cached ones are damaged.

    Two processes may build at once: each writes the same bytes under a name of its own, then renames.
    """
    origin = repr((__version__, RECIPES[COOCCUR_RECIPE], DATASETS["ptb"].files[PTB_TRAIN]))
    path = os.path.join(cache_folder(), f"ptb-{COOCCUR_RECIPE}-{zlib_ng.crc32(origin.encode()):08x}.npz")
    with suppress(FileError):
        return as_vectors(path)
    corpus = cached_file("ptb", PTB_TRAIN, cache_folder(), progress)
    return build(corpus, output=path, recipe=COOCCUR_RECIPE, progress=progress)

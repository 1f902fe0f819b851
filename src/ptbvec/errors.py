"""The exceptions that ptbvec raises. Each message is one line that names the cause and the fix."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class PtbvecError(Exception):
    """The base of every error that ptbvec raises on purpose."""


class OptionError(PtbvecError, ValueError):
    """An option has a value that can't work."""


class CorpusError(PtbvecError):
    """A corpus can't be read, or holds nothing to count."""


class FileError(PtbvecError):
    """A file is missing, damaged, of the wrong kind or can't be written."""


class ResourceError(PtbvecError):
    """The job needs more memory or disk than it has, or a cluster or an extra that is not there."""


class DownloadError(PtbvecError):
    """No mirror gave the right file."""


class SolverError(PtbvecError):
    """The SVD that was asked for doesn't exist or was not reached."""


class WordError(PtbvecError, KeyError):
    """A word is not in the vocabulary, or has no vector."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would quote the message


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import into the command that installs it."""
    try:
        yield
    except ImportError as error:
        raise ResourceError(f"{purpose} needs the {extra} extra: {how_to_install(extra)}") from error


def how_to_install(extra: str) -> str:
    return f"run pip install '.[{extra}]' in ptbvec's folder"


def listed(names: Sequence[str], most: int = 20) -> str:
    """Names for a message, cut short so that it stays readable."""
    shown = ", ".join(repr(name[:40]) for name in names[:most])
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")

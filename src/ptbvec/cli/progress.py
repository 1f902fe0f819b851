"""Progress bars on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

lazy from tqdm import tqdm

from ptbvec.options import Progress

_UNNOTICED_SECONDS = 0.5


@contextmanager
def progress_bars(forced: bool = False, quiet: bool = False) -> Iterator[Progress | None]:
    """A callback for the library: on a terminal, or wherever it is forced."""
    bar: Any = None
    shown_from = time.monotonic() + (0 if forced else _UNNOTICED_SECONDS)

    def report(task: str, done: int, total: int | None) -> None:
        nonlocal bar
        if time.monotonic() < shown_from:
            return
        if bar is None or bar.desc != task:
            close()
            bar = tqdm(desc=task, total=total, initial=done, unit="", unit_scale=done > 1000, leave=False)
        bar.update(done - bar.n)

    def close() -> None:
        if bar is not None:
            bar.close()

    try:
        yield report if forced or (sys.stderr.isatty() and not quiet) else None
    finally:
        close()

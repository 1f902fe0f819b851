"""What `explain`, `stability` and `compare` have in common."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from ptbvec.analysis.options import OPTIONS
from ptbvec.cli.progress import progress_bars
from ptbvec.cli.shared import FILE, Decorator, combined, library_options, open_vectors, reporting_options
from ptbvec.files import STANDARD_STREAM
from ptbvec.options import LOCAL_RESOURCES

if TYPE_CHECKING:
    from ptbvec.results.vectors import Vectors

working_options = combined(library_options(LOCAL_RESOURCES), reporting_options)


def study_option(name: str, default: float | None = None) -> Decorator:
    option = OPTIONS[name]
    details: dict[str, Any] = {"type": option.kind, "default": default, "show_default": default is not None}
    return click.option(option.flag, metavar=option.metavar, help=option.help, **details)


def corpus_option(required: bool) -> Decorator:
    help = "The file or folder that the vectors were made from. Repeat it for several."
    return click.option("--corpus", type=FILE, multiple=True, required=required, metavar="CORPUS", help=help)


def check_one_pipe(inputs: Iterable[str | None]) -> None:
    if list(inputs).count(STANDARD_STREAM) > 1:
        raise click.UsageError("only one input can be -, since there is one standard input")


def open_dense_vectors(path: str | None, other_inputs: Iterable[str | None]) -> "Vectors":
    from ptbvec.results.loading import as_vectors

    check_one_pipe([path, *other_inputs])
    return as_vectors(open_vectors(None) if path is None else path)


@contextmanager
def working(options: dict[str, Any], quiet: bool) -> Iterator[None]:
    """Turns the --progress flag among the options into the library's callback."""
    with progress_bars(options["progress"], quiet) as options["progress"]:
        yield

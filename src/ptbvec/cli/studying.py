"""What `explain`, `stability` and `compare` have in common."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from ptbvec.analysis.options import OPTIONS
from ptbvec.cli.progress import progress_bars
from ptbvec.cli.shared import FILE, Decorator, combined, library_options, open_vectors, reporting_options
from ptbvec.files import STANDARD_STREAM
from ptbvec.options import LOCAL_RESOURCES
lazy from ptbvec.results.loading import as_vectors
lazy from ptbvec.results.vectors import Vectors

working_options = combined(library_options(LOCAL_RESOURCES), reporting_options)


def study_option(name: str, default: float | None = None) -> Decorator:
    option = OPTIONS[name]
    details: dict[str, Any] = {"type": option.kind, "default": default, "show_default": default is not None}
    return click.option(option.flag, metavar=option.metavar, help=option.help, **details)


def is_a_path(word: str) -> bool:
    """A plain word is not taken for one, even if a file has that name."""
    return not word.isalpha() and not word.startswith("-") and os.path.exists(word)


class CommandWithCorpus(click.Command):
    """Lets `--corpus *.txt` take every file that the shell finds."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            spread += ["--corpus", argument] if spread[-2:-1] == ["--corpus"] and is_a_path(argument) else [argument]
        return super().parse_args(ctx, spread)


def corpus_option(required: bool) -> Decorator:
    help = "The files or folders that the vectors were made from."
    return click.option("--corpus", type=FILE, multiple=True, required=required, metavar="CORPUS", help=help)


def check_one_pipe(inputs: Iterable[str | None]) -> None:
    if list(inputs).count(STANDARD_STREAM) > 1:
        raise click.UsageError("only one input can be -, since there is one standard input")


def open_dense_vectors(path: str | None, other_inputs: Iterable[str | None]) -> Vectors:
    check_one_pipe([path, *other_inputs])
    return as_vectors(open_vectors(None) if path is None else path)


@contextmanager
def working(options: dict[str, Any], quiet: bool) -> Iterator[None]:
    """Turns the --progress flag among the options into the library's callback."""
    with progress_bars(options["progress"], quiet) as options["progress"]:
        yield

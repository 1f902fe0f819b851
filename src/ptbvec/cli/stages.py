"""The commands that make counts, PPMI and vectors."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import click

import ptbvec
from ptbvec import options as known
from ptbvec.cli.output import say
from ptbvec.cli.progress import progress_bars
from ptbvec.cli.shared import (
    DEFAULT_FILES,
    FILE,
    library_options,
    output_option,
    refuse_terminal,
    reporting_options,
    stage_input,
)
from ptbvec.cli.summary import summary
from ptbvec.datasets import PTB_TRAIN
lazy from ptbvec.pipeline import tokenized_text

corpus_argument = click.argument("corpus", nargs=-1, type=FILE)


def _run(stage: Callable[..., Any], source: Any, names: Sequence[str], options: dict[str, Any]) -> None:
    refuse_terminal(options["output"])
    started, quiet = time.perf_counter(), options.pop("quiet")
    with progress_bars(options.pop("progress"), quiet) as progress:
        result = stage(source, progress=progress, **options)
    if not quiet:
        say(summary(result, names, options, time.perf_counter() - started))


@click.command()
@corpus_argument
@output_option(DEFAULT_FILES["vectors"])
@library_options(known.RECIPE, known.COOCCUR, known.PPMI, known.SVD, known.RESOURCES)
@reporting_options
def build(corpus: Sequence[str], **options: Any) -> None:
    """Make word vectors from a corpus: cooccur, ppmi and svd in one process.

    A CORPUS is a file, a folder or -, and may be compressed. The recipe is tuned unless you say otherwise.

    \b
    Examples:
      ptbvec build my-texts/
      ptbvec build reviews.csv --column body -o reviews.npz
    """
    corpus = corpus or [stage_input(None, "")]
    _run(ptbvec.build, corpus, corpus, options)


@click.command()
@corpus_argument
@output_option(DEFAULT_FILES["cooccur"])
@library_options(known.RECIPE, known.COOCCUR, known.RESOURCES)
@reporting_options
def cooccur(corpus: Sequence[str], **options: Any) -> None:
    """Count how often each word stands near each other.

    A CORPUS is a file, a folder or -. With none, it reads a pipe, or else ./ptb.train.txt. The recipe is
    book unless you say otherwise.

    \b
    Example:
      echo 'You say goodbye and I say hello.' | ptbvec cooccur - --window 1
    """
    corpus = corpus or [stage_input(PTB_TRAIN, "ptbvec download", options["output"])]
    _run(ptbvec.cooccur, corpus, corpus, options)


@click.command()
@click.argument("counts", required=False, type=FILE)
@output_option(DEFAULT_FILES["ppmi"])
@library_options(known.RECIPE, known.PPMI, known.RESOURCES)
@reporting_options
def ppmi(counts: str | None, **options: Any) -> None:
    """Weigh counts by positive pointwise mutual information.

    With no COUNTS, it reads a pipe, or else ./cooccur.npz. The recipe is that of its input.

    \b
    Example:
      ptbvec ppmi cooccur.npz --smoothing 0.75 -o ppmi.npz
    """
    counts = stage_input(DEFAULT_FILES["cooccur"], "ptbvec cooccur", options["output"]) if counts is None else counts
    _run(ptbvec.ppmi, counts, [counts], options)


@click.command()
@click.argument("weights", metavar="[PPMI]", required=False, type=FILE)
@output_option(DEFAULT_FILES["vectors"])
@library_options(known.RECIPE, known.SVD, known.RESOURCES)
@reporting_options
def svd(weights: str | None, **options: Any) -> None:
    """Reduce PPMI to word vectors by a truncated singular value decomposition.

    With no PPMI, it reads a pipe, or else ./ppmi.npz. The recipe is that of its input.

    \b
    Example:
      ptbvec svd ppmi.npz --dim 50 -o vectors.npz
    """
    weights = stage_input(DEFAULT_FILES["ppmi"], "ptbvec ppmi", options["output"]) if weights is None else weights
    _run(ptbvec.svd, weights, [weights], options)


@click.command()
@click.argument("counts", nargs=-1, required=True, type=FILE)
@output_option()
@library_options(known.FREQUENCY_LIMITS, known.RESOURCES, show_defaults=False)
@reporting_options
def merge(counts: Sequence[str], **options: Any) -> None:
    """Add count files by word. They need the same settings, and must have kept their rare words.

    \b
    Example:
      ptbvec merge 2025.npz 2026.npz --min-count 5 -o cooccur.npz
    """
    with suppress(ImportError, ValueError, OSError):  # each file stays open, and the usual limit is 1,024
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    _run(ptbvec.merge, counts, counts, options)


@click.command()
@corpus_argument
@library_options(known.RECIPE, known.READING, known.PRUNING, known.LOCAL_RESOURCES)
@reporting_options
def tokenize(corpus: Sequence[str], progress: bool, quiet: bool, **options: Any) -> None:
    """Print the tokens just as they will be counted, a line for each run of text that windows may span.

    Spaces part the tokens, or tabs if any token holds a space.

    \b
    Example:
      ptbvec tokenize novel.txt --strip gutenberg | head
    """
    corpus = corpus or [stage_input(None, "")]
    with progress_bars(progress, quiet) as report:
        text = tokenized_text(corpus, progress=report, **options)
    sys.stdout.buffer.writelines(text)

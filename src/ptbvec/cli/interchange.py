"""The `export` and `import` commands."""

import time
from typing import Any

import click

import ptbvec
from ptbvec.cli.output import say
from ptbvec.cli.progress import progress_bars
from ptbvec.cli.shared import DEFAULT_FILES, FILE, library_options, output_option, refuse_terminal, reporting_options
from ptbvec.files import STANDARD_STREAM, input_name
from ptbvec.interchange.formats import BINARY_FORMATS, DECODING, FROM, THREADS, TO


@click.command()
@click.argument("file", type=FILE)
@output_option()
@library_options([TO], THREADS)
@reporting_options
def export(file: str, to: str | None, output: str, progress: bool, quiet: bool, threads: int | None) -> None:
    """Write vectors, counts or PPMI in another tool's format.

    Counts and PPMI go to tsv or mtx, and vectors to any format but mtx. For projector, -o names a folder.

    \b
    Examples:
      ptbvec export vectors.npz --to word2vec -o vectors.txt
      ptbvec export ppmi.npz --to tsv -o - | head
    """
    if to is None:
        raise click.UsageError(f"give --to, with one of {', '.join(TO.choices)}")
    if to in BINARY_FORMATS:
        refuse_terminal(output)
    started = time.perf_counter()
    with progress_bars(progress, quiet) as report:
        result = ptbvec.export(file, output, to=to, threads=threads, progress=report)
    if not quiet:
        _summarise(f"{input_name(file)} (as {to})", result, output, started)


@click.command("import")
@click.argument("file", type=FILE)
@output_option(DEFAULT_FILES["vectors"])
@library_options([FROM], DECODING, THREADS)
@reporting_options
def import_vectors(file: str, output: str, progress: bool, quiet: bool, **options: Any) -> None:
    """Read word2vec, GloVe or fastText (.vec) vectors, compressed or not, for query, eval and plot.

    \b
    Example:
      ptbvec import cc.en.300.vec.gz -o fasttext.npz
    """
    refuse_terminal(output)
    started = time.perf_counter()
    with progress_bars(progress, quiet) as report:
        vectors = ptbvec.import_vectors(file, output, from_=options.pop("from"), progress=report, **options)
    if not quiet:
        dropped = vectors.meta["duplicates_dropped"]
        how = vectors.meta["imported_from"] + (f", {dropped:,} dropped as duplicates" if dropped else "")
        _summarise(f"{input_name(file)} ({how})", vectors, output, started)


def _summarise(source: str, result: Any, output: str, started: float) -> None:
    facts = [f"{len(result):,} words", f"dim {result.dim}" if result.kind == "vectors" else f"{result.cells:,} cells"]
    target = "standard output" if output == STANDARD_STREAM else output
    say(f"{source}: {', '.join(facts)}, {time.perf_counter() - started:.1f} s -> {target}")

"""The `eval` command."""

import sys
from collections.abc import Sequence

import click

import ptbvec
from ptbvec.cli.output import Column, Printer, format_option
from ptbvec.cli.progress import progress_bars
from ptbvec.cli.shared import FILE, open_vectors, refuse_vector_files, reporting_options
from ptbvec.files import STANDARD_STREAM
lazy from ptbvec.analysis.evaluate import Score

_COLUMNS = (
    *(Column(name) for name in ("benchmark", "section", "vectors", "measure")),
    *(Column(name, ".6f") for name in ("score", "low", "high")),
    Column("covered", "d"),
    Column("questions", "d"),
    Column("coverage", ".6f"),
)
_TITLES = {"spearman": "Spearman [95%]", "3cosadd": "3CosAdd", "3cosmul": "3CosMul"}


@click.command("eval")
@click.argument("benchmarks", metavar="[BENCHMARK]...", nargs=-1, type=FILE)
@click.option("-v", "--vectors", type=FILE, metavar="FILE", multiple=True, help="Repeatable. By default, as for query.")
@format_option
@reporting_options
def evaluate(benchmarks: Sequence[str], vectors: Sequence[str], style: str, progress: bool, quiet: bool) -> None:
    """Score vectors on word similarity and analogies.

    A BENCHMARK is a name from download --list, or a file with two words and a score a line, or four words.
    With none, it takes every named set. Several -v are compared on the words that all of them have.

    \b
    Examples:
      ptbvec eval
      ptbvec eval simlex999 my-pairs.csv -v old.npz -v new.npz
    """
    if [*benchmarks, *vectors].count(STANDARD_STREAM) > 1:
        raise click.UsageError("only one file can come from standard input")
    refuse_vector_files(benchmarks)
    scored = vectors or open_vectors(None)
    with progress_bars(progress, quiet) as report:
        scores = ptbvec.evaluate(scored, benchmarks, progress=report)
    if style != "table":
        Printer(style, _COLUMNS).print(scores)
        return
    similarities = [score for score in scores if score.measure == "spearman"]
    analogies = [score for score in scores if score.measure != "spearman"]
    _print_table(similarities, [Column("similarity")])
    sys.stdout.write("\n" if similarities and analogies else "")
    _print_table(analogies, [Column("analogies", heads_group=True), Column("section")])


def _print_table(scores: Sequence[Score], labels: Sequence[Column]) -> None:
    """A line for each section, with every measure of every set of vectors beside each other."""
    measures = list(dict.fromkeys((score.vectors, score.measure) for score in scores))
    several = len({name for name, _ in measures}) > 1
    titles = [f"{name} {_TITLES[measure]}" if several else _TITLES[measure] for name, measure in measures]
    rows = []
    for start in range(0, len(scores), len(measures) or 1):
        line = scores[start : start + len(measures)]
        coverage = (f"{line[0].covered:,} of {line[0].questions:,}", line[0].coverage)
        rows.append([*line[0][: len(labels)], *coverage, *map(_shown, line)])
    columns = [*labels, Column("covered", "s"), Column("", ".0%"), *(Column(title, "s") for title in titles)]
    Printer("table", columns).print(rows)


def _shown(score: Score) -> str:
    if score.score is None:
        return "-"
    return f"{score.score:.3f}" + ("" if score.low is None else f" [{score.low:.2f}, {score.high:.2f}]")

"""The `compare` command."""

from collections.abc import Sequence
from typing import Any

import click

import ptbvec
from ptbvec.analysis.options import CHANGED_WORDS, FALSE_DISCOVERY_RATE, SEED, SHUFFLES, check
from ptbvec.cli.output import Column, Printer, format_option, say
from ptbvec.cli.shared import FILE, count_option, refuse_typed
from ptbvec.cli.studying import check_one_pipe, is_a_path, study_option, working, working_options
from ptbvec.errors import WordError
from ptbvec.files import STANDARD_STREAM
from ptbvec.recipes import NEIGHBOURS
lazy from ptbvec.analysis.compare import Change, Comparison
lazy from ptbvec.analysis.drawing import check_picture

_COLUMNS = (
    Column("word"),
    Column("score", ".6f", ".1f"),
    Column("distance", ".6f", ".2f"),
    Column("old_frequency", "d", ",d"),
    Column("new_frequency", "d", ",d"),
    Column("old_neighbours"),
    Column("new_neighbours"),
)
_TEST_COLUMNS = (Column("p", ".6g", ".1e"), Column("q", ".6g", ".1e"))


@click.command()
@click.argument("old", type=FILE)
@click.argument("new", type=FILE)
@click.argument("words", metavar="[WORD]...", nargs=-1)
@count_option("How many words, if none is named.", CHANGED_WORDS)
@study_option("neighbours", NEIGHBOURS)
@study_option("min_count")
@click.option("--plot", type=FILE, metavar="FILE", help="Draw the move of each WORD, or else of the first listed.")
@click.option("--corpora", type=FILE, nargs=2, metavar="OLD NEW", help="Also test against shuffled splits of these.")
@study_option("shuffles", SHUFFLES)
@study_option("fdr", FALSE_DISCOVERY_RATE)
@study_option("block_size")
@study_option("seed", SEED)
@format_option
@working_options
def compare(
    old: str,
    new: str,
    words: Sequence[str],
    n: int,
    neighbours: int,
    plot: str | None,
    fdr: float,
    style: str,
    quiet: bool,
    **options: Any,
) -> int:
    """List the words whose company changed most between two vectors files.

    A word's score is how much further it moved than words of its frequency did, in standard deviations.
    Some word always comes first: only --corpora can tell whether its change is more than chance.

    \b
    Examples:
      ptbvec compare old.npz new.npz --corpora old/ new/
      ptbvec compare old.npz new.npz energy --plot energy.png
    """
    inputs = [old, new, *(options["corpora"] or ())]
    check_one_pipe(inputs)
    check(neighbours=neighbours, fdr=fdr)
    if not options["corpora"]:
        refuse_typed("shuffles", "fdr", "block_size", "seed", because="is for the test, which needs --corpora")
    elif any(map(is_a_path, words)):
        raise click.UsageError("--corpora takes one file or folder for each side; put each side's files in a folder")
    if plot is not None:
        if plot == STANDARD_STREAM:
            raise click.UsageError("the results take standard output, so give --plot a file's name")
        check_picture(plot, inputs)
    # The cheap part comes first, so that a mistyped word is reported before any shuffling.
    comparison = ptbvec.compare(old, new, min_count=options.pop("min_count"))
    known = [word for word in words if _is_compared(comparison, word)]
    if words and not known:
        return 1
    if options["corpora"]:
        with working(options, quiet):
            comparison.run_test(**options)
    changes = comparison.changes(known or comparison.ranked(fdr)[:n], neighbours=neighbours)
    _print(changes, style, is_tested=comparison.test is not None)
    if not quiet:
        say(_summary(comparison, fdr))
    if plot is not None:
        if not changes:
            raise WordError("no word passed the test, so there is nothing to --plot; name a WORD")
        comparison.plot(known or changes[0].word, plot, neighbours=neighbours)
    return int(len(known) < len(words))


def _is_compared(comparison: Comparison, word: str) -> bool:
    try:
        comparison.spelling(word)
    except WordError as error:
        say(str(error))
        return False
    return True


def _print(changes: Sequence[Change], style: str, is_tested: bool) -> None:
    tested = _TEST_COLUMNS if is_tested else ()
    # For a script the test adds columns at the end; for the eye the long lists go last.
    columns = (*_COLUMNS[:-2], *tested, *_COLUMNS[-2:]) if style == "table" else (*_COLUMNS, *tested)
    rows = [[getattr(change, column.name) for column in columns] for change in changes]
    if style == "table":
        columns = tuple(column._replace(name=column.name.removesuffix("_frequency")) for column in columns)
    Printer(style, columns).print(rows)


def _summary(comparison: Comparison, fdr: float) -> str:
    words, test = len(comparison.words), comparison.test
    if test is None:
        return f"{words:,} words compared; to tell change from chance, give --corpora"
    return (
        f"{len(comparison.ranked(fdr)):,} of {words:,} words changed, at a false discovery rate of {fdr:g}, "
        f"against {test.shuffles} shuffles of {test.units[0]:,} and {test.units[1]:,} {test.unit}"
    )

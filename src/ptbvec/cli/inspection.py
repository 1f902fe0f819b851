"""The commands that look inside a file: `show` and `info`."""

import json
from collections.abc import Sequence
from typing import Any

import click

import ptbvec
from ptbvec.cli.output import Column, Printer, format_option, say
from ptbvec.cli.shared import FILE, count_option, refuse_typed
from ptbvec.errors import OptionError, WordError

_MOST_WORDS_SHOWN_WHOLE = 100
_ROWS_AT_ONCE = 1024
_SPECS = {"cooccur": (".12g", ".6g"), "ppmi": (".6f", ".3f"), "vectors": (".6f", ".3f")}


@click.command()
@click.argument("file", type=FILE)
@click.argument("words", metavar="[WORD]...", nargs=-1)
@count_option("How many contexts for each word.", 10)
@format_option
def show(file: str, words: Sequence[str], n: int, style: str) -> int:
    """Print a file's numbers, a row a word.

    With WORDs, it lists their strongest contexts in counts or PPMI, and prints their rows of vectors.
    Without, it prints the whole of a small matrix, or all the vectors.

    \b
    Examples:
      ptbvec show cooccur.npz
      ptbvec show ppmi.npz toyota
    """
    result = ptbvec.load(file)
    if not words or isinstance(result, ptbvec.Vectors):
        refuse_typed("n", because="is for a WORD's contexts in a cooccur or ppmi file")
    known = []
    for word in words:
        try:
            known.append((word, result.row(word)))
        except WordError as error:
            say(str(error))
    if isinstance(result, ptbvec.Vectors):
        rows = known if words else list(zip(result.words, range(len(result)), strict=True))
        _print_rows(result.matrix, rows, [str(axis) for axis in range(result.dim)], result.kind, style)
    elif words:
        value = Column("count" if result.kind == "cooccur" else "ppmi", *_SPECS[result.kind])
        printer = Printer(style, [Column("word", heads_group=True), Column("context"), value])
        printer.print((word, *context) for word, _ in known for context in result.contexts(word, n))
    elif len(result) <= _MOST_WORDS_SHOWN_WHOLE:
        rows = list(zip(result.words, range(len(result)), strict=True))
        _print_rows(result.matrix.toarray(), rows, result.words, result.kind, style)
    else:
        raise OptionError(f"{len(result):,} words are too many to show whole; name some, or use ptbvec export")
    return int(len(known) < len(words))


def _print_rows(matrix: Any, rows: list[tuple[str, int]], titles: list[str], kind: str, style: str) -> None:
    if style == "json":
        printer = Printer(style, [Column("word"), Column("values")])
    else:
        printer = Printer(style, [Column(""), *(Column(title, *_SPECS[kind]) for title in titles)])
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        words, places = zip(*rows[start : start + _ROWS_AT_ONCE], strict=True)
        values = matrix[list(places)]
        printer.print_columns([words, values.tolist()] if style == "json" else [words, *values.T.tolist()])


@click.command()
@click.argument("file", type=FILE)
@format_option
def info(file: str, style: str) -> None:
    """Say what a file is: its kind, its sizes and every setting that made it.

    For vectors, share_kept is the share of the matrix's squared Frobenius norm that their dimensions hold.

    \b
    Example:
      ptbvec info vectors.npz
    """
    facts = ptbvec.load(file).info()
    if style == "json":
        Printer(style, [Column(name) for name in facts]).print([list(facts.values())])
    else:
        rows = [(name, json.dumps(value) if isinstance(value, bool) else value) for name, value in facts.items()]
        Printer(style, [Column("name"), Column("value")]).print(row for row in rows if row[1] is not None)

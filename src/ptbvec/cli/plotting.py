"""The `plot` command."""

from collections.abc import Sequence

import click

import ptbvec
from ptbvec.cli.output import Column, Printer
from ptbvec.cli.questions import Asker
from ptbvec.cli.shared import open_vectors, output_option, refuse_terminal, refuse_typed, vectors_option, vectors_path
from ptbvec.files import STANDARD_STREAM
from ptbvec.recipes import NEIGHBOURS
lazy from ptbvec.analysis.drawing import check_picture

_POINT = (Column("word"), Column("query"), Column("x", ".6f", ".3f"), Column("y", ".6f", ".3f"))
_DIMENSION = (Column("dim", "d"), Column("singular_value", ".6f", ".3f"), Column("share_kept", ".6f", ".1%"))


@click.command()
@click.argument("words", metavar="[WORD]...", nargs=-1)
@output_option()
@click.option(
    "-n", type=click.IntRange(0), metavar="N", default=NEIGHBOURS, show_default=True, help="Neighbours for each word."
)
@click.option("--axes", type=click.IntRange(0), nargs=2, metavar="X Y", help="Draw these two dimensions as they are.")
@click.option("--spectrum", is_flag=True, help="Draw the singular values, to choose --dim.")
@vectors_option
@click.option("--format", "style", type=click.Choice(["table", "tsv", "json"]), help="Also print the numbers drawn.")
def plot(
    words: Sequence[str],
    output: str,
    n: int,
    axes: tuple[int, int] | None,
    spectrum: bool,
    vectors: str | None,
    style: str | None,
) -> int:
    """Draw a map of words and their neighbours, as PNG, SVG or PDF by the name's ending.

    With no WORD, it draws the most frequent words.

    \b
    Examples:
      ptbvec plot toyota year bank -o map.png
      ptbvec plot --spectrum -o spectrum.svg
    """
    refuse_terminal(output)
    if style and output == STANDARD_STREAM:
        raise click.UsageError("-o - takes standard output, so --format can't")
    if n and not words:
        refuse_typed("n", because="is the number of each WORD's neighbours, and there is no WORD")
    check_picture(output, filter(None, [vectors_path(vectors)]))
    space = open_vectors(vectors)
    asker = Asker(space, guess=False)
    known = [word for word in words if spectrum or asker.term(word) is not None]
    if known or not words:
        drawn = ptbvec.plot(space, known, output=output, n=n, axes=axes, spectrum=spectrum)
        if style:
            Printer(style, _DIMENSION if spectrum else _POINT).print(drawn)
    return asker.status

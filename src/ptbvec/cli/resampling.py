"""The `stability` command."""

from collections.abc import Sequence
from typing import Any

import click

import ptbvec
from ptbvec.analysis.options import RESAMPLES, SEED, STABLE_NEIGHBOURS
from ptbvec.cli.output import Column, Printer, format_option, say
from ptbvec.cli.questions import Asker
from ptbvec.cli.shared import count_option, vectors_option
from ptbvec.cli.studying import (
    CommandWithCorpus,
    corpus_option,
    open_dense_vectors,
    study_option,
    working,
    working_options,
)

_COLUMNS = (
    Column("word", heads_group=True),
    Column("neighbour"),
    Column("cosine", ".6f", ".3f"),
    Column("share", ".6f", ".2f", bar=True),
    Column("low", ".6f", "z.3f"),
    Column("high", ".6f", ".3f"),
)


@click.command(cls=CommandWithCorpus)
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@corpus_option(required=True)
@count_option("How many neighbours.", STABLE_NEIGHBOURS)
@study_option("resamples", RESAMPLES)
@study_option("block_size")
@study_option("seed", SEED)
@vectors_option
@format_option
@working_options
def stability(
    words: Sequence[str], corpus: Sequence[str], vectors: str | None, style: str, quiet: bool, **options: Any
) -> int:
    """Show which of a word's neighbours survive resampling the corpus.

    It rebuilds the vectors from random halves of the documents. A neighbour's share is how often it stays
    in the top N: one that rests on a single document gets about 0.5 at most. Low and high bound the middle
    90% of its cosines. More words cost no more time.

    \b
    Example:
      ptbvec stability liberty terror --corpus speeches/
    """
    space = open_dense_vectors(vectors, corpus)
    asker = Asker(space, guess=False)
    if known := [word for word in words if asker.term(word) is not None]:
        with working(options, quiet):
            found = ptbvec.stability(space, known, corpus, **options)
        Printer(style, _COLUMNS).print(found.neighbours)
        if not quiet:
            say(f"{options['resamples']} resamples, each of half the {found.units:,} {found.unit}")
    return asker.status

"""The commands that ask about words: `query`, `similarity` and `analogy`."""

import re
from collections.abc import Sequence
from typing import Any

import click

from ptbvec.cli.output import COSINE, Column, Printer, format_option
from ptbvec.cli.questions import Asker, check_stdin_is_free, input_lines
from ptbvec.cli.shared import combined, count_option, has_piped_data, open_vectors, refuse_vector_files, vectors_option
from ptbvec.files import STANDARD_STREAM
lazy from ptbvec.results.space import Limits, Space, Term

common_options = combined(
    vectors_option,
    click.option("--guess", is_flag=True, help="Give an unseen word a vector from its spelling."),
    format_option,
)
neighbour_options = combined(
    count_option("How many neighbours."),
    click.option("--min-count", type=click.IntRange(1), metavar="N", help="Leave out rarer neighbours."),
    click.option("--min-cosine", type=click.FloatRange(-1, 1), metavar="X", help="Leave out further neighbours."),
    click.option("--frequencies", is_flag=True, help="Add each neighbour's frequency."),
)


class _NeighbourPrinter:
    def __init__(self, space: Space, style: str, labels: Sequence[Column], frequencies: bool, **limits: Any) -> None:
        if frequencies and space.counts is None:
            raise click.UsageError("--frequencies needs word frequencies, and imported vectors have none")
        self._space, self._limits = space, Limits(**limits)
        self._counts = space.counts if frequencies else None
        extra = [Column("frequency", "d", ",d")] if frequencies else []
        self._printer = Printer(style, [*labels, Column("neighbour"), COSINE, *extra])

    def print(self, labels: Sequence[Sequence[str]], sums: Sequence[Sequence[Term]], signs: Sequence[int]) -> None:
        """`labels` has a sequence for each label column, with an item for each sum."""
        for batch, hits in self._space.search(sums, signs, self._limits):
            asked = (hits.queries + batch.start).tolist()
            columns: list[Sequence[Any]] = [[column[number] for number in asked] for column in labels]
            columns += [self._space.vocabulary.words_at(hits.rows), hits.cosines.tolist()]
            if self._counts is not None:
                columns.append(self._counts[hits.rows].tolist())
            self._printer.print_columns(columns)


@click.command()
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("-p", "--plus", multiple=True, metavar="WORD", help="Add this word to each query. Repeatable.")
@click.option("-m", "--minus", multiple=True, metavar="WORD", help="Subtract this word. Repeatable.")
@click.option("--all", "every_word", is_flag=True, help="Query every word.")
@neighbour_options
@common_options
def query(
    words: Sequence[str],
    plus: Sequence[str],
    minus: Sequence[str],
    every_word: bool,
    vectors: str | None,
    guess: bool,
    style: str,
    **options: Any,
) -> int:
    """List each word's nearest neighbours by cosine.

    With no WORD, it reads a word a line from standard input. A ppmi or cooccur file may stand for the
    vectors; then its sparse rows are compared.

    \b
    Examples:
      ptbvec query toyota
      ptbvec query king - man + woman -n 10
    """
    if words and every_word:
        raise click.UsageError("give words or --all, not both")
    refuse_vector_files(words)
    if plus and not (words or every_word) and (vectors == STANDARD_STREAM or not has_piped_data()):
        words, plus = plus[:1], plus[1:]
    if not (words or every_word):
        check_stdin_is_free(vectors)
    space = open_vectors(vectors)
    if parts := _written_sum(words, space):
        terms = list(zip(parts[1::2], parts[2::2], strict=True))
        words = parts[:1]
        plus = [*(word for sign, word in terms if sign == "+"), *plus]
        minus = [*(word for sign, word in terms if sign == "-"), *minus]
    asker = Asker(space, guess)
    printer = _NeighbourPrinter(space, style, [Column("query", heads_group=True)], **options)
    _, found = asker.answerable([[*minus, *plus]])
    if not found:
        return asker.status
    signs = [1] + [-1] * len(minus) + [1] * len(plus)
    suffix = "".join([*(f" - {word}" for word in minus), *(f" + {word}" for word in plus)])

    def answer(asked: Sequence[str], terms: Sequence[Term]) -> None:
        printer.print([[word + suffix for word in asked]], [[term, *found[0]] for term in terms], signs)

    if every_word:
        rows = space.answerable_rows()
        answer(space.vocabulary.words_at(rows), rows.tolist())
        return 0
    for batch in [words] if words else input_lines():
        known = [(word, term) for word in batch if (term := asker.term(word)) is not None]
        answer([word for word, _ in known], [term for _, term in known])
    return asker.status


def _written_sum(words: Sequence[str], space: Space) -> Sequence[str]:
    """The words and signs of `king - man + woman`, typed in quotes or not. Empty for anything else."""
    parts = re.split(r" +([-+]) +", words[0]) if len(words) == 1 and words[0] not in space else words
    signs = [part in ("+", "-") for part in parts]
    return parts if len(parts) > 2 and signs == [False, True] * (len(parts) // 2) + [False] else []


def _open_for(words: Sequence[str], size: int, vectors: str | None) -> Space:
    refuse_vector_files(words)
    if not words:
        check_stdin_is_free(vectors)
    elif len(words) != size:
        raise click.UsageError(f"give {size} words, or none to read them from standard input")
    return open_vectors(vectors)


@click.command()
@click.argument("words", metavar="[A B]", nargs=-1)
@common_options
def similarity(words: Sequence[str], vectors: str | None, guess: bool, style: str) -> int:
    """Give the cosine of two words. With none, it reads a pair a line from standard input.

    \b
    Example:
      ptbvec similarity car truck
    """
    space = _open_for(words, 2, vectors)
    asker, printer = Asker(space, guess), Printer(style, [Column("a"), Column("b"), COSINE])
    for questions in asker.batches(words, 2):
        asked, pairs = asker.answerable(questions)
        printer.print_columns([*zip(*asked, strict=True), space.similarities(pairs).tolist()])
    return asker.status


@click.command()
@click.argument("words", metavar="[A B C]", nargs=-1)
@neighbour_options
@common_options
def analogy(words: Sequence[str], vectors: str | None, guess: bool, style: str, **options: Any) -> int:
    """A is to B as C is to what? With no words, it reads three a line from standard input.

    The answers are the words nearest to B - A + C, other than those three.

    \b
    Example:
      ptbvec analogy man king woman
    """
    space = _open_for(words, 3, vectors)
    asker = Asker(space, guess)
    printer = _NeighbourPrinter(space, style, [Column(name) for name in "abc"], **options)
    for questions in asker.batches(words, 3):
        asked, sums = asker.answerable(questions)
        printer.print(list(zip(*asked, strict=True)), sums, [-1, 1, 1])
    return asker.status

"""Questions from the arguments or from standard input, turned into what the search takes."""

import sys
from collections.abc import Iterator, Sequence

import click

from ptbvec.cli.output import say
from ptbvec.errors import WordError
from ptbvec.files import STANDARD_STREAM
lazy from ptbvec.results.space import Space, Term

_READ_AT_ONCE = 1 << 16
_MOST_SUGGESTIONS = 20  # each is a pass over the vocabulary, and nobody reads thousands


def check_stdin_is_free(vectors: str | None) -> None:
    if vectors == STANDARD_STREAM:
        raise click.UsageError("-v - takes standard input, so give the words as arguments")


def input_lines() -> Iterator[list[str]]:
    """The lines that have arrived: many at once from a file, and each as it comes from a person or a program."""
    if sys.stdin.isatty():
        say("reading from the terminal, a line at a time; end with Ctrl-D")
    unfinished = b""
    while arrived := sys.stdin.buffer.read1(_READ_AT_ONCE):  # type: ignore[union-attr]
        whole, _, unfinished = (unfinished + arrived.replace(b"\r", b"\n")).rpartition(b"\n")
        yield _lines(whole)
    yield _lines(unfinished)


def _lines(text: bytes) -> list[str]:
    return [word for line in text.decode("utf-8-sig", "replace").split("\n") if (word := line.strip(" \t"))]


class Asker:
    """Reports each question that can't be answered, and lets the others go on."""

    def __init__(self, space: Space, guess: bool) -> None:
        self._space, self._guess = space, guess
        self._failures = 0

    @property
    def status(self) -> int:
        return int(self._failures > 0)

    def fail(self, message: str) -> None:
        self._failures += 1
        say(message)

    def term(self, word: str) -> Term | None:
        try:
            term = self._space.term(word, self._guess, suggest=self._failures < _MOST_SUGGESTIONS)
        except WordError as error:
            self.fail(str(error))
            return None
        if not isinstance(term, int):
            say(f"{word!r} has no vector of its own, so one was guessed from its spelling")
        return term

    def answerable(self, questions: Sequence[Sequence[str]]) -> tuple[list[Sequence[str]], list[list[Term]]]:
        asked, terms = [], []
        for words in questions:
            found = [term for term in map(self.term, words) if term is not None]
            if len(found) == len(words):
                asked.append(words)
                terms.append(found)
        return asked, terms

    def batches(self, words: Sequence[str], size: int) -> Iterator[Sequence[Sequence[str]]]:
        """Questions of `size` words: the arguments, or else a line each. Tabs part words that hold spaces."""
        if words:
            yield [words]
            return
        for lines in input_lines():
            questions = [_split(line, size) for line in lines]
            for line, question in zip(lines, questions, strict=True):
                if len(question) != size:
                    self.fail(f"{line[:100]!r} is not {size} words; part them with tabs if any holds a space")
            yield [question for question in questions if len(question) == size]


def _split(line: str, size: int) -> list[str]:
    for separator in ("\t", None, ",", ";"):
        words = [word.strip() for word in line.split(separator) if word.strip()]
        # `a, b` is parted by its comma, and `a ,` is not.
        if len(words) == size and not (separator is None and all(w[1:].endswith((",", ";")) for w in words[:-1])):
            return words
    return line.split()

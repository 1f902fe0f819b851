"""Removes what a publisher added to a text. Line ends stay, so that line numbers still match the file."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ptbvec.corpus.compression import BLOCK_BYTES
from ptbvec.corpus.decoding import whole_lines


class _Marks(NamedTuple):
    opening: re.Pattern[bytes]  # the work starts after this
    closing: re.Pattern[bytes]  # and ends before this
    inline: re.Pattern[bytes]


def _marks(*patterns: str) -> _Marks:
    return _Marks(*(re.compile(pattern.encode(), re.MULTILINE | re.IGNORECASE) for pattern in patterns))


_PUBLISHERS = {
    "gutenberg": _marks(
        r"^\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,400}\*+|^\*END\*.{0,5}THE SMALL PRINT.*",
        r"^(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG",
        # Illustrations, and the underscores that stand for italics.
        r"\[Illustration[^\]]{0,1000}\]|_(?:(?<![a-z0-9\x80-\xff]_)|(?![a-z0-9]))",
    ),
    "aozora": _marks(
        r"^-{20,}\n(?:.*\n){1,60}?-{20,}$",
        r"^底本(?:：|:)",
        r"《.{0,300}?》|｜|(?:※)?［＃(?:［＃.{0,300}?］|.){0,600}?］",
    ),
}


def stripped(blocks: Iterable[bytes], publisher: str) -> Iterator[bytes]:
    """Works may follow one another in a stream. Text with no opening mark is taken to have no header."""
    marks = _PUBLISHERS[publisher]
    inside = None
    for text in whole_lines(blocks, BLOCK_BYTES):
        if inside is None:
            opening, closing = marks.opening.search(text), marks.closing.search(text)
            inside = not opening or bool(closing and closing.start() < opening.start())
        position, kept = 0, []
        while position < len(text):
            mark = (marks.closing if inside else marks.opening).search(text, position)
            stop = len(text) if not mark else mark.start() if inside else mark.end()
            part = text[position:stop]
            kept.append(marks.inline.sub(lambda match: _line_ends(match[0]), part) if inside else _line_ends(part))
            position, inside = stop, inside != bool(mark)
        yield b"".join(kept)


def _line_ends(text: bytes) -> bytes:
    return b"\n" * text.count(b"\n")

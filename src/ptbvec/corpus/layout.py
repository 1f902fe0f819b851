"""Tells hard-wrapped prose from text with a sentence or paragraph a line, and finds its paragraphs."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

HEAD_BYTES = 1 << 16  # how much of a document is looked at
LOOKAHEAD_BYTES = 256
_WIDTHS = range(30, 161)
_SENTENCE_END = re.compile(r"[.!?।][\"'”’»)\]]*$")
_LINE_AFTER_SENTENCE = re.compile(rb"""(?:[.!?"')\]]|\xe2\x80[\x99\x9d]|\xc2\xbb|\xe0\xa5\xa4)[ \t]*\n""")
_PUNCTUATION_INSIDE = re.compile(r"\w[,;:.!?।] ")
_FIRST_WORD = re.compile(rb"\S{0,200}")
_FEW_LINES = 8
_MOST_LINES = 400


class Wrap(NamedTuple):
    width: int
    has_blank_lines: bool


def find_wrap(head: bytes) -> Wrap | None:
    """A wrapped line ends because the next word would not fit, wherever the sentence has got to."""
    lines = head[:HEAD_BYTES].decode(errors="ignore").strip().split("\n")
    neighbours = list(pairwise(lines))
    continued = [(line.rstrip(), after) for line, after in neighbours if line.strip() and after.strip()]
    # Each paragraph but the last ends before a blank line; most should be longer than a line.
    paragraph_ends = sum(1 for line in lines if line.strip()) - len(continued) - 1
    if len(continued) < max(1, paragraph_ends // 4):
        return None
    continued = continued[:: 1 + len(continued) // _MOST_LINES]
    lengths = sorted(len(line) for line, _ in continued)
    width = lengths[len(lengths) * 97 // 100]
    if width not in _WIDTHS:
        return None
    full = [line for line, after in continued if len(line) + 1 + len(after.split(None, 1)[0]) > 0.88 * width]
    has_blank_lines = paragraph_ends * 100 >= len(lines)
    if len(full) < (0.5 if has_blank_lines else 0.65) * len(continued) or len(continued) + paragraph_ends < 2:
        return None
    # In a handful of lines even lengths may be chance, so sentences must be seen to run on.
    if len(full) < _FEW_LINES and sum(after[0].islower() for _, after in continued) <= len(continued) // 2:
        return None
    mid_sentence = sum(1 for line in full if not _SENTENCE_END.search(line, len(line) - 4)) / len(full)
    punctuated = sum(1 for line in full if _PUNCTUATION_INSIDE.search(line)) / len(full)
    # Lists of IDs and tokenized sentences can have even lengths too, but not the marks of prose.
    is_prose = punctuated >= 0.2 or (has_blank_lines and _paragraphs_end_short(neighbours, width))
    return Wrap(width, has_blank_lines) if mid_sentence > 0.6 and is_prose else None


def _paragraphs_end_short(neighbours: list[tuple[str, str]], width: int) -> bool:
    last = [len(line) for line, after in neighbours if line.strip() and not after.strip()]
    return sum(length < 0.8 * width for length in last) >= 0.4 * len(last)


def paragraph_ends(text: bytes, following: bytes, width: int) -> np.ndarray:
    """In wrapped prose without blank lines: the offsets just past lines that end with room to spare."""
    letters = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(letters == ord("\n")) + 1
    if not len(ends):
        return ends
    starts = np.append(0, ends[:-1])
    lengths = np.add.reduceat((letters[: ends[-1]] & 0xC0) != 0x80, starts, dtype=np.int64) - 1
    is_end = lengths < width // 2
    context = text + following
    for match in _LINE_AFTER_SENTENCE.finditer(text):
        line = np.searchsorted(ends, match.end())
        word = _FIRST_WORD.match(context, match.end())[0].decode(errors="ignore")  # type: ignore[index]
        is_end[line] |= not word or lengths[line] + 1 + len(word) < width  # no word: the next line is indented
    return ends[is_end]

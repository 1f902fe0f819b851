"""Text to tokens, working on distinct pieces only.

Text is first cut after every white-space byte. `Hi, hi, hi,` has three pieces but only two distinct
ones, `Hi,` and `hi,`, and a large batch has about one in twenty; only those are ever tokenized.
"""

import re
import unicodedata
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ptbvec.options import Settings
from ptbvec.spelling import normalise
lazy from ptbvec.corpus.japanese import japanese_words

LONGEST_TOKEN = 1000  # bytes

# RE2. The joiners U+200C and U+200D are part of the spelling in Persian and in Indic scripts.
_LETTER = r"[\p{L}\p{M}\p{N}_\x{200C}\x{200D}]"
_STEM = rf"(?:[\p{{Nd}}]+(?:[.,][\p{{Nd}}]+)+|{_LETTER})+"
_SYMBOL = r"[^\s](?:[\p{M}\x{1F3FB}-\x{1F3FF}]|\x{200D}[\p{S}])*"
_TOKEN = rf"</?[\p{{L}}_]+>|{_STEM}(?:'[\p{{L}}]{_LETTER}*)*|{_SYMBOL}"
_SPACE = r"[\pZ\p{Cc}]"
_NEEDS_CONTEXT = r"[^[:graph:]]|['<]|\d[.,]\d"  # in any other piece, each mark is simply a token
_UNSPACED_SCRIPT = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"


def piece_ends(letters: np.ndarray, tokenizer: str) -> np.ndarray:
    if tokenizer == "none":
        return np.flatnonzero(letters == ord("\n")) + 1
    ends = np.flatnonzero((letters == ord(" ")) | (letters - np.uint8(ord("\t")) < 5))
    ends += 1
    return ends


def tokens_of(pieces: Any, tokenizer: str, settings: Settings) -> Any:
    """A list of tokens for each piece. Some may be empty strings, which count for nothing."""
    pieces = pc.ascii_trim_whitespace(pieces)
    if tokenizer == "words":
        return _words(pieces, settings["keep_case"])
    if tokenizer == "ja":
        tokens = japanese_words(pieces.to_pylist(), settings["keep_case"], settings["lemma"])
        return pa.array(tokens, pa.list_(pa.string()))
    return one_each(on_one_line(pieces) if tokenizer == "none" else pieces)


def one_each(tokens: Any) -> Any:
    return pa.ListArray.from_arrays(np.arange(len(tokens) + 1, dtype=np.int32), tokens)


def on_one_line(tokens: Any) -> Any:
    return pc.replace_substring_regex(tokens, r"\r\n|[\t\n\r]", " ")


def in_unspaced_script(tokens: Any) -> np.ndarray:
    found = pc.invert(pc.string_is_ascii(tokens)).to_numpy(zero_copy_only=False, writable=True)
    found[found] = pc.match_substring_regex(tokens.filter(found), _UNSPACED_SCRIPT).to_numpy(zero_copy_only=False)
    return found


def _words(pieces: Any, keep_case: bool) -> Any:
    # Python's own lower() and NFC, as in a query: Arrow's differ from them.
    pieces = _replaced(
        pieces if keep_case else pc.ascii_lower(pieces),
        pc.invert(pc.string_is_ascii(pieces)),
        lambda some: pa.array(normalise("\n".join(some.to_pylist()), keep_case).split("\n"), pa.string()),
    )
    pieces = _replaced(pieces, pc.invert(pc.ascii_is_alnum(pieces)), _spaced_out)
    return pc.ascii_split_whitespace(pieces)


def _spaced_out(pieces: Any) -> Any:
    """The full pattern is slow, and only one piece in seven needs it."""
    is_hard = pc.match_substring_regex(pieces, _NEEDS_CONTEXT)
    pieces = _replaced(pieces, pc.invert(is_hard), lambda some: pc.replace_substring_regex(some, r"\W", r" \0 "))
    return _replaced(pieces, is_hard, _spaced_out_in_context)


def _spaced_out_in_context(pieces: Any) -> Any:
    pieces = pc.replace_substring_regex(pieces, _SPACE, " ")
    return pc.replace_substring_regex(pieces, _narrowed(_TOKEN, "".join(pieces.to_pylist())), r"\0 ")


def _narrowed(pattern: str, text: str) -> str:
    """Lists each category's characters in this text. Arrow compiles at each call, and whole categories are slow."""
    categories = {character: unicodedata.category(character) for character in set(text)}

    def listed(match: re.Match[str]) -> str:
        members = (character for character, category in categories.items() if category.startswith(match[1]))
        return "".join(rf"\x{{{ord(member):x}}}" for member in members) or r"\x00"

    return re.sub(r"\\p\{(\w+)\}", listed, pattern)


def _replaced(pieces: Any, chosen: Any, change: Any) -> Any:
    some = pieces.filter(chosen)
    return pc.replace_with_mask(pieces, chosen, change(some)) if len(some) else pieces

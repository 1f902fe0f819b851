"""Japanese words, by Sudachi."""

import re
import threading
from functools import cache
from typing import Any

from ptbvec.errors import needs_extra
from ptbvec.spelling import normalise

# Sudachi refuses more than 49,149 bytes, and its own normalising can lengthen text elevenfold.
_SENTENCE = re.compile(r"[^。！？]{1,1000}[。！？]?|[。！？]")
_this_thread = threading.local()


@cache
def _dictionary() -> Any:
    with needs_extra("ja", "--tokenizer ja"):
        from sudachipy import Dictionary

        return Dictionary(dict="core")


def japanese_words(pieces: list[str], keep_case: bool, lemma: bool) -> list[list[str]]:
    if not hasattr(_this_thread, "tokenize"):
        _this_thread.tokenize = _dictionary().tokenizer().tokenize
    tokenize = _this_thread.tokenize

    def words(piece: str) -> list[str]:
        forms = [
            morpheme.dictionary_form() if lemma else morpheme.surface()
            for sentence in _SENTENCE.findall(normalise(piece, keep_case=True))
            for morpheme in tokenize(sentence)
        ]
        return normalise(" ".join(forms), keep_case).split()

    return [words(piece) for piece in pieces]

"""Treebank's annotated forms to plain text, a sentence a line.

`[ Acme/NNP Mills/NNP ] won/VBD ./.` and `( (S (NP Acme Mills) (VP won) .))` both give `Acme Mills won .`
"""

import re

import numpy as np

from ptbvec.errors import CorpusError

_NOTICE = re.compile(r"^\*x\*.*", re.MULTILINE)
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {r"\/": "/", r"\*": "*"}
_CLITIC = re.compile(r" (n't|'(?:s|re|ve|ll|d|m))(?!\S)", re.IGNORECASE)

_RULE = re.compile(r"^={3,}[ \t]*$", re.MULTILINE)
_CHUNK_BRACKET = re.compile(r"(?<!\S)[\[\]](?!\S)")
_UNTAGGED = re.compile(r"(?<!\S)(?!\S+/[^\s/]+(?!\S))\S+")
_BLANK_LINE = re.compile(r"\n[ \t]*(?=\n)")
_FULL_STOP = re.compile(r"/\.(?!\S)(?:\s+\S+/(?:''|\)|-RRB-)(?!\S))*")
_TAGGED_TRACE = re.compile(r"(?<!\S)\S+/-NONE-(?!\S)")
_TAG = re.compile(r"/[^\s/]+(?!\S)")

_EMPTY_NODE = re.compile(r"\(-NONE-\s[^()]*\)|(?:\(SBAR|\(WH[A-Z]+)[^\s()]*\s+0(?=[\s)])")
_LABEL = re.compile(r"\([^\s()]*")
_TRACE = re.compile(r"(?<!\S)\*(?:[A-Z?]{1,3}\*)?(?:-\d+)?(?!\S)")
_SENTENCE_END = "\0"  # no text holds one


def tagged_text(text: str, name: str) -> str:
    text = _CHUNK_BRACKET.sub(" ", _RULE.sub("", _NOTICE.sub("", text)))
    if word := _UNTAGGED.search(text):
        line = text.count("\n", 0, word.start()) + 1
        raise CorpusError(f"{name}, line {line}: {word[0][:40]!r} is not word/TAG; try --input-format text")
    text = _FULL_STOP.sub(rf"\g<0> {_SENTENCE_END} ", text)
    text = _BLANK_LINE.sub(f" {_SENTENCE_END} ", text)
    return _sentences(_TAG.sub("", _TAGGED_TRACE.sub("", text)))


def parsed_text(text: str, name: str) -> str:
    letters = np.frombuffer(_NOTICE.sub("", text).encode(), np.uint8)
    closes = letters == ord(")")
    depth = np.cumsum((letters == ord("(")).view(np.int8) - closes.view(np.int8), dtype=np.int32)
    outside = (depth < 0) | ((depth == 0) & ~closes & (letters > ord(" ")))
    if outside.any() or (len(depth) and depth[-1]):
        # An unclosed tree starts just after the last point where all were closed.
        offset = outside.argmax() if outside.any() else np.flatnonzero(np.pad(depth, (1, 0)) == 0)[-1]
        line = np.count_nonzero(letters[:offset] == ord("\n")) + 1
        fault = "text or a bracket outside any tree" if outside.any() else "a tree that is never closed"
        raise CorpusError(f"{name}, line {line}: {fault}; mend it, or try --input-format text")
    text = np.insert(letters, np.flatnonzero(closes & (depth == 0)) + 1, ord(_SENTENCE_END)).tobytes().decode()
    leaves = _LABEL.sub(" ", _EMPTY_NODE.sub(" ", text)).replace(")", " ")
    return _sentences(_TRACE.sub("", leaves))


def as_written(text: str) -> str:
    """Undoes Treebank's own tokenizing, so that `do n't` gives the word that raw text would."""
    return _CLITIC.sub(r"\1", text).replace("``", '"').replace("''", '"')


def _sentences(text: str) -> str:
    for escape, plain in _ESCAPES.items():
        text = text.replace(escape, plain)
    sentences = (" ".join(sentence.split()) for sentence in text.split(_SENTENCE_END))
    return "\n".join(filter(None, sentences))

"""The user's lists of stop words, kept words and phrases, spelled as the corpus's tokens are."""

import os
import re

import numpy as np

from ptbvec.corpus.batches import Batch, Style
from ptbvec.corpus.chunks import tokenize_batch
from ptbvec.errors import OptionError
from ptbvec.files import read_text
from ptbvec.options import Settings, WordList, flag
from ptbvec.spelling import PHRASE_JOINER, normalise

_LONGEST_PHRASE = 20
_PARTED_WORDS = re.compile(r"[^\W\d][,;]\w")


def read_entries(option: str, given: WordList) -> list[str]:
    lines = read_text(given).split("\n") if isinstance(given, str | os.PathLike) else list(given)
    if not all(isinstance(line, str) for line in lines):
        raise OptionError(f"{flag(option)} takes a path, or a list of strings")
    entries = [entry for line in lines if (entry := line.replace("\n", " ").strip(" \t\r"))]
    if not entries and option == "vocab":
        raise OptionError(f"{flag(option)} lists no words")
    return entries


def as_words(option: str, entries: list[str], settings: Settings) -> list[str]:
    """An entry is one word, or a phrase that will have been joined into one."""
    if settings["tokenizer"] in ("words", "ja"):
        entries = [normalise(entry, settings["keep_case"]) for entry in entries]
    if settings["tokenizer"] != "none":
        if entry := next((entry for entry in entries if _is_several_words(entry, settings)), None):
            raise OptionError(f"{flag(option)} takes one word a line, not {entry[:40]!r}")
        entries = [entry.replace(" ", PHRASE_JOINER) for entry in entries]
    return sorted(set(filter(None, entries)))


def _is_several_words(entry: str, settings: Settings) -> bool:
    """Such an entry could match no token, so the list would silently do nothing."""
    if "\t" in entry or (" " in entry.strip() and not settings["phrases"]):
        return True
    return settings["tokenizer"] in ("words", "ja") and _PARTED_WORDS.search(entry) is not None


def as_phrases(entries: list[str], settings: Settings) -> list[str]:
    """Each entry's tokens with spaces between. `united_states` may stand for `united states`."""
    tokenizer = settings["tokenizer"] if settings["tokenizer"] in ("words", "ja") else "whitespace"
    text = "".join(f"{entry if ' ' in entry else entry.replace(PHRASE_JOINER, ' ')}\n" for entry in entries).encode()
    batch = Batch(Style("text", tokenizer, "line"), text, np.zeros(0, int), ["--phrases"], np.ones(1, int))
    chunk, tally = tokenize_batch(batch, settings, keep_text=False)
    tokens = np.array(tally.words.to_pylist(), object)[chunk.ids]
    phrases = [line for line in np.split(tokens, chunk.line_ends) if len(line) > 1]
    if any(len(phrase) > _LONGEST_PHRASE for phrase in phrases):
        raise OptionError(f"--phrases takes one phrase a line, of at most {_LONGEST_PHRASE} tokens")
    return sorted({" ".join(phrase) for phrase in phrases})

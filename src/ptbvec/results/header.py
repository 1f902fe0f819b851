"""The part that every file has: the words, their frequencies, and the record of how it was made."""

import json
from typing import Any, NamedTuple

import numpy as np

from ptbvec.errors import FileError, OptionError
from ptbvec.options import COOCCUR, PPMI, SVD, Settings, checked_value
from ptbvec.recipes import RECIPES
from ptbvec.store.reader import NpzReader
from ptbvec.vocabulary import Vocabulary

FORMAT_VERSION = 1
KINDS = ("cooccur", "ppmi", "vectors")
TOKEN_FACTS = ("tokens", "tokens_too_long", "documents_unwrapped")
WORD_LISTS = ("phrases", "stopwords", "vocab")


class Header(NamedTuple):
    vocabulary: Vocabulary
    meta: dict[str, Any]
    word_lists: dict[str, list[str]]

    def after(self, kind: str, recipe: str, settings: Settings, **facts: Any) -> Header:
        """The header of the next stage's result."""
        changes = {"kind": kind, "recipe": recipe, "settings": self.meta["settings"] | settings}
        return self._replace(meta=self.meta | changes | facts)

    def arrays(self) -> dict[str, np.ndarray]:
        meta = json.dumps(self.meta | {"format_version": FORMAT_VERSION}, sort_keys=True)
        arrays = {"meta": np.array(meta), "words": np.frombuffer(self.vocabulary.text, np.uint8)}
        if self.vocabulary.counts is not None:
            arrays["counts"] = self.vocabulary.counts
        for name, words in sorted(self.word_lists.items()):
            arrays[name] = np.frombuffer("\n".join(words).encode(), np.uint8)
        return arrays


def read_header(file: NpzReader) -> Header:
    meta = _read_meta(file)
    counted = "counts" in file or meta["recipe"] is not None
    vocabulary = Vocabulary(_read_text(file, "words"), file.array("counts", "i") if counted else None)
    counts = vocabulary.counts
    if counts is not None and (len(counts) != len(vocabulary) or counts.min() < 1):
        raise file.damaged("its words and counts don't match")
    named = [name for name in WORD_LISTS if meta["settings"].get(name)]
    lists = {name: [word for word in _read_text(file, name).decode().split("\n") if word] for name in named}
    return Header(vocabulary, meta, lists)


def _read_text(file: NpzReader, name: str) -> bytes:
    text = file.array(name, "u").tobytes()
    try:
        text.decode()
    except UnicodeDecodeError:
        raise file.damaged(f"{name} is not UTF-8") from None
    return text


def _read_meta(file: NpzReader) -> dict[str, Any]:
    try:
        meta = json.loads(file.array("meta", "U", 0).tobytes().decode("utf-32-le"))
        version = meta["format_version"]
        if version > FORMAT_VERSION:
            raise FileError(
                f"{file.name} has format version {version}, and this ptbvec reads up to {FORMAT_VERSION}; "
                "upgrade ptbvec"
            )
        if meta["kind"] in KINDS and _is_sound(meta):
            return meta
    except ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError, OptionError:
        pass
    raise file.damaged("its meta can't be understood")


def _is_sound(meta: dict[str, Any]) -> bool:
    settings, recipe = meta["settings"], meta["recipe"]
    if recipe is None:  # imported
        return meta["kind"] == "vectors" and settings == {}
    stages = (COOCCUR, PPMI, SVD)[: 1 + KINDS.index(meta["kind"])]
    for option in (*stage for stage in stages):
        value = settings[option.name]
        is_needed = all(option.name in defaults for defaults in RECIPES.values())
        if (value is not None or is_needed) and checked_value(option, value) != value:
            return False
    return recipe in RECIPES and all(type(meta[name]) is int for name in (*TOKEN_FACTS, "words_dropped"))

"""Which words get a row, and in what order."""

import hashlib
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ptbvec.errors import CorpusError
from ptbvec.options import Settings
from ptbvec.recipes import BY_SIZE, min_count_for
from ptbvec.vocabulary import Vocabulary


class Pruned(NamedTuple):
    vocabulary: Vocabulary
    rows: np.ndarray  # for each word given, its row or -1
    min_count: int
    digest: str
    words_dropped: int  # for their frequency alone


def listed_rows(words: Any, word_lists: dict[str, list[str]]) -> np.ndarray:
    """Which words the stop-word and vocabulary lists let through."""
    allowed = pc.binary_length(words).to_numpy() > 0
    for name, wanted in (("stopwords", False), ("vocab", True)):
        if name in word_lists:
            is_listed = pc.is_in(words, pa.array(word_lists[name], words.type))
            allowed &= is_listed.to_numpy(zero_copy_only=False) == wanted
    return allowed


def prune(words: Any, counts: np.ndarray, allowed: np.ndarray, settings: Settings) -> Pruned:
    """`words` are in order of first appearance. Equal frequencies go by spelling, as shards know no more."""
    by_spelling = pc.sort_indices(words).to_numpy().astype(np.intp)
    by_spelling = by_spelling[allowed[by_spelling]]
    if not len(by_spelling):
        raise CorpusError("--stopwords or --vocab leaves no word of the corpus")
    digest = hashlib.sha256(_joined(words.take(by_spelling)))
    digest.update(counts[by_spelling].astype("<i8").data)
    min_count = settings["min_count"]
    if min_count == BY_SIZE:
        min_count = min_count_for(int(counts[allowed].sum()))
    kept = by_spelling[counts[by_spelling] >= min_count]
    if not len(kept):
        most = counts[allowed].max()
        raise CorpusError(f"--min-count {min_count} leaves no word: the most frequent has a count of {most}")
    kept = kept[np.argsort(-counts[kept], kind="stable")][: settings["max_vocab"]]
    if settings["order"] == "first":
        kept.sort()
    rows = np.full(len(words), -1, np.int32)
    rows[kept] = np.arange(len(kept))
    vocabulary = Vocabulary(_joined(words.take(kept)), counts[kept])
    return Pruned(vocabulary, rows, min_count, digest.hexdigest(), len(by_spelling) - len(kept))


def _joined(words: Any) -> bytes:
    everything = pa.LargeListArray.from_arrays([0, len(words)], words)
    return pc.binary_join(everything, pa.scalar("\n", words.type))[0].as_buffer().to_pybytes()

"""The `cooccur` stage: tokenize once, then count as often as needed."""

from typing import NamedTuple

import numpy as np

from ptbvec.corpus.decoding import codec_name
from ptbvec.corpus.reading import Corpus
from ptbvec.corpus.spool import Spool, read_spool
from ptbvec.counting.pruning import listed_rows, prune
from ptbvec.counting.segments import count_spool
from ptbvec.counting.weights import Weights
from ptbvec.counting.word_lists import as_phrases, as_words, read_entries
from ptbvec.errors import CorpusError, OptionError
from ptbvec.execution.executor import Executor
from ptbvec.options import COOCCUR, Settings
from ptbvec.recipes import settle
from ptbvec.results.header import WORD_LISTS, Header
from ptbvec.results.matrix import Matrix
lazy from ptbvec.counting.phrases import find_phrases, join_phrases


class Tokenized(NamedTuple):
    header: Header
    spool: Spool
    rows: np.ndarray  # for each of the spool's words, its row or -1


def tokenize_corpus(corpus: Corpus, recipe: str, given: Settings, executor: Executor) -> Tokenized:
    settings = settle(COOCCUR, recipe, given)
    settings["encoding"] = codec_name(settings["encoding"])
    if settings["lemma"] and settings["tokenizer"] != "ja":
        raise OptionError("--lemma needs --tokenizer ja")
    finds_phrases = isinstance(settings["phrases"], str) and settings["phrases"] == "auto"
    named = [name for name in WORD_LISTS if settings[name] is not None]
    entries = {name: read_entries(name, settings[name]) for name in named if name != "phrases" or not finds_phrases}
    # Files hold each list whole, and never its path.
    settings |= dict.fromkeys(entries, "list")
    spool = read_spool(corpus, settings, executor)
    lists = {
        name: as_phrases(lines, spool.settings) if name == "phrases" else as_words(name, lines, spool.settings)
        for name, lines in entries.items()
    }
    if finds_phrases and len(spool.counts):
        lists["phrases"] = find_phrases(spool, listed_rows(spool.words, {}), executor)
    return _pruned(spool, recipe, lists, executor)


def tokenize_again(corpus: Corpus, header: Header, executor: Executor, keep_text: bool = False) -> Tokenized:
    """Reads a corpus just as it was read for `header`, and refuses any other."""
    if not header.meta.get("recipe"):
        raise CorpusError("these vectors were imported, so there is no record of how their corpus was read")
    settings = {option.name: header.meta["settings"].get(option.name) for option in COOCCUR}
    spool = read_spool(corpus, settings, executor, keep_text)
    again = _pruned(spool, header.meta["recipe"], header.word_lists, executor)
    if again.header.meta["digest"] != header.meta.get("digest"):
        raise CorpusError(
            f"this is not the corpus that the vectors were made from: its words differ "
            f"({again.header.meta['tokens']:,} tokens against {header.meta['tokens']:,})"
        )
    return again


def _pruned(spool: Spool, recipe: str, lists: dict[str, list[str]], executor: Executor) -> Tokenized:
    if lists.get("phrases"):
        spool = join_phrases(spool, lists["phrases"], executor)
    too_long = int(spool.counts[~listed_rows(spool.words, {})].sum())
    tokens = int(spool.counts.sum()) - too_long
    if not tokens:
        cause = "it has no row that passes --where" if spool.settings["where"] else "it holds no text"
        raise CorpusError(f"the corpus is empty: {'every token is too long' if too_long else cause}")
    pruned = prune(spool.words, spool.counts, listed_rows(spool.words, lists), spool.settings)
    meta = {
        "kind": "cooccur",
        "recipe": recipe,
        "settings": spool.settings | {"min_count": pruned.min_count},
        "tokens": tokens,
        "tokens_too_long": too_long,
        "words_dropped": pruned.words_dropped,
        "documents_unwrapped": spool.unwrapped,
        "digest": pruned.digest,
    }
    return Tokenized(Header(pruned.vocabulary, meta, lists), spool, pruned.rows)


def count(tokenized: Tokenized, executor: Executor) -> Matrix:
    """The counts. Their blocks are worked out when the matrix is written or kept."""
    header = tokenized.header
    weights = Weights.of(header.meta["settings"]["weighting"], header.meta["settings"]["window"])
    assert header.vocabulary.counts is not None
    return Matrix(header, count_spool(tokenized.spool, tokenized.rows, header.vocabulary.counts, weights, executor))

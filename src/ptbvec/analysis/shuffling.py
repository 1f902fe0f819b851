"""Tests each word's change against splits of the same two corpora in which the units are dealt at random.

A split's two sides are counted and weighed afresh, and their PPMI rows are projected on the singular
vectors of both corpora together. Those know nothing of any split, so the real one is treated just as the
shuffled ones are, and no split needs an SVD of its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ptbvec import options as known
from ptbvec.analysis.change import FEWEST_WORDS, align, evidence
from ptbvec.analysis.rebuilding import ppmi_like, sample, vectors_like
from ptbvec.analysis.significance import p_values
from ptbvec.analysis.units import Units, divide
from ptbvec.corpus.reading import Corpus
from ptbvec.counting.pruning import listed_rows, prune
from ptbvec.counting.stage import Tokenized, tokenize_again
from ptbvec.errors import CorpusError, FileError
from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Deferred
from ptbvec.results.vectors import Vectors
from ptbvec.rows import Rows

# A difference in any of these would pass for a change in the words.
_COUNTING = ("tokenizer", "keep_case", "lemma", "boundary", "window", "weighting")
_MUST_AGREE = (*_COUNTING, *(option.name for option in known.PPMI))


class ShuffleTest(NamedTuple):
    p_values: dict[str, float]
    shuffles: int
    units: tuple[int, int]
    unit: str


def shuffle_test(
    sides: Sequence[Vectors],
    corpora: Sequence[Corpus],
    min_count: int,
    shuffles: int,
    block_size: int | None,
    seed: int,
    executor: Executor,
    silent: Executor,
) -> ShuffleTest:
    old, new = (_read(*side, executor) for side in zip(("old", "new"), sides, corpora, strict=True))
    _require_agreement(*sides)
    old_units, new_units = divide([old.spool, new.spool], block_size)
    units = old_units.followed_by(new_units)
    pooled = _pooled(old, new)
    basis = _basis(min(sides, key=lambda side: side.dim), pooled, executor)
    floors = [max(min_count, side.settings["min_count"]) for side in sides]
    is_old = np.arange(len(units.ends)) < len(old_units.ends)
    random = np.random.default_rng(seed)
    distances, known = np.full((2, 1 + shuffles, len(basis)), np.nan, np.float32)
    for number in range(1 + shuffles):
        executor.report("shuffling", number, 1 + shuffles)
        chosen = random.permutation(is_old) if number else is_old
        (before, old_counts), (after, new_counts) = (
            _projected(sides[0], pooled, units, part, basis, silent) for part in (chosen, ~chosen)
        )
        both = (old_counts >= floors[0]) & (new_counts >= floors[1]) & before.any(axis=1) & after.any(axis=1)
        if both.sum() < FEWEST_WORDS:
            raise CorpusError(f"a split leaves under {FEWEST_WORDS} words on both sides, too few to test")
        known[number, both] = evidence(old_counts[both], new_counts[both])
        distances[number, both] = align(before[both], after[both], known[number, both], shared_axes=False).distances
    executor.report("shuffling", 1 + shuffles, 1 + shuffles)
    tested = pooled.header.vocabulary.words_at(np.flatnonzero(~np.isnan(distances[0])))
    found = dict(zip(tested, p_values(distances, known).tolist(), strict=True))
    return ShuffleTest(found, shuffles, (len(old_units.ends), len(new_units.ends)), units.name)


def _read(name: str, vectors: Vectors, corpus: Corpus, executor: Executor) -> Tokenized:
    try:
        return tokenize_again(corpus, vectors.header, executor)
    except CorpusError as error:
        raise CorpusError(f"the {name} corpus: {error}") from error


def _require_agreement(old: Vectors, new: Vectors) -> None:
    differing = [name for name in _MUST_AGREE if old.settings.get(name) != new.settings.get(name)]
    lists = old.header.word_lists, new.header.word_lists
    differing += [name for name in sorted({*lists[0], *lists[1]}) if lists[0].get(name) != lists[1].get(name)]
    if differing:
        flags = ", ".join(map(known.flag, differing))
        raise FileError(f"the test needs vectors that were made alike; build both with the same {flags}")


def _pooled(old: Tokenized, new: Tokenized) -> Tokenized:
    """One corpus of the two, whose vocabulary doesn't depend on which side a unit is on."""
    encoded = pc.dictionary_encode(pa.concat_arrays([old.spool.words, new.spool.words]))
    words, ids = encoded.dictionary, encoded.indices.to_numpy()
    counts = np.bincount(ids, np.append(old.spool.counts, new.spool.counts)).astype(np.int64)
    new_ids = ids[len(old.spool.words) :]  # the old words come first, and keep their ids
    moved = [entry._replace(word_ids=Deferred(np.take, new_ids, entry.word_ids)) for entry in new.spool.entries]
    spool = old.spool._replace(entries=old.spool.entries + moved, words=words, counts=counts)
    settings = [side.header.meta["settings"] for side in (old, new)]
    caps = [each["max_vocab"] for each in settings]
    limits = {"min_count": sum(each["min_count"] for each in settings), "max_vocab": sum(caps) if all(caps) else None}
    pruned = prune(words, counts, listed_rows(words, old.header.word_lists), limits | {"order": "frequency"})
    return Tokenized(old.header._replace(vocabulary=pruned.vocabulary), spool, pruned.rows)


def _basis(model: Vectors, pooled: Tokenized, executor: Executor) -> np.ndarray:
    """What to multiply a PPMI row by, for a vector whose dimensions are weighted as the model's are."""
    core = model.settings["core"] if model.settings["core"] < len(model) else None  # all words stays all words
    vectors = vectors_like(model, pooled, executor, core=core, refine=0, subwords="off")
    assert vectors.singular_values is not None
    return vectors.matrix / vectors.singular_values


def _projected(
    model: Vectors, pooled: Tokenized, units: Units, chosen: np.ndarray, basis: np.ndarray, executor: Executor
) -> tuple[np.ndarray, np.ndarray]:
    """One side's vector and frequency for each pooled word."""
    side, present = sample(pooled, units, chosen)
    own_basis = basis[present]
    jobs = [(block.rows, own_basis) for block in ppmi_like(model, side, executor).blocks]
    vectors, counts = np.zeros_like(basis), np.zeros(len(basis), np.int64)
    vectors[present] = np.concatenate(list(executor.map(Rows.times, jobs)))
    assert side.header.vocabulary.counts is not None
    counts[present] = side.header.vocabulary.counts
    return vectors, counts

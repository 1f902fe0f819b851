"""Finds multi-word terms, and joins them in a spool: `united states` becomes `united_states`."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ptbvec.corpus.chunks import Chunk
from ptbvec.corpus.spool import Spool, interned
from ptbvec.counting.segments import count_spool
from ptbvec.counting.weights import NEXT_WORD
from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Lazy
from ptbvec.rows import Rows
from ptbvec.spelling import PHRASE_JOINER

_FEWEST_OCCURRENCES = 10
_LOWEST_NPMI = 0.6
_ORDINARY_WORD = r"^\pL[\pL\pM\pN'.&-]*$"
_STOP = -1


def find_phrases(spool: Spool, allowed: np.ndarray, executor: Executor) -> list[str]:
    """Pairs of adjacent words whose normalised PMI says that they are seldom seen apart."""
    is_word = pc.match_substring_regex(spool.words, _ORDINARY_WORD).to_numpy(zero_copy_only=False)
    candidates = np.flatnonzero(allowed & is_word & (spool.counts >= _FEWEST_OCCURRENCES))
    # All other words share a last row: dropping them would make their neighbours adjacent.
    rows = np.full(len(spool.counts), len(candidates), np.int32)
    rows[candidates] = np.arange(len(candidates))
    counts = np.bincount(rows, spool.counts, len(candidates) + 1).astype(np.int64)
    blocks = count_spool(spool, rows, counts, NEXT_WORD, executor)
    found = executor.map(_bound_pairs, [(block.rows, block.start, counts) for block in blocks], "phrases")
    first, second = (spool.words.take(candidates[side]).to_pylist() for side in np.hstack(list(found)))
    return sorted(map(" ".join, zip(first, second, strict=True)))


def _bound_pairs(block: Rows, start: int, counts: np.ndarray) -> np.ndarray:
    block = block.where((block.values >= _FEWEST_OCCURRENCES) & (block.columns < len(counts) - 1))
    first, second = start + np.repeat(np.arange(len(block.lengths)), block.lengths), block.columns
    share, pair_share = counts / counts.sum(), block.values / counts.sum()
    npmi = np.log(pair_share / (share[first] * share[second])) / -np.log(pair_share)
    return np.stack([first, second])[:, (npmi >= _LOWEST_NPMI) & (first != second) & (first < len(counts) - 1)]


def join_phrases(spool: Spool, phrases: list[str], executor: Executor) -> Spool:
    """Each phrase is its tokens with spaces between. The leftmost match wins, then the longest."""
    matcher = _Matcher(phrases, spool.words)
    joined = pa.array([phrase.replace(" ", PHRASE_JOINER) for phrase in phrases], spool.words.type)
    words = pa.concat_arrays([spool.words, joined])

    def rewritten() -> Iterator[tuple[Lazy[Chunk], Any, np.ndarray]]:
        taken = 0  # tokens at the start of a chunk that a phrase in the one before took
        for chunk, following in _with_following(spool, matcher.longest - 1):
            starts, lengths, numbers = matcher.matches(chunk, following, taken)
            ids = chunk.ids.copy()
            ids[starts] = len(spool.words) + numbers
            inside = np.zeros(len(ids) + len(following) + 1, np.int8)
            inside[starts + 1] += 1
            inside[starts + lengths] -= 1
            gone = np.flatnonzero((np.cumsum(inside[: len(ids)]) > 0) | (np.arange(len(ids)) < taken))
            taken = max(taken, int((starts + lengths).max(initial=0)), len(ids)) - len(ids)
            own = pc.dictionary_encode(pa.array(np.delete(ids, gone)))
            ends = (ends - np.searchsorted(gone, ends) for ends in (chunk.stops, chunk.line_ends, chunk.document_ends))
            own_ids = own.indices.to_numpy()
            kept = executor.keep_here(Chunk(own_ids, *ends)._replace(batch=chunk.batch))
            yield kept, words.take(own.dictionary), np.bincount(own_ids)

    entries, new_words, counts = interned(rewritten(), executor)
    return spool._replace(entries=entries, words=new_words, counts=counts)


def _with_following(spool: Spool, reach: int) -> Iterator[tuple[Chunk, np.ndarray]]:
    """Each chunk, with the next `reach` ids of the span that it ends in."""
    waiting: list[Chunk] = []
    for arrival in chain(spool.replay(), [None]):
        waiting += [arrival] if arrival else []
        while waiting:
            heads = [np.insert(chunk.ids[:reach], chunk.stops[chunk.stops <= reach], _STOP) for chunk in waiting[1:]]
            following = np.concatenate([*heads, np.full(0 if arrival else reach, _STOP, np.int32)])
            if len(following) < reach:
                break
            yield waiting.pop(0), following[:reach]


class _Matcher:
    """A trie of the phrases, walked from every position at once, a level at a time."""

    def __init__(self, phrases: list[str], words: Any) -> None:
        tokens = pc.split_pattern(pa.array(phrases, words.type), " ")
        ids = iter(pc.index_in(tokens.flatten(), words).fill_null(_STOP).to_pylist())
        self._width = len(words)
        edges: dict[int, int] = {}
        ends: dict[int, int] = {}
        self.longest = 1
        for number, length in enumerate(pc.list_value_length(tokens).to_pylist()):
            path, node = [next(ids) for _ in range(length)], 0
            if _STOP not in path:
                for word in path:
                    node = edges.setdefault(node * self._width + word, len(edges) + 1)
                ends[node], self.longest = number, max(self.longest, length)
        self._edges = pa.array(list(edges), pa.int64())  # edge i leads to node i + 1
        self._phrase_at = np.array([ends.get(node, -1) for node in range(len(edges) + 1)])

    def matches(self, chunk: Chunk, following: np.ndarray, first: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The start, length and phrase number of each match from `first` on, none overlapping."""
        ids = np.append(chunk.ids, following)
        after_stop = ids == _STOP
        after_stop[chunk.stops[chunk.stops < len(ids)]] = True
        lengths, numbers = np.zeros((2, len(chunk.ids)), np.int64)
        starts = np.arange(first, len(chunk.ids))
        nodes = np.zeros(len(starts), np.int64)
        for depth in range(self.longest):
            keys = pa.array(nodes * self._width + ids[starts + depth])
            nodes = pc.index_in(keys, self._edges).fill_null(-1).to_numpy().astype(np.int64) + 1
            alive = (nodes > 0) & ~(after_stop[starts + depth] & (depth > 0))
            starts, nodes = starts[alive], nodes[alive]
            whole = self._phrase_at[nodes] >= 0
            lengths[starts[whole]], numbers[starts[whole]] = depth + 1, self._phrase_at[nodes[whole]]
        starts = np.flatnonzero(lengths)
        starts = starts[_without_overlap(starts, starts + lengths[starts])]
        return starts, lengths[starts], numbers[starts]


def _without_overlap(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    chosen = np.ones(len(starts), bool)
    chosen[1:] = starts[1:] >= np.maximum.accumulate(ends)[:-1]
    reached = 0
    for match in np.flatnonzero(~chosen).tolist():  # the few that an earlier match may cover
        reached = max(reached, ends[match - 1]) if chosen[match - 1] else reached
        chosen[match] = starts[match] >= reached
    return chosen

"""Adds count files by word."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ptbvec.counting import segments
from ptbvec.counting.pruning import prune
from ptbvec.counting.summing import summed
from ptbvec.counting.weights import Weights
from ptbvec.errors import FileError
from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Deferred, Lazy
from ptbvec.options import Settings, flag
from ptbvec.results.header import TOKEN_FACTS, Header
from ptbvec.results.matrix import Block, Matrix
from ptbvec.rows import Rows, ranges_by_cost

# These say where a shard's text came from, not how it was counted.
_MAY_DIFFER = ("include", "encoding", "encoding_errors", "where", "min_count", "max_vocab")


def merge_counts(shards: Sequence[Matrix], names: Sequence[str], given: Settings, executor: Executor) -> Matrix:
    settings: Settings = _common_settings(shards, names) | {"min_count": 1, "max_vocab": None} | given
    encoded = pc.dictionary_encode(pa.concat_arrays([pa.array(shard.words, pa.large_string()) for shard in shards]))
    word_ids = encoded.indices.to_numpy()
    counts = np.zeros(len(encoded.dictionary), np.int64)
    np.add.at(counts, word_ids, np.concatenate([np.asarray(shard.counts) for shard in shards]))
    pruned = prune(encoded.dictionary, counts, np.ones(len(counts), bool), settings)
    size, rows = len(pruned.vocabulary), pruned.rows[word_ids]
    cells = np.bincount(rows + 1, np.concatenate([shard.lengths for shard in shards]), size + 1)[1:]
    ranges = ranges_by_cost(cells.astype(np.int64), segments.BLOCK_CELLS)
    bounds = np.array([0] + [stop for _, stop in ranges])
    units_per_count = Weights.of(settings["weighting"], settings["window"]).units_per_count
    shard_rows = np.split(rows, np.cumsum([len(shard) for shard in shards[:-1]]))
    jobs = [
        (block.rows, own_rows[block.start : block.stop], own_rows, bounds, units_per_count)
        for shard, own_rows in zip(shards, shard_rows, strict=True)
        for block in shard.blocks
    ]
    parts: list[list[Lazy[Any]]] = [[] for _ in ranges]
    for part, number in executor.keep_each(_dealt_out, jobs, "sorting"):
        parts[number].append(part)
    blocks = [
        Block(*extent, Deferred(_gathered, units_per_count, size, *extent, *own_parts))
        for extent, own_parts in zip(ranges, parts, strict=True)
    ]
    facts: dict[str, Any] = {name: sum(shard.meta[name] for shard in shards) for name in TOKEN_FACTS}
    facts |= {"settings": settings, "digest": pruned.digest, "words_dropped": pruned.words_dropped}
    if pruned.words_dropped:
        facts["pruned_by_merge"] = True
    return Matrix(Header(pruned.vocabulary, shards[0].meta | facts, shards[0].header.word_lists), blocks)


def _common_settings(shards: Sequence[Matrix], names: Sequence[str]) -> Settings:
    first, settings = shards[0], dict(shards[0].settings)
    for shard, name in zip(shards, names, strict=True):
        if shard.meta["words_dropped"]:
            raise FileError(
                f"{name} lost words to --min-count or --max-vocab, so a sum would not be the whole corpus's "
                "counts; count each shard with --min-count 1 and all its words, and prune in merge"
            )
        ours, theirs = ({"recipe": each.meta["recipe"]} | each.settings for each in (first, shard))
        for option in (option for option in ours if ours[option] != theirs.get(option)):
            if option not in _MAY_DIFFER:
                raise FileError(
                    f"{name} has {flag(option)} {theirs.get(option)}, but {names[0]} has {ours[option]}; "
                    "count every shard with the same settings"
                )
            settings[option] = None if option in ("include", "where") else ours[option]
        if shard.header.word_lists != first.header.word_lists:
            raise FileError(f"{name} and {names[0]} have different phrase or word lists; give every shard the same")
    return settings


def _dealt_out(
    block: Rows, block_rows: np.ndarray, rows: np.ndarray, bounds: np.ndarray, units_per_count: int
) -> list[tuple[tuple[np.ndarray, Rows], int]]:
    """The block's rows under their new numbers, in a part for each range of the result that they fall in."""
    block = Rows(block.lengths, rows.take(block.columns), np.rint(block.values * units_per_count).astype(np.int64))
    order = np.argsort(block_rows)
    block = block.where(block.columns >= 0).reordered(order)
    cuts = np.searchsorted(block_rows[order], bounds)
    return [
        ((block_rows[order[start:stop]], block.between(start, stop)), number)
        for number, (start, stop) in enumerate(pairwise(cuts))
        if stop > start
    ]


def _gathered(units_per_count: int, size: int, start: int, stop: int, *parts: tuple[np.ndarray, Rows]) -> Rows:
    # The empty part makes even a single one be sorted: renumbering has left its columns in any order.
    spread = [Rows(np.zeros(stop - start, np.int64), np.zeros(0, np.int32), np.zeros(0, np.int64))]
    for rows, part in parts:
        lengths = np.zeros(stop - start, np.int64)
        lengths[rows - start] = part.lengths
        spread.append(part._replace(lengths=lengths))
    return summed(units_per_count, size, *spread)

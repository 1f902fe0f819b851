"""Counts a whole spool: in one segment if it fits in memory, else in several whose rows are added up."""

from collections.abc import Iterator

import numpy as np

from ptbvec.corpus.chunks import Chunk
from ptbvec.corpus.spool import Spool
from ptbvec.counting.summing import summed
from ptbvec.counting.tiers import Tier, choose_tiers
from ptbvec.counting.weights import Weights
from ptbvec.counting.windows import Segment, count_rows, index_segment
from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Deferred, Lazy
from ptbvec.results.matrix import Block
from ptbvec.rows import Rows, ranges_by_cost

LONGEST_SEGMENT = 1 << 28
LONGEST_SEGMENT_ON_A_WORKER = 1 << 24
BLOCK_CELLS = 1 << 20
_BYTES_A_TOKEN = 16  # its id, its sort key, and its share of what the threads are working on
_LARGER_BLOCKS_ON_A_CLUSTER = 8


def count_spool(
    spool: Spool, rows: np.ndarray, counts: np.ndarray, weights: Weights, executor: Executor
) -> list[Block]:
    """`rows` has the row of each of the spool's words, or -1; `counts` has each row's frequency."""
    size = len(counts)
    sources: list[tuple[Lazy[Chunk], Lazy[np.ndarray]]]
    sources = [(entry.chunk, Deferred(np.take, rows, entry.word_ids)) for entry in spool.entries]
    if executor.is_cluster:  # a worker should get one chunk's rows, not the whole vocabulary's
        sources = [(chunk, executor.keep_here(own_rows.get())) for chunk, own_rows in sources]
    tiers = choose_tiers([chunk for chunk, _ in sources], weights, executor)
    plans = [(tier, plan) for tier in tiers for plan in _plan_segments(sources, size, tier, executor)]
    cells = np.minimum(counts * np.count_nonzero(tiers[-1].weights.units), size * len(plans))
    ranges = ranges_by_cost(cells, BLOCK_CELLS * (_LARGER_BLOCKS_ON_A_CLUSTER if executor.is_cluster else 1))
    threads = 1 if executor.is_cluster else executor.threads

    def counted(tier: Tier, plan: list[Lazy[np.ndarray] | np.ndarray], number: int) -> list[Lazy[Rows]]:
        segment = executor.share(index_segment, size, tier.weights.reach, threads, *plan)
        jobs = [(segment, tier.weights.units, *extent) for extent in ranges]
        if len(plans) == 1:  # nothing to add, so rows can go straight to whoever wants them
            return [Deferred(count_rows, *job) for job in jobs]
        if executor.is_cluster:  # submitted without waiting, so that segments run side by side
            return [executor.share(count_rows, *job) for job in jobs]
        return [run for run, _ in executor.keep(_run, jobs, f"counting part {number} of {len(plans)}")]

    runs = [counted(*plan, number) for number, plan in enumerate(plans, 1)]
    totals = (Deferred(summed, weights.units_per_count, size, *parts) for parts in zip(*runs, strict=True))
    return [Block(*extent, total) for extent, total in zip(ranges, totals, strict=True)]


def _run(segment: Segment, units: np.ndarray, start: int, stop: int) -> tuple[Rows, None]:
    return count_rows(segment, units, start, stop), None


def _plan_segments(
    sources: list[tuple[Lazy[Chunk], Lazy[np.ndarray]]], size: int, tier: Tier, executor: Executor
) -> Iterator[list[Lazy[np.ndarray] | np.ndarray]]:
    """The parts of each segment. It opens with the last 2 * reach ids of the one before."""
    reach, most = tier.weights.reach, min(LONGEST_SEGMENT, executor.budget.working // _BYTES_A_TOKEN)
    if executor.is_cluster:
        most = min(most, LONGEST_SEGMENT_ON_A_WORKER)
    gaps = np.full(2 * reach, size, np.uint32)
    parts: list[Lazy[np.ndarray] | np.ndarray] = [gaps]
    tail, length = gaps, 0
    jobs = [(*source, size, tier, most) for source in sources]
    for laid, (laid_length, laid_tail) in executor.keep_each(_laid_out, jobs):
        if length + laid_length > most:
            yield parts
            parts, length = [tail], 0
        parts.append(laid)
        tail, length = np.append(tail, laid_tail)[-2 * reach :], length + laid_length
    yield [*parts, gaps]


def _laid_out(
    chunk: Chunk, rows: np.ndarray, size: int, tier: Tier, most: int
) -> list[tuple[np.ndarray, tuple[int, np.ndarray]]]:
    """The tier's kept tokens as rows, with gaps at their stops, in parts that each fit a segment."""
    ids, reach = rows.take(chunk.ids), tier.weights.reach
    tier.drop_other_spans(ids, chunk)
    dropped = np.flatnonzero(ids < 0)
    stops = np.unique(chunk.stops - np.searchsorted(dropped, chunk.stops))
    runs = np.full(2 * len(stops) + 1, reach)
    runs[::2] = np.diff(stops, prepend=0, append=len(ids) - len(dropped))
    is_token = np.repeat(np.arange(len(runs)) % 2 == 0, runs)
    laid = np.full(len(is_token), size, np.uint32)
    laid[is_token] = np.delete(ids, dropped)
    parts = [laid[start : start + most] for start in range(0, len(laid), most)]
    return [(part, (len(part), part[-2 * reach :].copy())) for part in parts]

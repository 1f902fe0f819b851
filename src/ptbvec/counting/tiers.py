"""Counts short spans with a short window.

Spans are laid out a window apart. Under a window as wide as the largest basket, the gaps between a million
small ones would take far more time and memory than their tokens.
"""

from typing import NamedTuple

import numpy as np

from ptbvec.corpus.chunks import Chunk
from ptbvec.counting.weights import Weights
from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Lazy

_ANY_LENGTH = 2**31
_LONGEST_SPANS = np.array([3, 9, 33, 129, 513, _ANY_LENGTH])


class Tier(NamedTuple):
    """The spans with more than `above` tokens, and at most `up_to`."""

    weights: Weights
    above: int
    up_to: int

    def drop_other_spans(self, ids: np.ndarray, chunk: Chunk) -> None:
        if self.above or self.up_to < _ANY_LENGTH:
            lengths = _span_lengths(chunk)
            is_other = (lengths <= self.above) | (lengths > self.up_to)
            is_other[[0, -1]] = self.up_to < _ANY_LENGTH  # these may be parts of longer spans
            ids[np.repeat(is_other, lengths)] = -1


def choose_tiers(chunks: list[Lazy[Chunk]], weights: Weights, executor: Executor) -> list[Tier]:
    """Spans get a tier of their own where their gaps would otherwise outnumber all the tokens."""
    longest, tokens, spans = zip(*executor.map(_survey, [(chunk,) for chunk in chunks]), strict=True)
    weights = weights.within(max(longest) - 1)
    tiers, above, waiting = [], 0, 0
    for up_to, number in zip(_LONGEST_SPANS.tolist(), np.sum(spans, axis=0).tolist(), strict=True):
        waiting += number
        if 2 * up_to <= weights.reach and waiting * weights.reach > sum(tokens):
            tiers.append(Tier(weights.within(up_to - 1), above, up_to))
            above, waiting = up_to, 0
    return [*tiers, Tier(weights, above, _ANY_LENGTH)]


def _span_lengths(chunk: Chunk) -> np.ndarray:
    return np.diff(chunk.stops, prepend=0, append=len(chunk.ids))


def _survey(chunk: Chunk) -> tuple[int, int, np.ndarray]:
    """The longest span, the number of tokens, and the number of spans up to each length."""
    lengths = _span_lengths(chunk)
    spans = np.bincount(np.searchsorted(_LONGEST_SPANS, lengths[lengths > 0]), minlength=len(_LONGEST_SPANS))
    return _ANY_LENGTH if lengths[-1] else int(lengths.max()), len(chunk.ids), spans

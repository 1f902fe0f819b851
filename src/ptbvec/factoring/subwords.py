"""Subwords in closed form: predicts each word's vector from its spelling, and mixes the prediction in.

Both predictions are ridge regressions on character n-grams, first on endings and then on stems.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ptbvec.errors import OptionError
from ptbvec.execution.executor import Executor
from ptbvec.factoring.refining import has_vector, make_unit
from ptbvec.factoring.slabs import COLUMNS_AT_ONCE, Slabs
from ptbvec.ngrams import ENDING, INNER, KEY_BITS, START, NgramTable, kinds_of, ngram_keys
from ptbvec.rows import narrowed, offsets_of
from ptbvec.search import unit
from ptbvec.vocabulary import Vocabulary

_PENALTIES = {START: 12.0, INNER: 50.0, ENDING: 20.0}
_STEM_GAIN, _ENDING_GAIN = 2.4, 2.1
_FULL_AGREEMENT = 0.4
_STEPS = 5
# An ending is grammar only if many words have it. One that few share is a rhyme.
_ENDING_SHARE, _FEWEST_WITH_ENDING = 1 / 500, 20
_CHANCE, _CONVINCING = 0.05, 0.10
_SAMPLE_WORDS = 4000


class Ngrams(NamedTuple):
    keys: np.ndarray
    of_words: Any  # 0 or 1, a row a word

    @classmethod
    def shared(cls, vocabulary: Vocabulary) -> tuple[Ngrams, Ngrams]:
        """The stems' n-grams and the endings that enough words have."""
        row_bits, size = 64 - KEY_BITS, len(vocabulary)
        if size >> row_bits:
            raise OptionError(f"subwords work for up to {2**row_bits:,} words; give --max-vocab or --subwords off")
        keys, rows = ngram_keys(vocabulary.text.decode())
        pairs = np.sort(keys << row_bits | rows.astype(np.uint64))
        pairs = pairs[_is_first(pairs)]
        firsts = np.flatnonzero(_is_first(pairs >> row_bits))
        keys, words_with = pairs[firsts] >> row_bits, np.diff(firsts, append=len(pairs))

        def chosen(wanted: np.ndarray) -> Ngrams:
            rows = (pairs[np.repeat(wanted, words_with)] & (2**row_bits - 1)).astype(np.int32)
            parts = (np.ones(len(rows), np.float32), rows, narrowed(offsets_of(words_with[wanted])))
            return cls(keys[wanted], csr_array(parts, shape=(wanted.sum(), size)).T.tocsr())

        is_ending, common = kinds_of(keys) == ENDING, words_with >= max(_FEWEST_WITH_ENDING, _ENDING_SHARE * size)
        return chosen(~is_ending & (words_with > 1)), chosen(is_ending & common)


def _is_first(ordered: np.ndarray) -> np.ndarray:
    return np.append(np.ones(min(len(ordered), 1), bool), ordered[1:] != ordered[:-1])


def predictability(stems: Ngrams, vectors: np.ndarray) -> float:
    """The mean cosine between a word and the other words with its n-grams, less what chance can give."""
    present = np.flatnonzero(has_vector(vectors))
    sample = present[:: max(1, len(present) // _SAMPLE_WORDS)]
    mean = np.ones(len(vectors), np.float32) @ vectors / len(present)
    used = stems.of_words[:, np.flatnonzero(stems.of_words[sample].sum(axis=0))]
    words_with = used[present].sum(axis=0)
    shares, own = (1 / (words_with + 4)).astype(np.float32), vectors[sample] - mean
    totals = (used.T @ vectors - words_with[:, None] * mean) * shares[:, None]
    others = used[sample] @ totals - (used[sample] @ shares)[:, None] * own
    return float(np.vecdot(unit(others), unit(own)).mean() - 3 / np.sqrt(own.size))


def trust_for(measured: float) -> float:
    return float(np.clip((measured - _CHANCE) / (_CONVINCING - _CHANCE), 0, 1))


def mix_in_spelling(
    vectors: np.ndarray, stems: Ngrams, endings: Ngrams, counts: np.ndarray, trust: float, executor: Executor
) -> tuple[np.ndarray, NgramTable]:
    """`vectors` have unit rows. Frequent words weigh most in the fit, since their vectors are the surest."""
    present = has_vector(vectors)
    weights = present * np.log1p(counts) ** 2.5
    weights = (weights / weights[present].mean()).astype(np.float32)
    table = np.empty((len(stems.keys) + len(endings.keys), vectors.shape[1]), np.float32)
    stem_table, ending_table = np.split(table, [len(stems.keys)])
    # There are only a few hundred endings, so their fit is exact.
    weighted = endings.of_words.T.multiply(weights).tocsr()
    normal = (weighted @ endings.of_words).toarray() + _PENALTIES[ENDING] * np.eye(len(endings.keys))
    ending_table[:] = np.linalg.solve(normal, weighted @ vectors)
    ridge, mixed = _Ridge(stems, weights), np.empty_like(vectors)

    def fit(columns: slice) -> None:
        stem_table[:, columns] = ridge.solve(vectors[:, columns] - endings.of_words @ ending_table[:, columns])
        mixed[:, columns] = stems.of_words @ stem_table[:, columns]

    executor.run_here(fit, [(columns,) for columns in _equal_groups(vectors.shape[1])])
    table[: len(stem_table)] *= _STEM_GAIN
    table[len(stem_table) :] *= _ENDING_GAIN

    def mix(slab: slice) -> None:
        # `warsaw` is not used as the other `war` words are, so it takes little from them.
        agreement = np.vecdot(vectors[slab], unit(mixed[slab]))
        mixed[slab] *= (trust * _STEM_GAIN * (agreement / _FULL_AGREEMENT).clip(0, 1))[:, None]
        mixed[slab] += vectors[slab] + trust * (endings.of_words[slab] @ ending_table)
        make_unit(mixed[slab])[~present[slab]] = 0

    Slabs(len(vectors), executor).each(mix)
    return mixed, NgramTable(np.concatenate([stems.keys, endings.keys]), table)


def _equal_groups(columns: int) -> list[slice]:
    """Equal, so that the threads that fit them finish together."""
    groups = -(-columns // COLUMNS_AT_ONCE)
    width = -(-columns // groups)
    return [slice(start, start + width) for start in range(0, columns, width)]


class _Ridge:
    """Minimises Σ w·‖GB - X‖² + Σ penalty·‖B‖² by a few steps of preconditioned conjugate gradients."""

    def __init__(self, ngrams: Ngrams, weights: np.ndarray) -> None:
        self._forward = ngrams.of_words
        self._back = ngrams.of_words.T.multiply(weights).tocsr()
        penalties = np.where(kinds_of(ngrams.keys) == START, _PENALTIES[START], _PENALTIES[INNER])
        self._penalties = penalties.astype(np.float32)[:, None]
        self._scale = 1 / (0.3 * (self._back @ self._forward.sum(axis=1))[:, None] + self._penalties)

    def solve(self, targets: np.ndarray) -> np.ndarray:
        residual = self._back @ targets
        solution, direction = np.zeros_like(residual), residual * self._scale
        size, scratch = np.vdot(residual, direction), np.empty_like(residual)
        for _ in range(_STEPS):
            image = self._back @ (self._forward @ direction)
            image += np.multiply(direction, self._penalties, out=scratch)
            curvature = np.vdot(direction, image)
            if not (size > 0 and curvature > 0):  # converged; going on would divide 0 by 0
                break
            solution += np.multiply(direction, size / curvature, out=scratch)
            residual -= np.multiply(image, size / curvature, out=scratch)
            size, before = np.vdot(residual, np.multiply(residual, self._scale, out=scratch)), size
            direction *= size / before
            direction += scratch
        return solution

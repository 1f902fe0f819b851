"""The method, as plainly as it can be written, and seeded corpora to try it on."""

from collections import Counter
from fractions import Fraction

import numpy as np

TOY = "You say goodbye and I say hello.\n"


def counts(spans, window, weighting="uniform", min_count=1):
    frequency = Counter(word for span in spans for word in span)
    weights = {"uniform": lambda d: 1, "harmonic": lambda d: Fraction(1, d)}
    weight = weights.get(weighting, lambda d: Fraction(window - d + 1, window))
    cells = Counter()
    for span in spans:
        span = [word for word in span if frequency[word] >= min_count]
        for place, word in enumerate(span):
            for distance, other in enumerate(span[place + 1 : place + 1 + window], 1):
                cells[word, other] += weight(distance)
                cells[other, word] += weight(distance)
    return {pair: float(count) for pair, count in cells.items()}


def ppmi(dense, smoothing=1, shift=1):
    sums, result = dense.sum(axis=1), np.zeros(dense.shape)
    total = (sums**smoothing).sum()
    for x, y in zip(*dense.nonzero(), strict=True):
        result[x, y] = max(0, np.log2(dense[x, y] * total / (sums[x] * sums[y] ** smoothing * shift)))
    return result


def cosines(matrix):
    norms = np.linalg.norm(np.asarray(matrix, float), axis=1, keepdims=True)
    units = matrix / np.where(norms > 0, norms, 1)
    return units @ units.T


def cells(matrix):
    """A ptbvec matrix in the form that `counts` gives."""
    entries, words = matrix.matrix.tocoo(), matrix.words
    return {(words[x], words[y]): value for x, y, value in zip(entries.row, entries.col, entries.data, strict=True)}


def zipf_spans(seed, spans=60, words=40, longest=30):
    random = np.random.default_rng(seed)
    return [[f"w{n}" for n in random.zipf(1.3, random.integers(0, longest)) % words] for _ in range(spans)]


def topic_spans(seed, spans=3000, topics=30, words_a_topic=30, length=12):
    """Each span keeps mostly to one topic. The word `t3w7` belongs to topic 3."""
    random = np.random.default_rng(seed)
    chosen = np.repeat(random.integers(topics, size=(spans, 1)), length, axis=1)
    chosen = np.where(random.random(chosen.shape) < 0.15, random.integers(topics, size=chosen.shape), chosen)
    numbers = (words_a_topic * random.random(chosen.shape) ** 1.5).astype(int)
    return [[f"t{t}w{n}" for t, n in zip(*span, strict=True)] for span in zip(chosen, numbers, strict=True)]


def as_text(spans):
    return "".join(" ".join(span) + "\n" for span in spans)

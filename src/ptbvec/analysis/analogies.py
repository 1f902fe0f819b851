"""Answers many analogies at once by 3CosAdd and 3CosMul (Levy and Goldberg 2014), in bounded memory.

A set has far fewer words than questions, so cosines are taken once for each word, a tile of candidates at
a time. Both methods are then sums of three rows: 3CosMul in logarithms. The expected answers are tried first,
and a question that another word has won is dropped, since no later word can make it right.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ptbvec.search import CosineIndex

METHODS = ("3cosadd", "3cosmul")
_EPSILON = 1e-6  # gensim's
_QUESTIONS_AT_ONCE = 20_000
_TILE_COSINES = 1 << 21
_WIDEST_TILE = 2048
_SUMS_IN_CACHE = 1 << 16


class Lexicon(NamedTuple):
    """Ties one set of vectors to the numbered words that every set has."""

    cosine_index: CosineIndex
    rows: np.ndarray  # the row that stands for each word
    words: np.ndarray  # each row's word, or -1; `Paris` and `paris` have the same


def answered_rightly(lexicon: Lexicon, questions: np.ndarray, report: Callable[[int], None]) -> np.ndarray:
    """`questions` has four word numbers a line. Gives a line of truth values for each of METHODS."""
    right = np.zeros((len(METHODS), len(questions)), bool)
    for start in range(0, len(questions), _QUESTIONS_AT_ONCE):
        batch = slice(start, start + _QUESTIONS_AT_ONCE)
        right[:, batch] = _answer_batch(lexicon, questions[batch], report)
    return right


def _answer_batch(lexicon: Lexicon, questions: np.ndarray, report: Callable[[int], None]) -> np.ndarray:
    given, places = np.unique(questions[:, :3], return_inverse=True)
    places, expected = places.reshape(-1, 3), questions[:, 3]
    is_expected = np.isin(lexicon.words, expected)
    candidates = np.concatenate([np.flatnonzero(is_expected), np.flatnonzero(~is_expected & (lexicon.words >= 0))])
    index, rows = lexicon.cosine_index, lexicon.rows[given]
    units = index.matrix[rows] * (1 / index.norms[rows])[:, None]
    best = np.full((len(METHODS), len(questions)), -np.inf, np.float32)
    winners = np.full(best.shape, -1)
    still_open = np.ones(best.shape, bool)
    width, settled_from = min(_WIDEST_TILE, _TILE_COSINES // len(given)), np.count_nonzero(is_expected)
    for start in range(0, len(candidates), width):
        tile = np.sort(candidates[start : start + width])
        products = units @ index.matrix[tile].T
        cosines = (products if isinstance(products, np.ndarray) else products.toarray()) / index.norms[tile]
        for method, (plus, minus) in enumerate(_terms(cosines.astype(np.float32), given, lexicon.words[tile])):
            asked = np.flatnonzero(still_open[method])
            scores, columns = _highest_sums(plus, minus, places[asked])
            earlier = (scores == best[method, asked]) & (tile[columns] < winners[method, asked])
            better = (scores > best[method, asked]) | earlier
            best[method, asked[better]], winners[method, asked[better]] = scores[better], tile[columns[better]]
        if start + width >= settled_from:
            still_open = (winners >= 0) & (lexicon.words[winners] == expected)
        report(len(tile))
    return still_open


def _terms(cosines: np.ndarray, given: np.ndarray, tile_words: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each method, what a word adds as B or C and takes off as A. A word rules itself out as the answer."""
    shifted = np.maximum((1 + cosines) / 2, np.finfo(np.float32).tiny)
    terms = [(cosines, cosines.copy()), (np.log(shifted), np.log(shifted + _EPSILON))]
    columns = np.flatnonzero(np.isin(tile_words, given))
    own = np.searchsorted(given, tile_words[columns]), columns
    for plus, minus in terms:
        plus[own], minus[own] = -np.inf, np.inf
    return terms


def _highest_sums(plus: np.ndarray, minus: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scores, columns = np.empty(len(places), np.float32), np.empty(len(places), int)
    step = _SUMS_IN_CACHE // plus.shape[1]
    for start in range(0, len(places), step):
        part = slice(start, start + step)
        a, b, c = places[part].T
        sums = plus[b]
        sums -= minus[a]
        sums += plus[c]
        columns[part] = sums.argmax(axis=1)
        scores[part] = sums[np.arange(len(sums)), columns[part]]
    return scores, columns

"""Scores vectors on similarity and analogy sets, several side by side on the words that all of them have."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ptbvec.analysis.analogies import METHODS, Lexicon, answered_rightly
from ptbvec.analysis.benchmarks import Analogies, Pairs, parse_benchmark
from ptbvec.analysis.correlation import spearman
from ptbvec.cache import cache_folder
from ptbvec.datasets import DATASETS
from ptbvec.downloading import cached_file
from ptbvec.errors import FileError, OptionError
from ptbvec.files import STANDARD_STREAM, input_name, read_text
from ptbvec.options import PathName, Progress
from ptbvec.results.loading import load
from ptbvec.results.space import Space
from ptbvec.search import DECIMALS
from ptbvec.spelling import PHRASE_JOINER, normalise

TOTAL = "total"
_SYNTACTIC = re.compile(r"gram\d")  # how Google's set names those sections
type Scored = Space | PathName


class Score(NamedTuple):
    benchmark: str
    section: str
    vectors: str
    measure: str  # spearman, 3cosadd or 3cosmul
    score: float | None  # None if too few questions are covered
    low: float | None  # Spearman's 95% interval
    high: float | None
    covered: int
    questions: int
    coverage: float


def evaluate(
    vectors: Scored | Sequence[Scored] | Mapping[str, Scored],
    benchmarks: PathName | Sequence[PathName] | None = None,
    *,
    progress: Progress | None = None,
) -> list[Score]:
    """`benchmarks` are names of sets or files; by default, every named set. A mapping gives the vectors names."""
    if isinstance(benchmarks, str | os.PathLike):
        benchmarks = [benchmarks]
    sets = [(input_name(name), _read(name, progress)) for name in benchmarks or _named_sets()]
    spaces = {name: each if isinstance(each, Space) else load(each) for name, each in _with_names(vectors).items()}
    numbers, lexicons = _common_words(list(spaces.values()))
    scores: list[Score] = []
    for name, benchmark in sets:
        known = {word: numbers.get(_folded(word), -1) for word in {*words for words in benchmark.words}}
        words = np.array([[known[word] for word in question] for question in benchmark.words])
        covered = words.min(axis=1) >= 0
        if isinstance(benchmark, Analogies):
            right = [answered_rightly(each, words[covered], _counter(progress, name)) for each in lexicons]
            scores += _accuracies(name, benchmark, covered, dict(zip(spaces, right, strict=True)))
            continue
        for (label, space), lexicon in zip(spaces.items(), lexicons, strict=True):
            cosines = space.similarities(lexicon.rows[words[covered]].tolist())
            interval = spearman(np.array(benchmark.scores)[covered], cosines)
            scores.append(_score(name, TOTAL, label, "spearman", interval, covered))
    return scores


def _named_sets() -> list[str]:
    return [name for name, dataset in DATASETS.items() if dataset.is_benchmark]


def _read(benchmark: PathName, progress: Progress | None) -> Pairs | Analogies:
    name = os.fspath(benchmark)
    if isinstance(benchmark, str) and name.lower() in _named_sets() and not os.path.isfile(name):
        (filename,) = DATASETS[name.lower()].files
        benchmark = cached_file(name.lower(), filename, cache_folder(), progress)
    elif name != STANDARD_STREAM and not os.path.exists(name):
        raise FileError(f"{name} is neither a file nor a named set; the names are {', '.join(_named_sets())}")
    return parse_benchmark(read_text(benchmark), input_name(name))


def _with_names(vectors: Scored | Sequence[Scored] | Mapping[str, Scored]) -> Mapping[str, Scored]:
    if isinstance(vectors, Space | str | os.PathLike):
        return {"vectors" if isinstance(vectors, Space) else input_name(vectors): vectors}
    if not vectors:
        raise OptionError("give at least one set of vectors to evaluate")
    if isinstance(vectors, Mapping):
        return vectors
    return {f"vectors {n}" if isinstance(each, Space) else input_name(each): each for n, each in enumerate(vectors, 1)}


def _folded(text: str) -> str:
    """Sets and vectors seldom agree on case, or on how a phrase is joined."""
    return normalise(text).replace(" ", PHRASE_JOINER)


def _common_words(spaces: Sequence[Space]) -> tuple[dict[str, int], list[Lexicon]]:
    """Numbers the words that have a vector in every space. The most frequent spelling stands for each."""
    spellings = [_folded(space.vocabulary.text.decode()).split("\n") for space in spaces]
    usable = [_most_frequent_first(space) for space in spaces]
    first, *others = ([words[row] for row in rows.tolist()] for words, rows in zip(spellings, usable, strict=True))
    for other in map(set, others):
        first = [word for word in first if word in other]
    numbers = {word: number for number, word in enumerate(dict.fromkeys(first))}
    lexicons = []
    for space, words, rows in zip(spaces, spellings, usable, strict=True):
        of_row = np.fromiter(map(numbers.get, words, repeat(-1)), int, len(words))
        of_row[space.index.norms == 0] = -1
        shared = rows[of_row[rows] >= 0]
        lexicons.append(Lexicon(space.index, shared[np.unique(of_row[shared], return_index=True)[1]], of_row))
    return numbers, lexicons


def _most_frequent_first(space: Space) -> np.ndarray:
    rows = space.answerable_rows()
    return rows if space.counts is None else rows[np.argsort(-space.counts[rows], kind="stable")]


def _counter(progress: Progress | None, name: str) -> Callable[[int], None]:
    done = 0

    def report(more: int) -> None:
        nonlocal done
        done += more
        if progress:
            progress(f"trying answers to {name}", done, None)

    return report


def _accuracies(name: str, benchmark: Analogies, covered: np.ndarray, right: dict[str, np.ndarray]) -> Iterator[Score]:
    for section, inside in _sections(benchmark.sections):
        for label, by_method in right.items():
            for method, outcomes in zip(METHODS, by_method[:, inside[covered]], strict=True):
                accuracy = float(outcomes.mean()) if len(outcomes) else None
                yield _score(name, section, label, method, (accuracy, None, None), covered[inside])


def _sections(sections: list[str]) -> Iterator[tuple[str, np.ndarray]]:
    """Each section with which questions are in it, then the two halves of a set like Google's, then the whole."""
    names = {section: number for number, section in enumerate(dict.fromkeys(sections))}
    numbers = np.array([names[section] for section in sections])
    yield from ((section, numbers == number) for section, number in names.items() if section)
    syntactic = np.array([bool(_SYNTACTIC.match(section)) for section in names])[numbers]
    if syntactic.any() and not syntactic.all():
        yield from (("semantic", ~syntactic), ("syntactic", syntactic))
    yield TOTAL, np.ones(len(sections), bool)


def _score(
    name: str, section: str, label: str, measure: str, values: Sequence[float | None], covered: np.ndarray
) -> Score:
    score, low, high = (None if value is None else round(value, DECIMALS) for value in values)
    coverage = round(float(covered.mean()), DECIMALS)
    return Score(name, section, label, measure, score, low, high, int(covered.sum()), len(covered), coverage)

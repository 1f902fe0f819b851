"""Every option of the stages, described once: Python checks against it, the command line is built from it."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from ptbvec.errors import OptionError

type PathName = str | os.PathLike[str]
type WordList = PathName | Iterable[str]
type Settings = dict[str, Any]
# Called with the task's name, the steps done, and the steps in all where that is known.
type Progress = Callable[[str, int, int | None], None]


class Option(NamedTuple):
    name: str
    kind: type  # a `list` may be given several times; an `object` is checked where it is used
    help: str
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] = (-math.inf, math.inf)

    @property
    def flag(self) -> str:
        return flag(self.name)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _choice(name: str, choices: str, help: str) -> Option:
    return Option(name, str, help, choices=tuple(choices.split()))


RECIPE = (_choice("recipe", "book tuned", "A named set of defaults."),)
READING = (
    Option("include", list, "In folders and zips, read only the files that match. Repeatable.", "GLOB"),
    _choice(
        "input_format",
        "text ptb tagged parsed jsonl csv tsv parquet",
        "How files are read; by default, from each file's name.",
    ),
    Option("encoding", str, "The text's encoding, such as cp932; UTF-8 by default.", "NAME"),
    _choice("encoding_errors", "strict replace ignore", "What to do with bytes outside the encoding."),
    Option("column", str, "The column of a table that holds the text.", "NAME"),
    Option("group_by", str, "Make the rows that share this column's value one sequence.", "NAME"),
    Option("where", list, "Read only rows that pass a test such as 'year>=1946'. Repeatable.", "TEST"),
    _choice("strip", "gutenberg aozora", "Remove a publisher's licence text and markup."),
    _choice("tokenizer", "words whitespace none ja", "How text becomes tokens; words by default."),
    Option("keep_case", bool, "Don't lower-case."),
    Option("lemma", bool, "With --tokenizer ja, count dictionary forms."),
    _choice(
        "boundary",
        "line paragraph document",
        "Where windows stop; by default at each line, with hard-wrapped prose unwrapped.",
    ),
    Option("phrases", object, "Join multi-word terms: those found by 'auto', or a file's.", "auto|FILE"),
)
FREQUENCY_LIMITS = (
    Option("min_count", int, "Drop words seen fewer times.", "N", bounds=(1, math.inf)),
    Option("max_vocab", int, "Keep only the most frequent words.", "N", bounds=(1, math.inf)),
)
PRUNING = (
    Option("stopwords", object, "Drop the words in this file, one a line.", "FILE"),
    Option("vocab", object, "Keep only the words in this file, one a line.", "FILE"),
    *FREQUENCY_LIMITS,
)
COUNTING = (
    Option("window", int, "How many words on each side count as context.", "N", bounds=(1, 1000)),
    _choice("weighting", "uniform harmonic linear", "How a pair's weight falls with its distance."),
    _choice("order", "first frequency", "The order of the rows: first appearance or frequency."),
)
PPMI = (
    Option("smoothing", float, "The exponent on context sums.", "X", bounds=(0, 1)),
    Option("shift", float, "The k in PMI - log2 k.", "K", bounds=(1e-6, 1e6)),
)
SVD = (
    Option("dim", int, "The length of each vector.", "N", bounds=(1, math.inf)),
    Option("power", float, "Scale each dimension by its singular value to this power.", "P", bounds=(-1, 2)),
    Option("core", int, "Factor only the most frequent words; the rest follow from them.", "N", bounds=(2, math.inf)),
    Option("refine", int, "Passes that remake each vector from those of its contexts.", "N", bounds=(0, 100)),
    _choice("subwords", "auto on off", "Use spelling: as far as it predicts meaning, fully, or not."),
    _choice("solver", "auto dense randomized lanczos", "Changes the time, not the cosines."),
    Option("n_iter", int, "Stop randomized_svd early, unconverged, as the book does.", "N", bounds=(0, 1000)),
    Option("seed", int, "The random seed for --n-iter.", "N", bounds=(0, 2**32 - 1)),
)
LOCAL_RESOURCES = (
    Option("threads", int, "How many threads; by default one a core.", "N", bounds=(1, 1024)),
    Option("memory", object, "The most memory to use, such as 2G; by default half of all.", "SIZE"),
    Option("temp_dir", object, "Where to put what doesn't fit in memory.", "DIR"),
)
RESOURCES = (*LOCAL_RESOURCES, Option("scheduler", str, "Run on this dask.distributed cluster.", "ADDRESS"))
PROGRESS = (Option("progress", object, "A callback; the command line draws its bars with it."),)
COOCCUR = (*READING, *PRUNING, *COUNTING)


class ResourceOptions(TypedDict, total=False):
    threads: int | None
    memory: int | str | None
    temp_dir: PathName | None
    scheduler: str | None
    progress: Progress | None


class StageOptions(ResourceOptions, total=False):
    recipe: str | None


class FrequencyOptions(ResourceOptions, total=False):
    min_count: int | None
    max_vocab: int | None


class TokenizeOptions(StageOptions, FrequencyOptions, total=False):
    include: str | Sequence[str] | None
    input_format: str | None
    encoding: str | None
    encoding_errors: str | None
    column: str | None
    group_by: str | None
    where: str | Sequence[str] | None
    strip: str | None
    tokenizer: str | None
    keep_case: bool
    lemma: bool
    boundary: str | None
    phrases: WordList | None
    stopwords: WordList | None
    vocab: WordList | None


class CooccurOptions(TokenizeOptions, total=False):
    window: int | None
    weighting: str | None
    order: str | None


class PpmiOptions(StageOptions, total=False):
    smoothing: float | None
    shift: float | None


class SvdOptions(StageOptions, total=False):
    dim: int | None
    power: float | None
    core: int | None
    refine: int | None
    subwords: str | None
    solver: str | None
    n_iter: int | None
    seed: int | None


class BuildOptions(CooccurOptions, PpmiOptions, SvdOptions, total=False):
    pass


def checked(given: Mapping[str, Any], *groups: Sequence[Option]) -> Settings:
    """The options that were really given, each in the one form in which files record it."""
    known = {option.name: option for group in groups for option in group}
    for name in given.keys() - known.keys():
        raise OptionError(f"there is no option {name!r} here; the options are {', '.join(known)}")
    return {
        name: checked_value(known[name], value)
        for name, value in given.items()
        if not (value is None or value is False or (name != "vocab" and isinstance(value, tuple | list) and not value))
    }


def checked_value(option: Option, value: Any) -> Any:
    if option.choices and value not in option.choices:
        raise OptionError(f"{option.flag} takes {', '.join(option.choices)}, not {value!r}")
    if option.kind in (int, float):
        low, high = option.bounds
        numeric = hasattr(value, "__index__" if option.kind is int else "__float__")
        if not (numeric and low <= value <= high):
            noun = "a whole number" if option.kind is int else "a number"
            reach = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
            raise OptionError(f"{option.flag} takes {noun} {reach}, not {value!r}")
    if option.kind is list:
        return [value] if isinstance(value, str) else [str(item) for item in value]
    return value if option.kind is object else option.kind(value)

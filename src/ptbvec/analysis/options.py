"""The options and defaults of `explain`, `stability` and `compare`. The command line is built from them too."""

import math
from typing import Any, TypedDict

from ptbvec.options import Option, PathName, Progress, checked_value

CONTEXTS = 10
SOURCE_LINES = 2
STABLE_NEIGHBOURS = 10
RESAMPLES = 20
CHANGED_WORDS = 20
SHUFFLES = 20
FALSE_DISCOVERY_RATE = 0.05
SEED = 0


def _whole(name: str, least: int, help: str, most: float = math.inf) -> Option:
    return Option(name, int, help, "N", bounds=(least, most))


OPTIONS = {
    option.name: option
    for option in (
        _whole("n", 1, "How many to list."),
        _whole("lines", 0, "How many source lines for each word and context."),
        _whole("resamples", 2, "How many times to rebuild.", 10_000),
        _whole("shuffles", 10, "How many shuffled splits to test against.", 10_000),
        _whole("neighbours", 1, "How many neighbours on each side."),
        _whole("min_count", 1, "Leave out words that are rarer on either side."),
        _whole("block_size", 1, "Take blocks of lines of about this many tokens as the unit, not documents.", 10**12),
        _whole("seed", 0, "The random seed."),
        Option("fdr", float, "List only the words that pass the test at this false discovery rate.", "X", (), (0, 1)),
    )
}


class LocalOptions(TypedDict, total=False):
    threads: int | None
    memory: int | str | None
    temp_dir: PathName | None
    progress: Progress | None


def check(**values: Any) -> None:
    for name, value in values.items():
        if value is not None:
            checked_value(OPTIONS[name], value)

"""Recipes: the named sets of defaults. Each default is written here and nowhere else."""

from collections.abc import Sequence

from ptbvec.options import Option, Settings

# A value that a rule works out from the corpus. Files record the value, never this word.
BY_SIZE = "by size"

_COMMON: Settings = {
    "encoding": "utf-8",
    "encoding_errors": "strict",
    "keep_case": False,
    "lemma": False,
    "smoothing": 1.0,
    "dim": BY_SIZE,
    "solver": "auto",
    "seed": 0,
}
RECIPES: dict[str, Settings] = {
    "book": _COMMON
    | {
        "window": 2,
        "weighting": "uniform",
        "min_count": 1,
        "order": "first",
        "shift": 1.0,
        "power": 0.0,
        "subwords": "off",
    },
    "tuned": _COMMON
    | {
        "window": 10,
        "weighting": "harmonic",
        "min_count": BY_SIZE,
        "max_vocab": 400_000,
        "order": "frequency",
        "shift": 0.5,
        "power": 0.25,
        "subwords": "off",
    },
}
COOCCUR_RECIPE = "book"
BUILD_RECIPE = "tuned"
NEIGHBOURS = 5
USUAL_DIM = 100


def settle(stage: Sequence[Option], recipe: str, given: Settings) -> Settings:
    """Each of a stage's options: as given, else as the recipe has it, else None."""
    return {option.name: given.get(option.name, RECIPES[recipe].get(option.name)) for option in stage}


def min_count_for(tokens: int) -> int:
    """A small corpus can't spare its rare words."""
    return 1 if tokens < 10_000 else 2 if tokens < 100_000 else 3 if tokens < 500_000 else 5


def dim_for(words: int) -> int:
    """Near full rank the rows of U are all but orthogonal, and no word is like any other."""
    return max(1, min(USUAL_DIM, words // 3))

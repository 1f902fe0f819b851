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
        "refine": 0,
        "subwords": "off",
    },
    "tuned": _COMMON
    | {
        "window": 6,
        "weighting": "harmonic",
        "min_count": BY_SIZE,
        "max_vocab": 200_000,
        "order": "frequency",
        "shift": 0.5,
        "power": 0.25,
        "core": BY_SIZE,
        "refine": BY_SIZE,
        "subwords": "auto",
    },
}
COOCCUR_RECIPE = "book"
BUILD_RECIPE = "tuned"
NEIGHBOURS = 5
_FEWEST_DIMS_TO_REFINE = 10  # refining spends two: one on centring, one on frequency


def settle(stage: Sequence[Option], recipe: str, given: Settings) -> Settings:
    """Each of a stage's options: as given, else as the recipe has it, else None."""
    return {option.name: given.get(option.name, RECIPES[recipe].get(option.name)) for option in stage}


def min_count_for(tokens: int) -> int:
    """A small corpus can't spare its rare words."""
    return 1 if tokens < 20_000 else 2 if tokens < 500_000 else 3 if tokens < 3_000_000 else 5


def usual_dim(recipe: str, tokens: int) -> int:
    """More text supports more dimensions."""
    return 100 if recipe == "book" else 50 if tokens < 300_000 else 100 if tokens < 8_000_000 else 200


def dim_for(recipe: str, words: int, tokens: int) -> int:
    """Near full rank the rows of U are all but orthogonal, and no word is like any other."""
    return max(1, min(usual_dim(recipe, tokens), words // 3))


def core_for(words: int, cells: int, dim: int) -> int:
    """In a large matrix the frequent words fix the axes as well as all words do, at a fraction of the cost."""
    return words if cells < 10_000_000 else max(6000, 30 * dim)


def refine_for(dim: int) -> int:
    return 2 if dim >= _FEWEST_DIMS_TO_REFINE else 0


def has_frequency_axis(settings: Settings) -> bool:
    """Whether the last axis of these vectors says how well attested a word is."""
    return bool(settings.get("refine")) and settings["dim"] >= _FEWEST_DIMS_TO_REFINE

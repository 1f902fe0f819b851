"""Spearman's rank correlation, with a bootstrap interval."""

import numpy as np

RESAMPLES = 1000
_SEED = 0
_FEWEST_PAIRS = 3


def spearman(x: np.ndarray, y: np.ndarray) -> tuple[float, float, float] | tuple[None, None, None]:
    """The correlation and the ends of its 95% interval, or None where too few values differ."""
    # Sorting once is enough: a resample's ranks follow from how often it draws each value.
    levels = [np.unique(values, return_inverse=True)[1] for values in (x, y)]
    whole = _correlation(*levels) if len(x) >= _FEWEST_PAIRS else None
    if whole is None:
        return None, None, None
    random = np.random.default_rng(_SEED)
    draws = (random.integers(len(x), size=len(x)) for _ in range(RESAMPLES))
    resampled = (_correlation(levels[0][drawn], levels[1][drawn]) for drawn in draws)
    low, high = np.percentile([value for value in resampled if value is not None], [2.5, 97.5]).tolist()
    return whole, low, high


def _correlation(x_levels: np.ndarray, y_levels: np.ndarray) -> float | None:
    x, y = _centred_ranks(x_levels), _centred_ranks(y_levels)
    spread = np.sqrt((x @ x) * (y @ y))
    return float(x @ y / spread) if spread else None


def _centred_ranks(levels: np.ndarray) -> np.ndarray:
    """Equal values share the mean of their ranks."""
    ties = np.bincount(levels)
    return (np.cumsum(ties) - (ties + len(levels)) / 2)[levels]

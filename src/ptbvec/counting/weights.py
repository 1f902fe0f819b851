"""What a pair weighs at each distance, in whole units, so that a sum never depends on its order."""

import math
from typing import NamedTuple

import numpy as np

# Exact up to window 16, and rounded beyond it. It leaves 2**53 units room for 10**10 pairs in a cell.
_FINEST_UNIT = math.lcm(*range(1, 17))


class Weights(NamedTuple):
    units: np.ndarray  # for the offsets from -reach to reach
    units_per_count: int

    @classmethod
    def of(cls, weighting: str, window: int) -> Weights:
        distances = np.arange(1, window + 1)
        if weighting == "harmonic":
            per_count = min(math.lcm(*range(1, window + 1)), _FINEST_UNIT)
            side = np.rint(per_count / distances).astype(np.int64)
        elif weighting == "linear":
            per_count, side = window, window - distances + 1
        else:
            per_count, side = 1, np.ones(window, np.int64)
        return cls(np.concatenate([side[::-1], [0], side]), per_count)

    @property
    def reach(self) -> int:
        return len(self.units) // 2

    def within(self, reach: int) -> Weights:
        """The same weights, for spans that are too short to need the rest."""
        spare = max(self.reach - max(reach, 1), 0)
        return self._replace(units=self.units[spare : len(self.units) - spare])


NEXT_WORD = Weights(np.array([0, 0, 1]), 1)

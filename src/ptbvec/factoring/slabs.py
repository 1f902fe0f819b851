"""Dense algebra on tall arrays, split among threads in a way that never changes a bit of the result.

BLAS's own threads change the order of sums with their number. So BLAS is held to one thread, the long
axis is cut into slabs by its length alone, and the slabs' sums are added in order.
"""

from collections.abc import Callable

import numpy as np

from ptbvec.execution.executor import Executor

_SLAB = 4096
# A sparse product reads rows at random, and is fastest when they are short enough to stay in cache.
COLUMNS_AT_ONCE = 32


class Slabs:
    def __init__(self, length: int, executor: Executor) -> None:
        slabs = [slice(start, start + _SLAB) for start in range(0, length, _SLAB)]
        shares = min(executor.threads, len(slabs))
        self._shares = [slabs[len(slabs) * n // shares : len(slabs) * (n + 1) // shares] for n in range(shares)]
        self._executor = executor

    def each[T](self, work: Callable[[slice], T]) -> list[T]:
        def work_through(share: list[slice]) -> list[T]:
            return [work(slab) for slab in share]

        if len(self._shares) == 1:
            return work_through(self._shares[0])
        done = self._executor.map_here(work_through, [(share,) for share in self._shares])
        return [*results for results in done]

    def total(self, work: Callable[[slice], np.ndarray]) -> np.ndarray:
        return np.add.reduce(np.array(self.each(work), np.float64))

    def times(self, tall: np.ndarray, small: np.ndarray) -> np.ndarray:
        small = small.astype(tall.dtype)
        product = np.empty((len(tall), small.shape[1]), tall.dtype)
        self.each(lambda slab: np.matmul(tall[slab], small, out=product[slab]))
        return product

"""Maps a function over jobs on this machine's threads. The cluster offers the same four calls.

A job is a tuple of arguments. Those that are `Lazy` are resolved where the job runs, so bulky values
pass from step to step without all being in memory, or on one machine, at once.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from ptbvec.errors import FileError
from ptbvec.execution.lazy import Lazy, Ready, call
from ptbvec.execution.memory import Budget
from ptbvec.execution.shelf import Shelf
from ptbvec.options import Settings

type Jobs = Iterable[tuple[Any, ...]]


class Executor:
    is_cluster = False

    def __init__(self, options: Settings) -> None:
        self.budget = Budget(options.get("memory"))
        self.threads: int = min(options.get("threads") or os.process_cpu_count() or 1, self.budget.most_threads)
        self.temp_dir = options.get("temp_dir")
        if self.temp_dir is not None and not os.path.isdir(self.temp_dir):
            raise FileError(f"--temp-dir {self.temp_dir} is not a folder")
        self._progress = options.get("progress")
        self._shelf = Shelf(self.budget.keeping, self.temp_dir)
        self._pool = ThreadPoolExecutor(self.threads)

    def map[T](self, function: Callable[..., T], jobs: Jobs, task: str | None = None) -> Iterator[T]:
        """The results, in order. `task` names the work in progress reports."""
        return self.map_here(function, jobs, task)

    def keep_each[T, Note](
        self, function: Callable[..., list[tuple[T, Note]]], jobs: Jobs, task: str | None = None
    ) -> Iterator[tuple[Lazy[T], Note]]:
        """Each job makes pairs of a bulky value, which stays where it is, and a small note about it."""
        for pairs in self.map(partial(self._shelve, function), jobs, task):
            yield from pairs

    def keep[T, Note](
        self, function: Callable[..., tuple[T, Note]], jobs: Jobs, task: str | None = None
    ) -> Iterator[tuple[Lazy[T], Note]]:
        """As `keep_each`, for one pair a job."""
        return self.keep_each(partial(_as_list, function), jobs, task)

    def share[T](self, function: Callable[..., T], *arguments: Any) -> Lazy[T]:
        """One value that many jobs will need, made once and held in memory."""
        return Ready(call(function, arguments))

    def map_here[T](self, function: Callable[..., T], jobs: Jobs, task: str | None = None) -> Iterator[T]:
        """As `map`, but never on a cluster: for work on arrays that this process holds."""
        futures = self._in_order(lambda job: self._pool.submit(call, function, job), jobs, self.threads, task)
        return (future.result() for future in futures)

    def run_here[T](self, function: Callable[..., T], jobs: Jobs) -> list[T]:
        return list(self.map_here(function, jobs))

    def keep_here[T](self, value: T) -> Lazy[T]:
        return self._shelf.put(value)

    def report(self, task: str | None, done: int, total: int | None) -> None:
        if task and self._progress:
            self._progress(task, done, total)

    def _in_order(self, submit: Callable[[Any], Any], jobs: Jobs, slots: int, task: str | None) -> Iterator[Any]:
        """Futures, submitted only a little ahead of their use, so that jobs may come from a long stream."""
        total = len(jobs) if isinstance(jobs, Sized) else None
        waiting, pending, done = iter(jobs), deque[Any](), 0
        try:
            while True:
                while len(pending) < 2 * slots and (job := next(waiting, None)) is not None:
                    pending.append(submit(job))
                if not pending:
                    return
                yield pending.popleft()
                done += 1
                self.report(task, done, total)
        finally:
            for future in pending:
                future.cancel()

    def _shelve[T, Note](self, function: Callable[..., list[tuple[T, Note]]], *arguments: Any) -> list[Any]:
        return [(self._shelf.put(value), note) for value, note in function(*arguments)]


def _as_list[T](function: Callable[..., T], *arguments: Any) -> list[T]:
    return [function(*arguments)]

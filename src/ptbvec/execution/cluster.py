"""The executor's calls on a dask.distributed cluster.

Kept values stay on the workers as futures. Dask remembers how each was made, and makes it again if
its worker dies.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any

from ptbvec.errors import ResourceError, needs_extra
from ptbvec.execution.executor import Executor, Jobs
from ptbvec.execution.lazy import Deferred, Lazy
from ptbvec.options import Settings

with needs_extra("dask", "--scheduler"):
    import distributed

_PATIENCE_SECONDS = 20
# A result's blocks stay on the workers, so a client outlives its call. All calls to a scheduler share one.
_clients: dict[str, Any] = {}


class _Remote[T](Lazy[T]):
    def __init__(self, future: Any) -> None:
        self.future = future

    def get(self) -> T:
        return _result(self.future)


class _Sealed:
    """Hides an argument from Dask, which would take tuples for tasks and strings for keys."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Cluster(Executor):
    is_cluster = True

    def __init__(self, options: Settings) -> None:
        super().__init__(options)
        address = options["scheduler"]
        self._client = _client_for(address)
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise ResourceError(f"the cluster has no workers; start one with: dask worker {address}") from None
        self.slots: int = sum(self._client.nthreads().values())

    def map[T](self, function: Callable[..., T], jobs: Jobs, task: str | None = None) -> Iterator[T]:
        futures = self._in_order(lambda job: self._submit(function, job), jobs, 4 * self.slots, task)
        return map(_result, futures)

    def keep_each[T, Note](
        self, function: Callable[..., list[tuple[T, Note]]], jobs: Jobs, task: str | None = None
    ) -> Iterator[tuple[Lazy[T], Note]]:
        made: list[Lazy[Any]] = []

        def submitted() -> Jobs:
            for job in jobs:
                made.append(self.share(function, *job))
                yield (made[-1],)

        for notes in self.map(_notes, submitted(), task):
            pairs = made.pop(0)
            for position, note in enumerate(notes):
                yield self.share(_value, pairs, position), note

    def share[T](self, function: Callable[..., T], *arguments: Any) -> Lazy[T]:
        return _Remote(self._submit(function, arguments))

    def _submit(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        return self._client.submit(_unsealed_call, *map(self._for_dask, (function, *arguments)), pure=False)

    def _for_dask(self, argument: Any) -> Any:
        if isinstance(argument, _Remote):
            return argument.future
        if isinstance(argument, Deferred):
            return self._submit(argument.function, argument.arguments)
        return _Sealed(argument.get() if isinstance(argument, Lazy) else argument)


def _client_for(address: str) -> Any:
    if address not in _clients or _clients[address].status != "running":
        try:
            _clients[address] = distributed.Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ResourceError(f"no scheduler answers at {address}; start one with: dask scheduler") from error
    return _clients[address]


def _unsealed_call(*parts: Any) -> Any:
    function, *arguments = (part.value if isinstance(part, _Sealed) else part for part in parts)
    return function(*arguments)


def _notes[Note](pairs: list[tuple[Any, Note]]) -> list[Note]:
    return [note for _, note in pairs]


def _value[T](pairs: list[tuple[T, Any]], position: int) -> T:
    return pairs[position][0]


def _result(future: Any) -> Any:
    try:
        return future.result()
    except distributed.KilledWorker as error:
        raise ResourceError("workers keep dying on one task; give them more memory") from error
    except CancelledError as error:
        raise ResourceError("the scheduler went away in mid-run; start it again") from error

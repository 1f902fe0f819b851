"""Values that may be elsewhere (on disk, on a worker) or not yet made."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any


class Lazy[T](ABC):
    @abstractmethod
    def get(self) -> T: ...


class Ready[T](Lazy[T]):
    def __init__(self, value: T) -> None:
        self._value = value

    def get(self) -> T:
        return self._value


class Deferred[T](Lazy[T]):
    """A call that is made each time its value is wanted, by whichever thread or worker wants it."""

    def __init__(self, function: Callable[..., T], *arguments: Any) -> None:
        self.function, self.arguments = function, arguments

    def get(self) -> T:
        return call(self.function, self.arguments)


def call[T](function: Callable[..., T], arguments: Sequence[Any]) -> T:
    return function(*(argument.get() if isinstance(argument, Lazy) else argument for argument in arguments))


def itself[T](value: T) -> T:
    return value

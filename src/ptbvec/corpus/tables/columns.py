"""Which of a table's columns the options mean."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ptbvec.corpus.tables.conditions import Condition
from ptbvec.errors import CorpusError, listed
from ptbvec.options import Settings
from ptbvec.spelling import normalise

USUAL_COLUMN = "text"


class Selection(NamedTuple):
    column: str | None
    group_by: str | None
    conditions: list[Condition]

    @classmethod
    def of(cls, settings: Settings) -> Selection:
        conditions = [Condition.parse(test) for test in settings["where"] or ()]
        return cls(settings["column"], settings["group_by"], conditions)

    def wanted(self) -> list[str]:
        """The text's column, then that of each condition, then the group's."""
        tested = [condition.column for condition in self.conditions]
        return [self.column or USUAL_COLUMN, *tested, *([self.group_by] if self.group_by else [])]

    def positions(self, header: Sequence[str], name: str) -> list[int]:
        """Where each wanted column is."""
        wanted = self.wanted()
        if self.column is None and len(header) == 1:
            wanted[0] = header[0]
        elif self.column is None and not matches(USUAL_COLUMN, header):
            raise CorpusError(f"{name} has the columns {listed(header)}; choose one with --column")
        positions = []
        for column in wanted:
            found = matches(column, header)
            if len(found) != 1:
                amount = "more than one" if found else "no"
                raise CorpusError(f"{name} has {amount} column {column!r}; its columns are {listed(header)}")
            positions += found
        return positions


def matches(column: str, header: Sequence[str]) -> list[int]:
    """The exact name is best; failing that, letter case and spacing don't matter."""
    exact = [position for position, title in enumerate(header) if title == column]
    return exact or [position for position, title in enumerate(header) if _loose(title) == _loose(column)]


def holds_lists(cells: Any) -> bool:
    return hasattr(cells.type, "value_field")


def _loose(title: str) -> str:
    return " ".join(normalise(title).replace("_", " ").split())

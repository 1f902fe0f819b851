"""`--where` tests, such as `year>=1946` or `party=Whig`."""

import re
from decimal import Decimal
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ptbvec.errors import CorpusError, OptionError

_COMPARISONS = {
    "=": "equal",
    "==": "equal",
    "!=": "not_equal",
    "<": "less",
    "<=": "less_equal",
    ">": "greater",
    ">=": "greater_equal",
}
_TEST = re.compile(r"([^=!<>]+)([=!<>]+)(.*)", re.DOTALL)
_NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?$"
# Leading zeros or very many digits make an ID, which equals only itself.
_QUANTITY = r"^[+-]?(0|[1-9][0-9]{0,14})(\.[0-9]*)?$"
_DATE = r"^[0-9]{4}-[0-9]{2}(-[0-9]{2}([T ][0-9]{2}.*)?)?$"
_YEAR = r"^[0-9]{4}$"
_MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"]


class Condition(NamedTuple):
    column: str
    comparison: str
    value: str
    is_quoted: bool

    @classmethod
    def parse(cls, test: str) -> Condition:
        match = _TEST.fullmatch(test)
        if not match or match[2] not in _COMPARISONS or not match[1].strip() or not test.isprintable():
            raise OptionError(f"--where takes a column, one of = != < <= > >=, and a value, not {test!r}")
        typed, value = match[3].strip(), _unquoted(match[3])
        # Compared as text, these would choose the wrong rows without a word.
        if typed == value and re.search("[=<>]", value):
            raise OptionError(f"--where takes one test, not {test!r}; repeat --where, or put the value in quotes")
        is_text = typed != value or value[:1].isalpha()
        if match[2][0] in "<>" and not (is_text or re.match(_NUMBER, value) or re.match(_DATE, value)):
            raise OptionError(
                f"--where can't order by {value!r}; write a number as 1234.5, a date as 1946-01-21, or text in quotes"
            )
        return cls(_unquoted(match[1]), _COMPARISONS[match[2]], _spaced_date(value), typed != value)

    def passed(self, cells: Any, name: str) -> Any:
        cells = pc.utf8_trim_whitespace(cells.fill_null(""))
        if re.match(_DATE, self.value) or re.match(_YEAR, self.value):
            cells = _cut_dates(cells, len(self.value))
        if self.comparison in ("equal", "not_equal"):
            equal = self._equal(cells)
            return equal if self.comparison == "equal" else pc.invert(equal)
        missing = pc.is_in(pc.ascii_lower(cells), pa.array(_MISSING))
        cells, value = pc.if_else(missing, None, cells), self.value
        if re.match(_NUMBER, value):
            self._require(cells, _NUMBER, "a number", name)
            return self._in_order(cells).fill_null(False)
        if re.match(_DATE, value):
            self._require(cells, _DATE, "a date in the form 1946-01-21", name)
        return pc.call_function(self.comparison, [cells, pa.scalar(value)]).fill_null(False)

    def _in_order(self, cells: Any) -> Any:
        """Long IDs and nanosecond times can differ and be the same float, so ties are settled exactly."""
        numbers, value = cells.cast(pa.float64()), float(self.value)
        tied = pc.unique(cells.filter(pc.equal(numbers, value)))
        signs = pa.array([int(Decimal(cell).compare(Decimal(self.value))) for cell in tied.to_pylist()], pa.int8())
        exactly = pc.call_function(self.comparison, [signs, 0]).take(pc.index_in(cells, tied))
        return pc.coalesce(exactly, pc.call_function(self.comparison, [numbers, value]))

    def _equal(self, cells: Any) -> Any:
        if self.value.lower() in ("true", "false"):
            return pc.equal(pc.ascii_lower(cells), self.value.lower())
        if self.is_quoted or not re.match(_QUANTITY, self.value):
            return pc.equal(cells, self.value)
        numbers = pc.if_else(pc.match_substring_regex(cells, _QUANTITY), cells, None).cast(pa.float64())
        return pc.equal(numbers, float(self.value)).fill_null(False)

    def _require(self, cells: Any, pattern: str, noun: str, name: str) -> None:
        others = cells.filter(pc.invert(pc.match_substring_regex(cells, pattern)))
        if len(others):
            raise CorpusError(
                f"{name}: --where can't compare {others[0].as_py()[:40]!r} in column {self.column!r} with "
                f"{self.value}, as it is not {noun}"
            )


def _spaced_date(value: str) -> str:
    return value.replace("T", " ", 1) if re.match(_DATE, value) else value


def _cut_dates(cells: Any, length: int) -> Any:
    """A year takes in all its days, and a day all its times. A time may follow a T or a space."""
    is_date = pc.match_substring_regex(cells, _DATE)
    if not pc.any(is_date).as_py():
        return cells
    spaced = pc.replace_substring(cells, "T", " ", max_replacements=1)
    return pc.if_else(is_date, pc.utf8_slice_codeunits(spaced, 0, length), cells)


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text

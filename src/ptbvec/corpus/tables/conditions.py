"""`--where` tests, such as `year>=1946` or `party=Whig`."""

import re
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
_DATE = r"^[0-9]{4}-[0-9]{2}"
_MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"]


class Condition(NamedTuple):
    column: str
    comparison: str
    value: str

    @classmethod
    def parse(cls, test: str) -> "Condition":
        match = _TEST.fullmatch(test)
        if not match or match[2] not in _COMPARISONS or not match[1].strip() or not test.isprintable():
            raise OptionError(f"--where takes a column, one of = != < <= > >=, and a value, not {test!r}")
        return cls(_unquoted(match[1]), _COMPARISONS[match[2]], _unquoted(match[3]))

    def passed(self, cells: Any, name: str) -> Any:
        cells = pc.utf8_trim_whitespace(cells.fill_null(""))
        if self.comparison in ("equal", "not_equal"):
            equal = self._equal(cells)
            return equal if self.comparison == "equal" else pc.invert(equal)
        missing = pc.is_in(pc.ascii_lower(cells), pa.array(_MISSING))
        cells, value = pc.if_else(missing, None, cells), self.value
        if re.match(_NUMBER, value):
            self._require(cells, _NUMBER, "a number", name)
            return pc.call_function(self.comparison, [cells.cast(pa.float64()), float(value)]).fill_null(False)
        if re.match(_DATE, value):
            self._require(cells, _DATE, "a date in the form 1946-01-21", name)
            cells = pc.utf8_slice_codeunits(cells, 0, len(value))  # a day takes in all its times
        return pc.call_function(self.comparison, [cells, pa.scalar(value)]).fill_null(False)

    def _equal(self, cells: Any) -> Any:
        if self.value.lower() in ("true", "false"):
            return pc.equal(pc.ascii_lower(cells), self.value.lower())
        if not re.match(_QUANTITY, self.value):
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


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text

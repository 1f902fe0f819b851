"""Draws a word's move: an arrow from its place among its old neighbours to its place among its new ones."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from ptbvec.analysis.change import usage
from ptbvec.analysis.drawing import COLOURS, GREY, picture, place_labels, size_for
from ptbvec.analysis.flattening import flattened
from ptbvec.errors import OptionError
from ptbvec.options import PathName
from ptbvec.results.vectors import Vectors
from ptbvec.search import unit
lazy from ptbvec.analysis.compare import Change

_SIDES = ("old", "new")
# Curved, so that it leaves room for the labels beside its ends.
_ARROW = {
    "arrowstyle": "-|>",
    "connectionstyle": "arc3,rad=-0.35",
    "color": GREY,
    "alpha": 0.6,
    "shrinkA": 6,
    "shrinkB": 6,
    "mutation_scale": 18,
}


def draw_moves(old: Vectors, new: Vectors, rotation: np.ndarray, changes: Sequence[Change], output: PathName) -> None:
    moved = list(dict.fromkeys(change.word for change in changes))
    if not moved:
        raise OptionError("name a word to draw")
    company = [each.old_neighbours for each in changes], [each.new_neighbours for each in changes]
    before, after = (list(dict.fromkeys([*moved, *(*near for near in lists)])) for lists in company)
    with threadpool_limits(1):
        directions = np.vstack([_directions(old, before) @ rotation, _directions(new, after)])
        points = _level(flattened(directions @ directions.T), len(before))
    words, sides = [*before, *after], np.repeat([0, 1], [len(before), len(after)])
    is_moved = np.isin(words, moved)
    with picture(output, words, size_for(words)) as axes:
        for side, name in enumerate(_SIDES):
            here = sides == side
            sizes = np.where(is_moved[here], 60, 16)
            axes.scatter(points[here, 0], points[here, 1], sizes, color=COLOURS[side], label=name, zorder=3)
        for start, end in zip(points[: len(moved)], points[len(before) :], strict=False):
            axes.annotate("", tuple(end), tuple(start), arrowprops=_ARROW)
        axes.margins(0.15)
        axes.set_axis_off()
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(_SIDES), frameon=False)
        order = np.argsort(~is_moved, kind="stable").tolist()
        colours = [COLOURS[sides[place]] for place in order]
        place_labels(axes, points[order], [words[place] for place in order], colours, is_moved[order].tolist())


def _level(points: np.ndarray, arrival: int) -> np.ndarray:
    """Turns the map so that the first word moves from left to right."""
    angle = np.arctan2(*(points[arrival] - points[0])[::-1])
    return points @ np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _directions(vectors: Vectors, words: Sequence[str]) -> np.ndarray:
    return unit(usage(vectors, np.array([vectors.row(word) for word in words])).astype(np.float64))

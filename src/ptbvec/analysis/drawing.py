"""What every picture shares: its set-up, its file, and labels that don't overlap.

check_picture(output, inputs)                          # before any slow work
with picture(output, words, size_for(words)) as axes:  # saved when the block ends
    axes.scatter(*points.T)
    place_labels(axes, points, words)                  # last, once titles and limits are set
"""

import io
import logging
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
lazy from matplotlib import style
lazy from matplotlib.axes import Axes
lazy from matplotlib.backends.backend_agg import FigureCanvasAgg
lazy from matplotlib.figure import Figure

from ptbvec.errors import OptionError, needs_extra
from ptbvec.files import STANDARD_STREAM, check_output, open_output
from ptbvec.options import PathName
lazy from ptbvec.analysis.fonts import font_families

# Okabe and Ito's palette, which colour-blind readers can tell apart, less its yellow, which is faint as text.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b87f00", "#3a9bd0", "#000000")
GREY = "#8a8a8a"
USUAL_SIZE = (8.0, 6.0)  # inches
# Each format's entries that would otherwise hold a date or a version.
_NO_STAMPS: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_STYLE = {
    "text.parse_math": False,  # `$x^` is a word
    "svg.hashsalt": "ptbvec",  # ids are random without it
    "figure.dpi": 144,
    "figure.constrained_layout.h_pad": 0.15,
    "figure.constrained_layout.w_pad": 0.15,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_LONGEST_LABEL = 40
_DOT_RADIUS = 7  # this and the next three are in pixels
_PADDING = 3
_GAPS = 9 * 1.25 ** np.arange(24)
_LEADER_FROM = 15
_ANGLES = np.radians([0, 180, 90, 270, *range(45, 360, 90), *range(20, 360, 90), *range(70, 360, 90)])


def check_picture(output: PathName, inputs: Iterable[PathName] = ()) -> None:
    """Refuse, before any work is done, a picture that can't be made."""
    _format_of(output)
    check_output(output, inputs)
    with needs_extra("plot", "drawing"):
        import matplotlib  # noqa: F401


def _format_of(output: PathName) -> str:
    name = os.fspath(output)
    extension = "png" if name == STANDARD_STREAM else os.path.splitext(name)[1][1:].lower()
    if extension not in _NO_STAMPS:
        raise OptionError(f"can't tell what kind of picture {name} is; end its name with .png, .svg or .pdf")
    return extension


def size_for(labels: Sequence[str]) -> tuple[float, float]:
    """A figure that grows with its labels, so that they have room."""
    growth = max(1.0, (sum(len(legible(label).encode()) + 2 for label in labels) / 600) ** 0.5)
    return USUAL_SIZE[0] * growth, USUAL_SIZE[1] * growth


def legible(word: str) -> str:
    """Short, and with escapes for characters that have no shape or that SVG forbids."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in word[:_LONGEST_LABEL])
    return shown + "…" * (len(word) > _LONGEST_LABEL)


@contextmanager
def picture(output: PathName, texts: Iterable[str] = (), size: tuple[float, float] = USUAL_SIZE) -> Iterator[Axes]:
    """Axes to draw on, in fonts that have all of `texts`. The same drawing always gives the same bytes."""
    check_picture(output)
    kind, content = _format_of(output), io.BytesIO()
    settings: Any = _STYLE | {"font.family": font_families(map(legible, texts))}
    with style.context(["default", settings]), _no_font_complaints():
        figure = Figure(size, layout="constrained")
        FigureCanvasAgg(figure)
        yield figure.add_subplot()
        figure.savefig(content, format=kind, metadata=_NO_STAMPS[kind])
    with open_output(output) as stream:
        stream.write(content.getbuffer())


@contextmanager
def _no_font_complaints() -> Iterator[None]:
    """A font with no bold face, or a symbol drawn as a box, still makes a good picture."""
    logger = logging.getLogger("matplotlib.font_manager")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            yield
    finally:
        logger.setLevel(level)


def place_labels(
    axes: Axes,
    points: np.ndarray,
    labels: Sequence[str],
    colours: Sequence[str] | None = None,
    bold: Sequence[bool] | None = None,
) -> None:
    """Writes each label at the nearest free place to its point; one that ends up far off gets a line to it.

    Earlier labels choose first. This fixes the layout, so it comes after all else that is drawn.
    """
    figure: Any = axes.figure
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    axes.set_autoscale_on(False)
    to_data, dots = axes.transData.inverted(), axes.transData.transform(points)
    taken = np.hstack([dots - _DOT_RADIUS, dots + _DOT_RADIUS])
    for number, (dot, label) in enumerate(zip(dots, labels, strict=True)):
        colour, weight = colours[number] if colours else "black", "bold" if bold and bold[number] else "normal"
        text = axes.text(0, 0, legible(label), color=colour, weight=weight, ha="center", va="center", zorder=4)
        half = np.array(text.get_window_extent().size) / 2 + _PADDING
        box = _free_box(dot, half, taken, np.array(axes.bbox.extents))
        taken = np.vstack([taken, box])
        text.set_position(tuple(to_data.transform((box[:2] + box[2:]) / 2)))
        nearest = np.clip(dot, box[:2], box[2:])
        if np.hypot(*(nearest - dot)) > _LEADER_FROM:
            axes.plot(*to_data.transform([dot, nearest]).T, color=colour, linewidth=0.5, alpha=0.5, zorder=1)


def _free_box(dot: np.ndarray, half: np.ndarray, taken: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """Boxes are left, bottom, right, top. Tries ever wider rings around the dot."""
    directions = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    to_edge = directions / np.abs(directions).max(axis=1, keepdims=True) * half
    for gap in _GAPS:
        centres = dot + to_edge + directions * gap
        low, high = centres - half, centres + half
        inside = ((low >= frame[:2]) & (high <= frame[2:])).all(axis=1)
        blocked = ((low[:, None] < taken[:, 2:]) & (high[:, None] > taken[:, :2])).all(axis=2).any(axis=1)
        if len(free := np.flatnonzero(inside & ~blocked)):
            return np.concatenate([low[free[0]], high[free[0]]])
    raise OptionError("there is no room for so many labels; draw fewer words")

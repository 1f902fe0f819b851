"""Pictures of vectors: a map of words, two of their dimensions, or the singular values."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from ptbvec.analysis.drawing import COLOURS, GREY, check_picture, picture, place_labels, size_for
from ptbvec.analysis.flattening import flattened
from ptbvec.errors import FileError, OptionError
from ptbvec.options import PathName
from ptbvec.recipes import NEIGHBOURS
from ptbvec.results.loading import as_vectors, load
from ptbvec.results.matrix import Matrix
from ptbvec.results.space import Limits, Space
from ptbvec.results.vectors import Vectors
from ptbvec.search import rounded

FREQUENT_WORDS = 50
MOST_WORDS = 500
_MARGINS = 0.12  # room for the outermost labels


class Point(NamedTuple):
    word: str
    query: str | None  # the given word that brought it into the picture
    x: float
    y: float


class Dimension(NamedTuple):
    dim: int
    singular_value: float
    share_kept: float | None  # of the matrix's squared Frobenius norm, by the dimensions up to this one


def plot(
    vectors: Vectors | Matrix | PathName,
    words: str | Iterable[str] = (),
    *,
    output: PathName,
    n: int = NEIGHBOURS,
    axes: Sequence[int] | None = None,
    spectrum: bool = False,
) -> list[Point] | list[Dimension]:
    """Draws `words`, each with `n` neighbours, or else the most frequent words. Gives the numbers that it drew."""
    words = [words] if isinstance(words, str) else list(words)
    if spectrum and (words or axes):
        raise OptionError("--spectrum takes no words and no --axes")
    if n < 0:
        raise OptionError(f"-n takes a whole number of at least 0, not {n!r}")
    check_picture(output, [] if isinstance(vectors, Space) else [vectors])
    if spectrum:
        return _draw_spectrum(as_vectors(vectors), output)
    space = vectors if isinstance(vectors, Space) else load(vectors)
    owners = _with_neighbours(space, words, n) if words else _most_frequent(space)
    rows = np.array(list(owners))
    places = rounded(_coordinates(as_vectors(space), rows, axes) if axes else flattened(_cosines(space, rows)))
    labels = space.vocabulary.words_at(rows)
    points = [
        Point(label, owner, *at) for label, owner, at in zip(labels, owners.values(), places.tolist(), strict=True)
    ]
    _draw_words(points, axes, output)
    return points


def _with_neighbours(space: Space, words: list[str], n: int) -> dict[int, str | None]:
    """Each row to draw, and the given word to which it is nearest. The given words come first."""
    rows = np.array(list(dict.fromkeys(map(space.term, words))))
    if (size := min(len(rows) * (n + 1), len(space))) > MOST_WORDS:
        raise OptionError(
            f"{size:,} words are more than the {MOST_WORDS} that a picture holds; give fewer, or lower -n"
        )
    given = space.vocabulary.words_at(rows)
    owners: dict[int, str | None] = dict(zip(rows.tolist(), given, strict=True))
    found = [
        (-cosine, batch[query], row)
        for batch, hits in (space.search(rows[:, None].tolist(), [1], Limits(n)) if n else ())
        for query, row, cosine in zip(*(column.tolist() for column in hits), strict=True)
    ]
    for _, query, row in sorted(found):
        owners.setdefault(row, given[query])
    return owners


def _most_frequent(space: Space) -> dict[int, str | None]:
    rows = space.answerable_rows()
    if not len(rows):
        raise FileError("no word has a vector, so there is nothing to draw")
    if space.counts is not None:
        rows = rows[np.argsort(-space.counts[rows], kind="stable")]
    return dict.fromkeys(rows[:FREQUENT_WORDS].tolist())


def _cosines(space: Space, rows: np.ndarray) -> np.ndarray:
    chosen, norms = space.index.matrix[rows].astype(np.float64), space.index.norms[rows]
    products = chosen @ chosen.T
    return rounded((products if isinstance(products, np.ndarray) else products.toarray()) / np.outer(norms, norms))


def _coordinates(vectors: Vectors, rows: np.ndarray, axes: Sequence[int]) -> np.ndarray:
    if len(axes) != 2 or not all(axis in range(vectors.dim) for axis in axes):
        raise OptionError(f"--axes takes two dimensions from 0 to {vectors.dim - 1}, not {' '.join(map(str, axes))}")
    return vectors.matrix[rows][:, list(axes)].astype(np.float64)


def _draw_words(points: list[Point], dimensions: Sequence[int] | None, output: PathName) -> None:
    words, queries, xs, ys = zip(*points, strict=True)
    palette = dict(zip(dict.fromkeys(queries), cycle(COLOURS), strict=False))
    colours = [palette[query] for query in queries]
    given = [word == query for word, query in zip(words, queries, strict=True)]
    with picture(output, words, size_for(words)) as axes:
        axes.scatter(xs, ys, [36 if each else 14 for each in given], colours, linewidths=0, zorder=3)
        axes.margins(_MARGINS)
        if dimensions:
            axes.set(xlabel=f"dimension {dimensions[0]}", ylabel=f"dimension {dimensions[1]}")
        else:
            axes.set_aspect("equal", adjustable="datalim")
            axes.set_axis_off()
        place_labels(axes, np.column_stack([xs, ys]), words, colours, given)


def _draw_spectrum(vectors: Vectors, output: PathName) -> list[Dimension]:
    if vectors.singular_values is None:
        raise OptionError("--spectrum needs singular values, and imported vectors have none")
    values, dims = vectors.singular_values.astype(np.float64), range(1, vectors.dim + 1)
    whole = vectors.meta.get("squared_frobenius_norm")
    shares = np.cumsum(values**2) / whole if isinstance(whole, float) and whole > 0 else None
    with picture(output) as axes:
        axes.plot(dims, values, ".-", color=COLOURS[0], clip_on=False)
        axes.set(xlabel="dimensions kept (--dim)", xlim=(0, vectors.dim + 1), ylim=(0, 1.05 * values.max()))
        axes.set_ylabel("singular value", color=COLOURS[0])
        axes.locator_params(axis="x", integer=True)
        axes.grid(color=GREY, alpha=0.2)
        if shares is not None:
            right = axes.twinx()
            right.plot(dims, 100 * shares, ".-", color=COLOURS[1], clip_on=False)
            right.set_ylabel("share of the squared Frobenius norm (%)", color=COLOURS[1])
            right.set_ylim(0, 105 * shares[-1])
            right.spines["right"].set_visible(True)
    kept = [None] * len(dims) if shares is None else rounded(shares).tolist()
    return list(map(Dimension, dims, rounded(values).tolist(), kept, strict=True))

import json
import os
import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import naive
import numpy as np
import pytest
from matplotlib import font_manager

import ptbvec
from ptbvec.analysis.drawing import picture, place_labels, size_for
from ptbvec.analysis.flattening import flattened
from ptbvec.analysis.fonts import font_families


@pytest.fixture(scope="module")
def weights():
    return ptbvec.ppmi(ptbvec.cooccur(naive.topic_spans(0, spans=600, topics=6, words_a_topic=12)))


@pytest.fixture
def vectors(weights):
    return ptbvec.svd(weights, dim=8, output="vectors.npz")


@pytest.mark.parametrize(("extension", "opening"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_the_bytes_depend_on_neither_the_date_nor_the_users_style(vectors, monkeypatch, extension, opening):
    ptbvec.plot(vectors, "t0w0", n=2, output=f"a.{extension}")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with matplotlib.rc_context({"font.size": 30}):
        ptbvec.plot(vectors, "t0w0", n=2, output=f"b.{extension}")
    assert Path(f"a.{extension}").read_bytes() == Path(f"b.{extension}").read_bytes()
    assert Path(f"a.{extension}").read_bytes().startswith(opening)


@pytest.mark.parametrize("sparse", [False, True])
def test_a_map_groups_words_with_their_neighbours(vectors, weights, sparse):
    space = weights if sparse else vectors
    points = ptbvec.plot(space, ["t0w0", "T1W0"], n=3, output="map.svg")
    for query in ("t0w0", "t1w0"):
        assert [p.word for p in points if p.query == query] == [query, *(w for w, _ in space.neighbours(query, 3))]
    gaps = [(np.hypot(a.x - b.x, a.y - b.y), a.query == b.query) for a, b in combinations(points, 2)]
    assert max(gap for gap, same in gaps if same) < min(gap for gap, same in gaps if not same)


def test_words_that_lie_in_a_plane_keep_their_distances():
    angles = np.array([0, 0, 0.3, 1, 2, 4])
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    before, after = (np.linalg.norm(each[:, None] - each, axis=2) for each in (circle, flattened(circle @ circle.T)))
    assert after == pytest.approx(before, abs=1e-6)
    assert flattened(np.ones((1, 1))).tolist() == [[0, 0]]


def test_labels_keep_clear_of_each_other_of_the_dots_and_of_the_edge():
    points = np.vstack([np.zeros((15, 2)), np.random.default_rng(0).normal(size=(25, 2))])
    labels = [f"word{n}" for n in range(40)]
    with picture("map.png", labels, size_for(labels)) as axes:
        axes.scatter(*points.T)
        place_labels(axes, points, labels)
    boxes = [text.get_window_extent() for text in axes.texts]
    assert len(boxes) == 40
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert not any(box.count_contains(axes.transData.transform(points)) for box in boxes)
    assert all(axes.bbox.count_contains(box.corners()) == 4 for box in boxes)


def test_odd_words_stay_text():
    words = ["$x^", "$x^$", "a--b<c>&", "\x1b[0m", "\U0001fae8", "long" * 500]
    ptbvec.plot(ptbvec.from_arrays(words, np.eye(6)), output="map.svg")
    ElementTree.parse("map.svg")
    assert "<!-- $x^$ -->" in Path("map.svg").read_text(encoding="utf-8")


def test_a_font_is_found_for_letters_that_the_usual_one_lacks(monkeypatch):
    Path("broken.ttf").write_text("not a font")
    stix = os.path.join(matplotlib.get_data_path(), "fonts", "ttf", "STIXGeneral.ttf")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [os.path.abspath("broken.ttf"), stix, "/absent.ttf"])
    assert font_families(["café"]) == ["DejaVu Sans"]
    assert font_families(["\N{MATHEMATICAL BOLD FRAKTUR SMALL A}"]) == ["DejaVu Sans", "STIXGeneral"]
    with pytest.raises(ptbvec.ResourceError, match=r"猫.*fonts-noto-cjk"):
        ptbvec.plot(ptbvec.from_arrays(["猫"], [[1]]), output="map.png")
    assert not Path("map.png").exists()


def test_axes_draws_the_dimensions_as_they_are(cli):
    toy = ptbvec.build([naive.TOY.lower().split()], recipe="book", window=1, output="vectors.npz")
    rows = cli("plot", "--axes", 1, 0, "-o", "toy.svg", "--format", "tsv").rows
    assert sorted(row[0] for row in rows) == sorted(toy.words)
    for word, _, x, y in rows:
        assert [float(y), float(x)] == pytest.approx(toy[word], abs=1e-6)


def test_spectrum(cli, vectors, weights):
    rows = list(map(json.loads, cli("plot", "--spectrum", "-o", "s.svg", "--format", "json").out.splitlines()))
    values = np.linalg.svd(weights.matrix.toarray().astype(float), compute_uv=False)
    assert [row["singular_value"] for row in rows] == pytest.approx(values[:8], rel=1e-4)
    assert [row["share_kept"] for row in rows] == pytest.approx(np.cumsum(values**2)[:8] / (values**2).sum(), rel=1e-4)


def test_an_unknown_word_is_reported_and_the_others_are_drawn(cli, vectors):
    outcome = cli("plot", "t0w0", "zzzz", "-n", 0, "-o", "-")
    assert (outcome.status, outcome.raw[:4], "'zzzz'" in outcome.err) == (1, b"\x89PNG", True)


def test_refusals(cli, vectors, monkeypatch):
    cli("plot", "zzzz", "-o", "a.png").is_refusal("zzzz")
    cli("plot", "-o", "a.jpg").is_refusal(".png, .svg or .pdf", status=2)
    cli("plot", "--axes", 0, 8, "-o", "a.png").is_refusal("from 0 to 7", status=2)
    cli("plot", "t0w0", "--spectrum", "-o", "a.png").is_refusal("no words", status=2)
    cli("plot", "-o", "-", "--format", "tsv").is_refusal("standard output", status=2)
    ptbvec.from_arrays(map(str, range(600)), np.ones((600, 2))).save("in.png")
    cli("plot", "-v", "in.png", "-o", "in.png").is_refusal("also an input")
    cli("plot", "-v", "in.png", "--spectrum", "-o", "a.png").is_refusal("imported", status=2)
    cli("plot", "-v", "in.png", "1", "-n", 550, "-o", "a.png").is_refusal("lower -n", status=2)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    cli("plot", "-o", "a.png").is_refusal("[plot]")
    assert not Path("a.png").exists()

"""Files that a release wrote must open, whole, in every later one. Never write them again; add new ones."""

from pathlib import Path

import naive
import pytest

import ptbvec

STORED = Path(__file__).parent / "stored"
SPANS = [line.split() for line in (STORED / "corpus.txt").read_text().splitlines()]


def test_counts():
    counts = ptbvec.load(STORED / "v1-cooccur.npz")
    spans = [" ".join(span).replace("the park", "the_park").split() for span in SPANS]
    assert naive.cells(counts) == naive.counts(
        [[word for word in span if word != "a"] for span in spans], 6, "harmonic"
    )
    assert counts.header.word_lists == {"phrases": ["the park"], "stopwords": ["a"]}
    assert ptbvec.merge([counts, counts]).meta["tokens"] == 2 * counts.meta["tokens"]


def test_ppmi():
    ppmi, counts = (ptbvec.load(STORED / f"v1-{kind}.npz") for kind in ("ppmi", "cooccur"))
    assert ppmi.matrix.toarray() == pytest.approx(naive.ppmi(counts.matrix.toarray(), shift=0.5), abs=1e-6)
    assert ptbvec.svd(ppmi, dim=3).dim == 3


def test_vectors():
    vectors = ptbvec.load(STORED / "v1-vectors.npz")
    assert vectors.neighbours("walk", 1) == [("the_park", 0.881018)]
    assert vectors.neighbours("walking", 1, guess=True) == [("walks", 0.95679)]
    assert vectors.without_spelling().similarity("walk", "walks") == 0.020086


def test_imported_vectors():
    imported = ptbvec.load(STORED / "v1-imported.npz")
    assert (imported.words, imported.matrix.tolist(), imported.counts) == (["walk", "é"], [[1, 0.5], [-2, 0.25]], None)

"""The textbook's own values: the toy sentence and the Penn Treebank."""

import numpy as np
import pytest
import scipy.sparse.linalg
from beside_published import PUBLISHED
from naive import TOY

import ptbvec

TOY_COUNTS = ["0100000", "1010110", "0101000", "0010100", "0101000", "0100001", "0000010"]
TOY_PPMI = [
    [0, 1.807, 0, 0, 0, 0, 0],
    [1.807, 0, 0.807, 0, 0.807, 0.807, 0],
    [0, 0.807, 0, 1.807, 0, 0, 0],
    [0, 0, 1.807, 0, 1.807, 0, 0],
    [0, 0.807, 0, 1.807, 0, 0, 0],
    [0, 0.807, 0, 0, 0, 0, 2.807],
    [0, 0, 0, 0, 0, 2.807, 0],
]


@pytest.mark.parametrize("flags", [[], ["--progress"]])
def test_toy_sentence(cli, flags):
    assert cli("cooccur", "-", "--window", 1, *flags, stdin=TOY).status == 0
    assert ("weighting" in cli("ppmi", *flags).err) == bool(flags)
    counts, ppmi = cli("show", "cooccur.npz").rows, cli("show", "ppmi.npz").rows
    assert [row[0] for row in counts] == ["you", "say", "goodbye", "and", "i", "hello", "."]
    assert ["".join(row[1:]) for row in counts] == TOY_COUNTS
    assert [[round(float(cell), 3) for cell in row[1:]] for row in ppmi] == TOY_PPMI
    assert "dim 2 (lowered" in cli("svd", *flags).err


def test_all_singular_values_hold_the_whole_norm(cli):
    cli("build", "-", "--recipe", "book", "--window", 1, "--dim", 6, stdin=TOY)
    vectors = ptbvec.load("vectors.npz")
    assert np.square(vectors.singular_values).sum() == pytest.approx(np.square(TOY_PPMI).sum(), rel=1e-3)
    assert vectors.info()["share_kept"] == pytest.approx(1)


@pytest.fixture(scope="module")
def ptb_ppmi(ptb):
    return ptbvec.ppmi(ptbvec.cooccur(ptb / "ptb.train.txt"))


def test_ptb_counts_and_ppmi(ptb, ptb_ppmi):
    counts = ptbvec.cooccur(ptb / "ptb.train.txt")
    motor = counts.row("motor")
    assert (counts.meta["tokens"], len(counts), counts.words[0]) == (929_589, 10_000, "aer")
    assert (counts.cells, counts.matrix.sum(), counts["toyota"][motor]) == (962_242, 3_718_350, 11)
    assert ptb_ppmi.cells == 834_067
    assert ptb_ppmi["toyota"][motor] == pytest.approx(9.5974, abs=1e-4)


@pytest.mark.parametrize("solver", ["randomized", "lanczos"])
def test_ptb_neighbours(ptb_ppmi, solver):
    vectors = ptbvec.svd(ptb_ppmi, solver=solver)
    assert vectors.singular_values[[0, 1, 2, 99]] == pytest.approx([641.535, 301.379, 265.531, 107.406], abs=2e-3)
    for word, published in PUBLISHED.items():
        found = dict(vectors.neighbours(word))
        assert list(found) == list(published)
        assert found == pytest.approx(published, abs=2e-4)
    # The file's first line is a list of words that occur nowhere else.
    assert np.flatnonzero(~vectors.matrix.any(axis=1)).tolist() == list(range(24))


def test_the_books_early_stop_depends_on_its_seed(ptb_ppmi):
    first, second = (ptbvec.svd(ptb_ppmi, n_iter=5, seed=seed).neighbours("car") for seed in (1, 2))
    assert first != second


def test_query_on_a_bare_install(cli, tmp_path):
    first = cli("query", *PUBLISHED)
    assert [row[:2] for row in first.rows] == [[word, other] for word in PUBLISHED for other in PUBLISHED[word]]
    assert all(abs(float(cosine) - PUBLISHED[word][other]) < 2e-4 for word, other, cosine in first.rows)
    assert first.err.count("\n") == 1 and "Penn Treebank" in first.err

    piped = cli("query", stdin="car\nzzzz\nyear\n")
    assert (piped.status, len(piped.rows), "zzzz" in piped.err, "\r" in piped.err) == (1, 10, True, False)

    (entry,) = (tmp_path / "cache").glob("*.npz")
    assert ptbvec.load(entry).settings["solver"] == "randomized"
    whole = entry.read_bytes()
    entry.write_bytes(whole[:2_000_000] + bytes(8) + whole[2_000_008:])
    assert cli("query", *PUBLISHED).out == first.out
    assert entry.read_bytes() == whole


def test_ptb_is_known_by_its_first_line(cli, ptb):
    piped = cli("cooccur", "-o", "-", stdin=(ptb / "ptb.valid.txt").read_bytes())
    assert piped.raw == cli("cooccur", ptb / "ptb.valid.txt", "-o", "-").raw
    assert "(ptb," in piped.err


def test_smoothing_is_solved_as_the_unsymmetric_matrix_that_it_makes(ptb):
    ppmi = ptbvec.ppmi(ptbvec.cooccur(ptb / "ptb.valid.txt"), smoothing=0.75)
    exact = scipy.sparse.linalg.svds(ppmi.matrix.astype(float), 1, return_singular_vectors=False)
    assert ptbvec.svd(ppmi, dim=5, solver="lanczos").singular_values[0] == pytest.approx(exact[0], rel=1e-4)


def test_randomized_svd_is_finished_where_it_falls_short(ptb):
    ppmi = ptbvec.ppmi(ptbvec.cooccur(ptb / "ptb.valid.txt", window=5))
    vectors = ptbvec.svd(ppmi, dim=300, solver="randomized")
    matrix, found, squares = ppmi.matrix.astype(float), vectors.matrix, vectors.singular_values.astype(float) ** 2
    residuals = np.linalg.norm(matrix @ (matrix.T @ found) - found * squares, axis=0) / squares
    assert residuals.max() < 1.5e-4

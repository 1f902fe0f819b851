"""Ties and breakdown, on matrices small enough to check by hand."""

import naive
import numpy as np
import pytest

import ptbvec

SOLVERS = ["dense", "randomized", "lanczos"]
TOKENS = naive.TOY.lower().replace(".", " .").split()


def toy(**options):
    return ptbvec.build([TOKENS], recipe="book", window=1, **options)


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_gives_the_toys_cosines(solver):
    exact = np.linalg.svd(ptbvec.ppmi(ptbvec.cooccur([TOKENS], window=1)).matrix.toarray())[0][:, :2]
    assert naive.cosines(toy(dim=2, solver=solver).matrix) == pytest.approx(naive.cosines(exact), abs=1e-4)


@pytest.mark.parametrize("solver", SOLVERS)
def test_ties_go_in_vocabulary_order_and_not_by_noise(solver):
    vectors = toy(dim=6, solver=solver)
    found = vectors.neighbours("say", n=6)
    assert found == [(word, 0) for word in vectors.words if word != "say"]


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_zero_matrix_is_refused(solver):
    with pytest.raises(ptbvec.SolverError, match="nothing to factor"):
        toy(shift=1000, solver=solver)


def test_a_word_with_no_context_says_why_it_has_no_neighbours(cli):
    cli("build", "-", "--recipe", "book", "--window", 1, "--dim", 2, stdin="a b\nz")
    assert np.isfinite(ptbvec.load("vectors.npz").matrix).all()
    assert [row[1] for row in cli("query", "a").rows] == ["b"]
    cli("query", "z").is_refusal("no context")

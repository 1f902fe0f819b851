from pathlib import Path

import naive
import numpy as np
import pytest
import scipy.sparse
from threadpoolctl import threadpool_limits

import ptbvec
from ptbvec.execution.lazy import Ready
from ptbvec.results.matrix import Block
from ptbvec.rows import Rows

SPARSE_SOLVERS = ["randomized", "lanczos"]


def as_ppmi(dense):
    """Any symmetric matrix, dressed as PPMI."""
    model = ptbvec.ppmi(ptbvec.cooccur([[f"w{n}" for n in range(len(dense))]]))
    sparse = scipy.sparse.csr_array(dense, dtype=np.float32)
    rows = Rows(np.diff(sparse.indptr).astype(np.int64), sparse.indices.astype(np.int32), sparse.data)
    return ptbvec.Matrix(model.header, [Block(0, len(dense), Ready(rows))])


@pytest.mark.parametrize("solver", ["dense", *SPARSE_SOLVERS])
@pytest.mark.parametrize(("seed", "smoothing", "dim", "words"), [(0, 1, 2, 20), (1, 0.75, 40, 20), (2, 1, 100, 10)])
def test_each_solver_gives_the_true_svd(solver, seed, smoothing, dim, words):
    ppmi = ptbvec.ppmi(ptbvec.cooccur(naive.topic_spans(seed, 1500, words_a_topic=words)), smoothing=smoothing)
    dense = ppmi.matrix.toarray().astype(float)
    exact, values, _ = np.linalg.svd(dense)
    vectors = ptbvec.svd(ppmi, dim=dim, solver=solver)
    found = vectors.matrix
    assert vectors.singular_values == pytest.approx(values[:dim], rel=1e-5)
    assert np.abs(naive.cosines(found) - naive.cosines(exact[:, :dim]))[found.any(axis=1)].max() < 5e-3
    residuals = np.linalg.norm(dense @ (dense.T @ found) - found * values[:dim] ** 2, axis=0) / values[:dim] ** 2
    assert residuals.max() < 1.5e-4
    assert (found.max(axis=0) > -found.min(axis=0) * 0.99).all()


def test_power_scales_the_dimensions():
    ppmi = ptbvec.ppmi(ptbvec.cooccur(naive.zipf_spans(3)))
    plain, scaled = (ptbvec.svd(ppmi, dim=5, power=power) for power in (0, 0.5))
    assert scaled.matrix == pytest.approx(plain.matrix * np.sqrt(plain.singular_values), abs=1e-5)


@pytest.mark.parametrize("solver", ["auto", *SPARSE_SOLVERS])
def test_dim_above_the_rank_is_refused(cli, solver):
    flags = ["-", "--recipe", "book", "--window", 1, "--solver", solver, "-q"]
    cli("build", *flags, "--dim", 2, stdin="a b c")
    assert cli("similarity", "a", "c").rows == [["a", "c", "1.000000"]]
    for dim in (3, 500):
        cli("build", *flags, "--dim", dim, stdin="a b c").is_refusal("the largest that works is 2")


@pytest.mark.parametrize("solver", SPARSE_SOLVERS)
def test_low_rank_in_a_large_matrix(solver):
    random = np.random.default_rng(0)
    core, kinds = random.random((10, 10)), random.integers(10, size=500)
    ppmi = as_ppmi((core + core.T)[kinds][:, kinds])
    with pytest.raises(ptbvec.SolverError, match="works is 10"):
        ptbvec.svd(ppmi, dim=20, solver=solver)
    assert ptbvec.svd(ppmi, solver=solver).dim == 10


@pytest.mark.parametrize("solver", SPARSE_SOLVERS)
@pytest.mark.parametrize("seed", range(3))
def test_repeated_values_are_all_found(solver, seed):
    block = np.random.default_rng(seed).random((25, 25))
    exact = np.repeat(np.linalg.svd(block + block.T, compute_uv=False), 40)
    vectors = ptbvec.svd(as_ppmi(np.kron(np.eye(40), block + block.T)), dim=50, solver=solver)
    assert vectors.singular_values == pytest.approx(exact[:50], rel=1e-4)


@pytest.mark.parametrize("solver", ["dense", *SPARSE_SOLVERS])
def test_noise_has_no_neighbours(solver):
    spans = [*naive.topic_spans(0, words_a_topic=15), ["zza", "zzb"], ["qqa", "qqb"], ["z"]]
    vectors = ptbvec.build(spans, recipe="book", dim=20, solver=solver)
    assert [word for word in vectors if not vectors[word].any()] == ["zza", "zzb", "qqa", "qqb", "z"]
    assert "z" not in dict(vectors.neighbours("t0w0", n=10**6))
    with pytest.raises(ptbvec.WordError, match="no context"):
        vectors.neighbours("z")


@pytest.mark.parametrize("options", [{"recipe": "tuned"}, {"recipe": "book", "smoothing": 0.75}])
def test_bytes_depend_on_neither_threads_nor_stages(options):
    spans = naive.topic_spans(5, spans=9000, topics=40, words_a_topic=130)
    solving = {"dim": 24, "solver": "lanczos"}
    ptbvec.build(spans, output="one.npz", threads=1, **options, **solving)
    ptbvec.cooccur(spans, output="counts.npz", recipe=options["recipe"])
    ptbvec.ppmi("counts.npz", output="ppmi.npz", **options)
    with threadpool_limits(3):
        ptbvec.svd("ppmi.npz", output="three.npz", threads=3, **solving)
    assert Path("one.npz").read_bytes() == Path("three.npz").read_bytes()


def test_a_job_that_cannot_fit_is_refused_with_the_size_that_would(cli):
    text = " ".join(map(str, range(200_000)))
    cli("build", "-", "--recipe", "book", "--memory", "256M", stdin=text).is_refusal("200,000 words", "give --memory")
    cli("build", "-", "--memory", "1M", stdin="a b").is_refusal("at least 256M")
    cli("build", "-", "--memory", "lots", stdin="a b").is_refusal("512M or 2G", status=2)

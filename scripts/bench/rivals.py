"""What other libraries do for the jobs that the benchmarks time, and the checks on the results."""

import time

import numpy as np
import scipy.sparse


def svds(ppmi: str, output: str) -> None:
    from scipy.sparse.linalg import svds

    np.save(output, svds(scipy.sparse.load_npz(ppmi), 100, rng=0, return_singular_vectors="u")[0])


def randomized(ppmi: str, output: str, iterations: int) -> None:
    from sklearn.utils.extmath import randomized_svd

    matrix = scipy.sparse.load_npz(ppmi)
    np.save(output, randomized_svd(matrix, 100, n_oversamples=100, n_iter=iterations, random_state=0)[0])


def share_of_neighbours(exact: str, found: str) -> None:
    """The share of the exact top ten that are found, for 2,000 words spread over the vocabulary."""

    def top_ten(path: str) -> np.ndarray:
        matrix = np.load(path)["vectors"] if path.endswith(".npz") else np.load(path)
        matrix = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-30)
        rows = np.linspace(0, len(matrix) - 1, 2000, dtype=int)
        cosines = matrix[rows] @ matrix.T
        cosines[range(len(rows)), rows] = -2
        return np.argpartition(-cosines, 10)[:, :10]

    print((top_ten(exact)[:, :, None] == top_ten(found)[:, None, :]).any(axis=2).mean())


def difference_from_glove(counts: str, vocabulary: str, records: str) -> None:
    """The largest relative difference in any cell. GloVe's vocabulary file gives its rows, from 1."""
    import ptbvec

    ours = ptbvec.load(counts)
    with open(vocabulary) as lines:
        rows = np.array([0] + [ours.row(line.split()[0]) for line in lines])
    cells = np.fromfile(records, [("x", "i4"), ("y", "i4"), ("count", "f8")])
    theirs = scipy.sparse.csr_array((cells["count"], (rows[cells["x"]], rows[cells["y"]])), ours.matrix.shape)
    same_cells = theirs.nnz == ours.cells and (theirs.indices == ours.matrix.indices).all()
    print(f"{np.abs(theirs.data / ours.matrix.data - 1).max():.0e}" if same_cells else "different cells")


def own_loop(path: str) -> None:
    """The seconds that all neighbours would take, from a sample."""
    import ptbvec

    vectors = ptbvec.load(path)
    sample, started = vectors.words[:: len(vectors) // 10_000], time.perf_counter()
    list(vectors.all_neighbours(sample))
    print((time.perf_counter() - started) * len(vectors) / len(sample))


def machine_limits() -> None:
    """What one core does when it does nothing else."""

    def best(work) -> float:
        times = []
        for _ in range(5):
            started = time.perf_counter()
            work()
            times.append(time.perf_counter() - started)
        return min(times)

    source, target = np.ones(1 << 25), np.ones(1 << 25)
    keys = np.random.default_rng(0).integers(0, 2**32, 1 << 18, np.uint32)
    square = np.ones((2048, 2048), np.float32)
    print(f"| copying memory | {source.nbytes / best(lambda: np.copyto(target, source)) / 1e9:.0f} GB/s | | | |")
    print(f"| sorting 32-bit keys in cache | {len(keys) / best(lambda: np.sort(keys)) / 1e6:.0f} million/s | | | |")
    print(f"| float32 matrix product | {2 * 2048**3 / best(lambda: square @ square) / 1e9:.0f} GFLOP/s | | | |")

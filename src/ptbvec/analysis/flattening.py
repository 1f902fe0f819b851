"""Lays words out in a plane so that distances there follow the distances between their unit vectors."""

import numpy as np

_STEPS = 100


def flattened(cosines: np.ndarray) -> np.ndarray:
    """Metric multidimensional scaling by SMACOF, from the first two principal components, so it needs no seed.

    Those components alone put each group of neighbours in one heap.
    """
    size = len(cosines)
    wanted = np.sqrt(np.maximum(2 - 2 * cosines, 0))
    centring = np.eye(size) - 1 / size
    variances, components = np.linalg.eigh(centring @ cosines @ centring)
    points = np.zeros((size, 2))
    points[:, :size] = (components * np.sqrt(np.maximum(variances, 0)))[:, ::-1][:, :2]
    for _ in range(_STEPS):
        distances = np.hypot(*(axis[:, None] - axis for axis in points.T))
        pulls = np.divide(wanted, distances, out=np.zeros_like(wanted), where=distances > 1e-9)
        points = (pulls.sum(axis=1)[:, None] * points - pulls @ points) / size
    return points * np.where(points[0] > 0, -1, 1)  # signs are arbitrary, so the first word goes lower left

"""The textbook's method at the textbook's pace: dense matrices, filled cell by cell. The benchmark's baseline.

Usage: python scripts/book_method.py ptb.train.txt toyota
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.utils.extmath import randomized_svd


def main(corpus: str, query: str) -> None:
    rows: dict[str, int] = {}
    ids = np.array(
        [rows.setdefault(word, len(rows)) for word in Path(corpus).read_text().replace("\n", " <eos> ").split()]
    )
    counts = np.zeros((len(rows), len(rows)), np.int32)
    for place, word in enumerate(ids):
        for other in (place - 2, place - 1, place + 1, place + 2):
            if 0 <= other < len(ids):
                counts[word, ids[other]] += 1
    sums, total = counts.sum(axis=0), counts.sum()
    ppmi = np.zeros(counts.shape, np.float32)
    for x in range(len(rows)):
        for y in range(len(rows)):
            ppmi[x, y] = max(0, np.log2(counts[x, y] * total / (sums[x] * sums[y]) + 1e-8))
    vectors = randomized_svd(ppmi, 100, n_iter=5, random_state=0)[0]
    asked = vectors[rows[query]]
    cosines = {word: vectors[row] @ asked / (np.linalg.norm(vectors[row]) + 1e-8) for word, row in rows.items()}
    print(*sorted(cosines, key=lambda word: -cosines[word])[1:6])


if __name__ == "__main__":
    main(*sys.argv[1:])

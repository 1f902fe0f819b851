"""gensim's side of the look-up benchmarks. This runs in the peers' older Python."""

import time

import numpy as np
from gensim.models import KeyedVectors


def convert(ours: str, theirs: str) -> None:
    """The same vectors in gensim's own file."""
    with np.load(ours) as members:
        keyed = KeyedVectors(members["vectors"].shape[1])
        keyed.add_vectors(members["words"].tobytes().decode().split("\n"), members["vectors"])
    keyed.save(theirs)


def loop(path: str) -> None:
    """The seconds that `most_similar` would take for every word, from a sample."""
    keyed = KeyedVectors.load(path)
    keyed.fill_norms()
    sample, started = keyed.index_to_key[:: len(keyed) // 300], time.perf_counter()
    for word in sample:
        keyed.most_similar(word, topn=5)
    print((time.perf_counter() - started) * len(keyed) / len(sample))

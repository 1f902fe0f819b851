"""Trains one peer on a corpus, at its own defaults, and saves its words and vectors. This runs in the peers' Python.

Usage: python scripts/peers.py cbow|skip-gram|fasttext|hyperhyper CORPUS MIN_COUNT DIM OUT.npz
"""

import os
import sys
import tempfile
from functools import partial

import numpy as np

THREADS = os.process_cpu_count()


def word2vec(corpus: str, min_count: int, dim: int, skip_gram: int) -> tuple[list[str], np.ndarray]:
    from gensim.models import Word2Vec

    model = Word2Vec(corpus_file=corpus, vector_size=dim, min_count=min_count, sg=skip_gram, workers=THREADS)
    return model.wv.index_to_key, model.wv.vectors


def fasttext(corpus: str, min_count: int, dim: int) -> tuple[list[str], np.ndarray]:
    from fasttext import train_unsupervised

    model = train_unsupervised(corpus, "skipgram", dim=dim, minCount=min_count, thread=THREADS, verbose=0)
    return model.words, np.array([model.get_word_vector(word) for word in model.words])


def hyperhyper(corpus: str, min_count: int, dim: int) -> tuple[list[str], np.ndarray]:
    import hyperhyper as hy

    with open(corpus) as lines, tempfile.TemporaryDirectory() as folder:
        # Its own preprocessing would give it other tokens than the rest have.
        text = hy.Corpus.from_texts(list(lines), preproc_func=_split, no_below=min_count, keep_n=10**7)
        vectors = hy.Bunch(f"{folder}/bunch", text).svd(dim=dim, keyed_vectors=True, evaluate=False)
    return vectors.index_to_key, vectors.vectors


def _split(texts: list[str]) -> list[list[str]]:
    return [text.split() for text in texts]


PEERS = {
    "cbow": partial(word2vec, skip_gram=0),
    "skip-gram": partial(word2vec, skip_gram=1),
    "fasttext": fasttext,
    "hyperhyper": hyperhyper,
}

if __name__ == "__main__":
    peer, corpus, min_count, dim, output = sys.argv[1:]
    words, matrix = PEERS[peer](corpus, int(min_count), int(dim))
    np.savez(output, words=np.frombuffer("\n".join(words).encode(), np.uint8), vectors=matrix)

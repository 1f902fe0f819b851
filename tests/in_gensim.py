"""gensim's answers. This runs in the peers' older Python, and only plain values pass to and from it."""

from gensim.models import KeyedVectors
from gensim.test.utils import datapath


def from_rows(words, rows):
    vectors = KeyedVectors(len(rows[0]))
    vectors.add_vectors(words, rows)
    return vectors


def sample_path(name):
    return datapath(name)


def words_and_bytes(path, options):
    vectors = KeyedVectors.load_word2vec_format(path, **options)
    return vectors.index_to_key, vectors.vectors.tobytes()


def five_nearest(path, options, positive, negative):
    return KeyedVectors.load_word2vec_format(path, **options).most_similar(positive, negative, topn=5)


def correlation_and_percent_unknown(words, rows, path):
    _, correlation, unknown = from_rows(words, rows).evaluate_word_pairs(path)
    return float(correlation.statistic), unknown


def right_and_wrong_by_section(words, rows, path):
    _, sections = from_rows(words, rows).evaluate_word_analogies(path)
    return [(each["section"], len(each["correct"]), len(each["incorrect"])) for each in sections]


def right_by_3cosadd_and_3cosmul(words, rows, questions):
    vectors = from_rows(words, rows)
    methods = (vectors.most_similar, vectors.most_similar_cosmul)
    return [method([b, c], [a], topn=1)[0][0] == d for a, b, c, d in questions for method in methods]

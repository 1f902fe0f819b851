import hashlib
import json
import os
from pathlib import Path

import naive
import numpy as np
import pytest
from scipy import stats

import ptbvec
from ptbvec import datasets
from ptbvec.analysis import analogies
from ptbvec.analysis.correlation import spearman

WORDS = [f"w{number}" for number in range(300)]


def planted(seed, noise=0.5):
    """Each odd word is the word before it plus one offset, so that some analogies come out right."""
    random = np.random.default_rng(seed)
    matrix = np.repeat(random.normal(size=(150, 12)), 2, axis=0) + noise * random.normal(size=(300, 12))
    matrix[1::2] += random.normal(size=12)
    return matrix.astype(np.float32)


def questions(seed, count=150):
    random = np.random.default_rng(seed)
    pairs = (random.choice(60, 2, replace=False) * 5 // 2 * 2 for _ in range(count))
    return [[WORDS[a], WORDS[a + 1], WORDS[c], WORDS[c + 1]] for a, c in pairs]


def write_pairs(seed=0):
    random = np.random.default_rng(seed)
    lines = [f"W{a}\tw{b}\t{random.integers(10)}\n" for a, b in random.integers(330, size=(200, 2)) if a != b]
    Path("pairs.txt").write_text("".join(lines))


def totals(scores):
    return [score.score for score in scores if score.section == "total"]


def test_similarity_agrees_with_gensim(gensim):
    write_pairs()
    (score,) = ptbvec.evaluate(ptbvec.from_arrays(WORDS, planted(0)), "pairs.txt")
    correlation, unknown = gensim("correlation_and_percent_unknown", WORDS, planted(0).tolist(), "pairs.txt")
    assert score.score == pytest.approx(correlation, abs=1e-5)
    assert score.coverage == pytest.approx(1 - unknown / 100, abs=1e-6)
    assert 0.7 < score.coverage < 0.95


@pytest.mark.parametrize("cased", [False, True])
def test_3cosadd_agrees_with_gensim_in_each_section(gensim, cased):
    words = WORDS[:280] + [f"W{number}" for number in range(20)] if cased else WORDS
    sections = {"family": questions(1), "gram1-plural": [*questions(2), ["w0", "w1", "w2", "unseen"]]}
    Path("set.txt").write_text("".join(f": {name}\n{naive.as_text(lines)}" for name, lines in sections.items()))
    scores = ptbvec.evaluate(ptbvec.from_arrays(words, planted(0)), "set.txt")
    ours = {score.section: (score.score, score.covered) for score in scores if score.measure == "3cosadd"}
    assert list(ours) == ["family", "gram1-plural", "semantic", "syntactic", "total"]
    assert (ours["semantic"], ours["syntactic"]) == (ours["family"], ours["gram1-plural"])
    for section, right, wrong in gensim("right_and_wrong_by_section", words, planted(0).tolist(), "set.txt"):
        assert right > 0 and wrong > 0
        assert ours[section.replace("Total accuracy", "total")] == (round(right / (right + wrong), 6), right + wrong)


@pytest.mark.parametrize(("width", "batch"), [(2048, 20_000), (7, 40)])
def test_both_methods_agree_with_gensim_on_each_question(gensim, monkeypatch, width, batch):
    monkeypatch.setattr(analogies, "_WIDEST_TILE", width)
    monkeypatch.setattr(analogies, "_QUESTIONS_AT_ONCE", batch)
    asked = questions(3)
    Path("set.txt").write_text("".join(f": q{n}\n{' '.join(words)}\n" for n, words in enumerate(asked)))
    scores = ptbvec.evaluate(ptbvec.from_arrays(WORDS, planted(1)), "set.txt")[:-2]
    expected = gensim("right_by_3cosadd_and_3cosmul", WORDS, planted(1).tolist(), asked)
    assert [score.score for score in scores] == expected
    assert expected[::2] != expected[1::2]


def test_a_tie_goes_to_the_earlier_word_not_to_the_expected_one(monkeypatch):
    monkeypatch.setattr(analogies, "_WIDEST_TILE", 1)
    vectors = ptbvec.from_arrays("abcxy", [[1, 0]] * 5)
    for answer, accuracy in (("x", 1), ("y", 0), ("c", 0)):
        Path("set.txt").write_text(f": s\na b c {answer}\n")
        assert totals(ptbvec.evaluate(vectors, "set.txt")) == [accuracy, accuracy]


def test_several_vectors_are_scored_as_if_each_had_only_the_common_words():
    write_pairs()
    Path("set.txt").write_text(naive.as_text(questions(4)))
    first, second = planted(0), planted(1)
    first[40] = 0
    both = {"a": ptbvec.from_arrays(WORDS[:250], first[:250]), "b": ptbvec.from_arrays(WORDS[:19:-1], second[:19:-1])}
    together = ptbvec.evaluate(both, ["pairs.txt", "set.txt"])
    common = [row for row in range(20, 250) if row != 40]
    for name, matrix in (("a", first), ("b", second)):
        alone = {name: ptbvec.from_arrays([WORDS[row] for row in common], matrix[common])}
        assert [s for s in together if s.vectors == name] == ptbvec.evaluate(alone, ["pairs.txt", "set.txt"])


def test_sparse_rows_score_as_their_dense_copy():
    weights = ptbvec.ppmi(ptbvec.cooccur(naive.zipf_spans(0, spans=400, words=300)))
    write_pairs()
    asked = [
        [*words, weights.analogy(*words)[place % 2][0]] for place, words in enumerate(np.reshape(WORDS[:30], (-1, 3)))
    ]
    Path("set.txt").write_text(naive.as_text(asked))
    dense = ptbvec.from_arrays(weights.words, weights.matrix.toarray())
    sparse_scores, dense_scores = (totals(ptbvec.evaluate(each, ["pairs.txt", "set.txt"])) for each in (weights, dense))
    assert sparse_scores == pytest.approx(dense_scores, abs=1e-3)
    assert sparse_scores[1] == 0.5


def test_the_interval_is_seeded_and_near_scipys():
    random = np.random.default_rng(0)
    x = random.integers(8, size=150).astype(float)
    y = x + 3 * random.normal(size=150)
    score, *interval = spearman(x, y)

    def statistic(x, y, axis):
        return stats.pearsonr(stats.rankdata(x, axis=axis), stats.rankdata(y, axis=axis), axis=axis).statistic

    theirs = stats.bootstrap((x, y), statistic, n_resamples=2000, paired=True, method="percentile", rng=1)
    assert score == pytest.approx(stats.spearmanr(x, y).statistic)
    assert interval == pytest.approx(theirs.confidence_interval, abs=0.012)
    assert spearman(x, y) == (score, *interval)


@pytest.mark.parametrize("text", ["x y 1\n", "w1 w2 1\nw1 w3 2\n", "w1 w2 1\nw1 w3 1\nw1 w4 1\n", "p q r s\n"])
def test_too_little_to_score_gives_no_score(text):
    Path("set.txt").write_text(text)
    assert set(totals(ptbvec.evaluate(ptbvec.from_arrays(WORDS, planted(0)), "set.txt"))) == {None}


@pytest.fixture
def saved():
    ptbvec.from_arrays(WORDS, planted(0)).save("vectors.npz")
    write_pairs()
    Path("set.txt").write_text(naive.as_text(questions(4)))


def test_each_format_gives_the_librarys_scores(cli, saved):
    scores = ptbvec.evaluate("vectors.npz", ["pairs.txt", "set.txt"])
    arguments = ("eval", "pairs.txt", "set.txt", "-v", "vectors.npz", "--format")
    assert list(map(json.loads, cli(*arguments, "json").out.splitlines())) == [score._asdict() for score in scores]
    expected = [
        "set.txt",
        "total",
        "vectors.npz",
        "3cosadd",
        f"{scores[1].score:.6f}",
        "",
        "",
        "150",
        "150",
        "1.000000",
    ]
    assert cli(*arguments, "tsv").rows[1] == expected
    ptbvec.from_arrays(WORDS, planted(0, noise=0)).save("exact.npz")
    title, line = cli(*arguments, "table", "-v", "exact.npz").out.splitlines()[-2:]
    assert title.split()[-4:] == ["exact.npz", "3CosAdd", "exact.npz", "3CosMul"]
    side_by_side = totals(ptbvec.evaluate(["vectors.npz", "exact.npz"], "set.txt"))
    assert line.split()[-4:] == [f"{score:.3f}" for score in side_by_side]


def test_no_benchmark_means_every_named_set(cli, saved, monkeypatch):
    cache, content = Path(os.environ["PTBVEC_HOME"]), Path("pairs.txt").read_bytes()
    cache.mkdir()
    cli("eval", "men").is_refusal("can't download", str(cache))
    (cache / "stand-in").write_bytes(content)
    for name, dataset in datasets.DATASETS.items():
        monkeypatch.setitem(
            datasets.DATASETS, name, dataset._replace(files={"stand-in": hashlib.sha256(content).hexdigest()})
        )
    names = ["wordsim353", "men", "simlex999", "rare-words", "mturk287", "google", "msr"]
    assert [row[0] for row in cli("eval").rows] == names


def test_a_benchmark_from_standard_input(cli, saved):
    assert cli("eval", "-", stdin=Path("pairs.txt").read_text()).rows[0][1:] == cli("eval", "pairs.txt").rows[0][1:]
    cli("eval", "-", "-v", "-").is_refusal("standard input", status=2)
    cli("eval", "simlex").is_refusal("neither a file nor a named set", "simlex999")

"""The tuned recipe: its rules, its refining, and its subwords."""

import string

import naive
import numpy as np
import pytest

import ptbvec
from ptbvec import ngrams
from ptbvec.factoring import subwords
from ptbvec.vocabulary import Vocabulary


def renamed(spans, name):
    names = {word: name(word) for word in {word for span in spans for word in span}}
    return [[names[word] for word in span] for span in spans]


def letters(seed, size):
    return "".join(np.random.default_rng(list(seed.encode())).choice(list(string.ascii_lowercase), size))


@pytest.fixture(scope="module")
def stemmed():
    """Words of one topic share their first five letters."""
    return renamed(naive.topic_spans(0), lambda word: letters(word.split("w")[0], 5) + letters(word, 3))


def naive_ngrams(word):
    framed = f"<{word}>"
    if any(map(str.isdigit, word)):
        return set()
    starts = {framed[:size] for size in range(2, min(11, len(framed)))}
    inner = {word[at : at + size] for size in (3, 4) for at in range(len(word) - size + 1)}
    return starts | inner | {framed[-size:] for size in range(2, 6) if len(framed) - size > 3}


def test_ngrams_equal_the_naive_ones():
    words = ["walked", "talked", "a", "ab", "banana", "r2d2", "走らせる", "走る", "internationalise", "international"]
    keys, rows = ngrams.ngram_keys("\n".join(words))
    found = [set(keys[rows == row]) for row in range(len(words))]
    expected = [naive_ngrams(word) for word in words]
    assert [[len(a & b) for a in found] for b in found] == [[len(a & b) for a in expected] for b in expected]


def test_the_ridge_fit_converges_to_the_exact_one(monkeypatch):
    monkeypatch.setattr(subwords, "_STEPS", 200)
    stems, _ = subwords.Ngrams.shared(Vocabulary.of(["cat", "cats", "dog", "dogs", "dogged"]))
    weights, targets = np.float32([1, 2, 3, 1, 2]), np.random.default_rng(0).random((5, 3), np.float32)
    design = stems.of_words.toarray()
    penalties = np.diag(np.where(ngrams.kinds_of(stems.keys) == ngrams.START, 12, 50))
    exact = np.linalg.solve(design.T * weights @ design + penalties, design.T * weights @ targets)
    assert subwords._Ridge(stems, weights).solve(targets) == pytest.approx(exact, abs=1e-5)


@pytest.mark.parametrize("text", ["cat cats dog dogs", "a b", "1 2 3 4 5 6", "a a a"])
def test_subwords_on_next_to_nothing(text):
    assert np.isfinite(ptbvec.build([text.split()], subwords="on").matrix).all()


@pytest.mark.parametrize("name", [lambda word: letters(word, 7), lambda word: f"SKU-{word}"])
def test_arbitrary_ids_come_out_as_without_subwords(name):
    spans = renamed(naive.topic_spans(0), name)
    auto, off = (ptbvec.build(spans, subwords=mode) for mode in ("auto", "off"))
    assert auto.meta["spelling_weight"] == 0
    assert (auto.matrix == off.matrix).all()
    with pytest.raises(ptbvec.OptionError, match="--subwords on"):
        auto.neighbours("unseen", guess=True)


def test_an_unseen_word_is_guessed_from_its_spelling(cli, stemmed):
    vectors = ptbvec.build(stemmed, output="vectors.npz")
    assert vectors.meta["spelling_weight"] == 1
    stem = stemmed[0][0][:5]
    cli("query", f"{stem}zzzz").is_refusal("not in the vocabulary")
    guessed = cli("query", f"{stem}zzzz", "--guess")
    assert [row[1][:5] for row in guessed.rows] == [stem] * 5 and "guessed from its spelling" in guessed.err
    cli("query", "ξξξ", "--guess").is_refusal("can't be guessed")
    plain = ptbvec.load("vectors.npz").without_spelling()
    assert (plain.matrix == ptbvec.build(stemmed, subwords="off").matrix).all()


def test_words_outside_the_core_still_find_their_topic():
    vectors = ptbvec.build(naive.topic_spans(1), core=200, dim=30, order="first")
    assert vectors.settings["core"] == 200
    same_topic = [word.split("w")[0] == found[0][0].split("w")[0] for word, found in vectors.all_neighbours(n=1)]
    assert len(same_topic) == len(vectors) and np.mean(same_topic) > 0.99


def test_every_resolved_value_is_recorded():
    vectors = ptbvec.build(naive.topic_spans(2))
    expected = {"min_count": 2, "dim": 50, "refine": 2, "core": len(vectors), "tokenizer": "none"}
    assert vectors.settings.items() >= expected.items()
    assert "by size" not in vectors.settings.values()


def test_on_ptb_related_forms_meet_and_rhymes_do_not(ptb):
    vectors = ptbvec.build(ptb / "ptb.train.txt")
    assert vectors.analogy("bank", "banks", "market", 1)[0][0] == "markets"
    assert {"honda", "nissan"} <= dict(vectors.neighbours("toyota")).keys()
    for word, rhymes in {"race": {"grace", "face", "pace"}, "bank": {"rank", "tank"}, "stock": {"block"}}.items():
        assert rhymes.isdisjoint(dict(vectors.neighbours(word, 20)))

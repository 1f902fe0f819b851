import json
import pickle
import subprocess
import sys
from pathlib import Path

import naive
import numpy as np
import pytest

import ptbvec
from ptbvec import search
from ptbvec.results.header import Header
from ptbvec.vocabulary import Vocabulary


def vectors_of(words, matrix, counts=None):
    header = Header(Vocabulary.of(words, counts), {"kind": "vectors", "recipe": None, "settings": {}}, {})
    return ptbvec.Vectors(header, np.array(matrix, np.float32))


@pytest.fixture
def royal():
    words = ["man", "woman", "king", "queen", "new york", "東京", "\x1b[2Jodd"]
    matrix = [[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 1, 0], [0, 0, 0, 1], [0, 0, 0.1, 1], [0, 0, 0.2, 1]]
    vectors_of(words, matrix, np.arange(70, 0, -10)).save("vectors.npz")


def naive_neighbours(matrix, row, n, allowed=True):
    cosines = np.round(naive.cosines(matrix)[row], 6)
    rows = np.flatnonzero(matrix.any(axis=1) & allowed & (np.arange(len(matrix)) != row))
    return [(other, cosines[other]) for other in sorted(rows, key=lambda other: -cosines[other])[:n]]


@pytest.mark.parametrize("seed", range(12))
def test_search_equals_the_naive_one(seed, monkeypatch):
    random = np.random.default_rng(seed)
    monkeypatch.setattr(search, "_TILE_SCORES", int(random.choice([64, 5000, 10**6])))
    monkeypatch.setattr(search, "_SHORTLIST", int(random.choice([200, 10**6])))
    # Small whole numbers give many ties, and some zero rows.
    matrix = random.integers(-1, 2, (150, 4)) if seed % 2 else random.standard_normal((150, 9)).astype(np.float32)
    counts, n = random.integers(1, 9, 150), int(random.choice([1, 5, 400]))
    vectors = vectors_of(map(str, range(150)), matrix, counts)
    answers = dict(vectors.all_neighbours(n=n, min_count=3))
    assert len(answers) == matrix.any(axis=1).sum()
    for word, found in list(answers.items())[::7]:
        assert [(int(other), cosine) for other, cosine in found] == naive_neighbours(matrix, int(word), n, counts >= 3)
        assert vectors.neighbours(word, n, min_count=3) == found


def test_sparse_rows_are_compared_too():
    counts = ptbvec.cooccur(naive.zipf_spans(2))
    for result in (counts, ptbvec.ppmi(counts)):
        expected = naive_neighbours(result.matrix.toarray(), 3, 5)
        assert result.neighbours(result.words[3]) == [(result.words[row], cosine) for row, cosine in expected]


def test_analogy_and_sums(cli, royal):
    assert cli("analogy", "man", "king", "woman", "-n", 1).rows[0][:4] == ["man", "king", "woman", "queen"]
    summed = cli("query", "king", "-m", "man", "-p", "woman", "-n", 9).rows
    assert summed[0][:2] == ["king - man + woman", "queen"]
    assert {row[1] for row in summed}.isdisjoint(["man", "king", "woman"])
    assert ptbvec.load("vectors.npz").analogy("man", "king", "woman", 1) == [("queen", float(summed[0][2]))]
    assert cli("query", "king", "-m", "king").out == ""


def test_limits_and_frequencies(cli, royal):
    assert cli("query", "king", "--min-cosine", 0.5, "--frequencies").rows == [
        ["king", "man", "0.707107", "70"],
        ["king", "queen", "0.500000", "40"],
    ]
    assert [row[1] for row in cli("query", "king", "--min-count", 55).rows] == ["man", "woman"]
    assert len(cli("query", "--all", "-n", 2).rows) == 14


@pytest.mark.parametrize("text", ["man king\n", "\ufeffMan\tKING\r\n\r\n", "man,king", "man; king\n", "man, king\r"])
def test_pairs_as_people_type_them(cli, royal, text):
    assert [row[2] for row in cli("similarity", stdin=text).rows] == ["0.707107"]


def test_bad_lines_do_not_stop_the_rest(cli, royal):
    outcome = cli("similarity", "--format", "json", stdin="man\nmann king\nnew york\tman\n")
    assert [json.loads(line) for line in outcome.out.splitlines()] == [{"a": "new york", "b": "man", "cosine": 0}]
    assert outcome.status == 1
    assert "not 2 words" in outcome.err and "close spellings: man" in outcome.err


def test_table_aligns_wide_letters_and_defuses_escapes(cli, royal):
    assert cli("query", "new york", "-n", 2, "--format", "table").out.splitlines() == [
        "query     neighbour     cosine",
        "new york  東京        0.995037  ██████████",
        r"          \x1b[2Jodd  0.980581  █████████▊",
    ]


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_a_table(royal, monkeypatch, no_color, coloured):
    pty = pytest.importorskip("pty")
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    reader, terminal = pty.openpty()
    subprocess.run([sys.executable, "-m", "ptbvec", "query", "man", "-n", "1"], stdout=terminal, check=True)
    with open(reader, "rb", buffering=0) as screen, open(terminal, "wb"):
        shown = screen.read(4096)
    assert (b"neighbour" in shown, b"\x1b[" in shown) == (True, coloured)


def test_words_are_found_as_the_tokenizer_spelled_them():
    Path("a.txt").write_text("Don’t go to the CAFE\u0301 in ΟΔΟΣ İ", encoding="utf-8")
    counts = ptbvec.cooccur("a.txt")
    assert all(word in counts for word in ["DON’T", "don't", "Café", "cafe\u0301", "ΟΔΟΣ", "İ"])
    cased = ptbvec.cooccur([["Apple", "apple", "pear"]])
    assert [cased.row(word) for word in ("Apple", "APPLE", "Pear")] == [0, 1, 2]
    assert "Apple\napple" not in cased


def test_where_vectors_come_from(cli, royal, monkeypatch):
    vectors_of(["man", "other"], [[1, 1], [1, 2]]).save("other.npz")
    assert cli("query", "man", "-n", 1).rows[0][1] == "king"
    monkeypatch.setenv("PTBVEC_VECTORS", "other.npz")
    assert cli("query", "man").rows[0][1] == "other"
    assert cli("query", "man", "-v", "-", stdin=Path("vectors.npz").read_bytes()).rows[0][1] == "king"
    cli("query", "-v", "-").is_refusal("give the words as arguments", status=2)
    cli("query", "man", "-v", "missing.npz").is_refusal("missing.npz")


def test_info_and_contexts(cli):
    cli("cooccur", "-", "--window", 1, stdin="a b a c a b")
    assert cli("show", "cooccur.npz", "a").rows == [["a", "b", "3"], ["a", "c", "2"]]
    facts = json.loads(cli("info", "cooccur.npz", "--format", "json").out)
    assert facts.items() >= {"kind": "cooccur", "words": 3, "cells": 4, "tokens": 6, "window": 1}.items()
    assert ["tokenizer", "words"] in cli("info", "cooccur.npz").rows


def test_python_access(capfd):
    vectors = ptbvec.build(span for span in naive.zipf_spans(4))
    assert "w1" in vectors and "nothing" not in vectors
    assert len(vectors) == len(vectors.words) == len(vectors.matrix)
    assert (vectors["w1"] == vectors.matrix[vectors.words.index("w1")]).all()
    with pytest.raises(KeyError):
        vectors["nothing"]
    for bad in ({"windw": 2}, {"window": 0}, {"window": 1.5}, {"recipe": "x"}, {"shift": float("nan")}):
        with pytest.raises(ptbvec.OptionError):
            ptbvec.build([["a", "b"]], **bad)
    for corpus in ([["a"], "b c"], [["a", 1]], [], ["no such file"]):
        with pytest.raises(ptbvec.CorpusError):
            ptbvec.build(corpus)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("arguments", "unwanted"), [(["query", "man"], ["scipy", "sklearn", "pyarrow", "tqdm"]), (["--help"], ["numpy"])]
)
def test_light_commands_import_little(royal, arguments, unwanted):
    program = f"import sys; from ptbvec.cli.main import main; main({arguments}); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stderr.split()
    assert "click" in loaded and set(loaded).isdisjoint(unwanted)


@pytest.mark.parametrize(
    "typed", [["king", "-", "man", "+", "woman"], ["king - man + woman"], ["-p", "king", "-p", "woman", "-m", "man"]]
)
def test_a_sum_may_be_typed_in_the_usual_ways(cli, royal, typed):
    assert [row[:2] for row in cli("query", *typed, "-n", 1).rows] == [["king - man + woman", "queen"]]


def test_what_python_users_pass(royal):
    vectors = ptbvec.load("vectors.npz")
    assert [word for word, _ in vectors.all_neighbours("king")] == ["king"]
    assert vectors.neighbours(vectors["king"] - vectors["man"] + vectors["woman"], 1) == [("queen", 1.0)]
    for wrong in (["king", "man"], np.ones(3), np.full(4, np.nan)):
        with pytest.raises(ptbvec.OptionError):
            vectors.neighbours(wrong)
    assert ptbvec.cooccur([np.array(["a", "b"])]).words == ["a", "b"]
    with pytest.raises(ptbvec.CorpusError, match=r"^.{,150}split it first$"):
        ptbvec.build("the cat sat.\n" * 1000)


def test_vectors_with_spelling_can_be_pickled():
    letters = str.maketrans("0123456789", "abcdefghij")
    spans = [[word.translate(letters) for word in span] for span in naive.topic_spans(0)]
    built = ptbvec.build(spans, subwords="on", output="vectors.npz")
    for vectors in (built, ptbvec.load("vectors.npz")):
        assert np.array_equal(pickle.loads(pickle.dumps(vectors)).guess("tbwbx"), built.guess("tbwbx"))


def test_words_with_punctuation_and_words_that_were_dropped():
    Path("a.txt").write_text("A well-known U.S. firm, far-off.\n" * 2 + "Once.")
    counts = ptbvec.cooccur("a.txt", phrases=["well-known", "U.S."], min_count=2)
    assert [counts.words[counts.row(word)] for word in ("Well-known", "U.S.")] == ["well_-_known", "u_._s_."]
    assert "--phrases" in str(counts.unknown("far-off"))
    assert "under 2 times" in str(counts.unknown("once"))


def test_a_sum_that_leaves_only_rounding_noise_has_no_neighbours():
    vectors = vectors_of("abc", np.random.default_rng(0).standard_normal((3, 50)))
    assert vectors.neighbours("a", plus=["b"], minus=["a", "b"]) == []

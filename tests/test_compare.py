import json
from pathlib import Path

import naive
import numpy as np
import pytest

import ptbvec

# Of mixed frequency, each paired with a word of another topic.
PLANTED = [f"t{topic}w{number}" for topic, number in enumerate([0, 1, 3, 0, 6, 2, 12, 4, 20, 9] * 2)]
SWAPS = dict(zip(PLANTED, PLANTED[::-1], strict=True))


def half(seed):
    """Topics of 30 words, and a tail of rare words that have no topic."""
    spans = naive.topic_spans(seed, spans=3000, topics=20)
    for span, number in zip(spans, np.random.default_rng(seed).integers(500, size=len(spans)), strict=True):
        span.insert(6, f"rare{number}")
    return spans


def built(spans):
    return ptbvec.build(spans, dim=30, window=3, min_count=3, solver="lanczos")


@pytest.fixture(scope="module")
def corpora():
    old, same = half(0), half(1)
    return {"old": old, "same": same, "new": [[SWAPS.get(word, word) for word in span] for span in same]}


@pytest.fixture(scope="module")
def vectors(corpora):
    return {name: built(spans) for name, spans in corpora.items()}


@pytest.fixture
def files(corpora):
    for name in ("old", "new"):
        Path(f"{name}.txt").write_text(naive.as_text(corpora[name]))
        built(f"{name}.txt").save(f"{name}.npz")


def test_planted_words_lead_the_ranking(vectors):
    comparison = ptbvec.compare(vectors["old"], vectors["new"])
    assert len({change.word for change in comparison.top(30)} & set(PLANTED)) >= 18
    (change,) = comparison.changes("T0W0")
    assert (change.word, change.p) == ("t0w0", None)
    assert change.old_frequency == vectors["old"].counts[vectors["old"].row("t0w0")] > change.new_frequency
    assert change.old_neighbours[0].startswith("t0w")
    assert change.new_neighbours[0].startswith("t19w")


def test_rare_words_move_further_but_score_no_higher(vectors):
    comparison = ptbvec.compare(vectors["old"], vectors["same"])
    # A topic's first words are several times as frequent as its last.
    common, rare = (
        [place for place, word in enumerate(comparison.words) if word.endswith(endings)]
        for endings in (("w0", "w1", "w2"), ("w27", "w28", "w29"))
    )
    assert np.median(comparison.distances[rare]) > 1.4 * np.median(comparison.distances[common])
    assert np.median(comparison.scores[rare]) == pytest.approx(np.median(comparison.scores[common]), abs=0.6)


def test_the_test_finds_the_planted_words_and_few_others(vectors, corpora):
    passed = ptbvec.compare(vectors["old"], vectors["new"], corpora=(corpora["old"], corpora["new"])).ranked()
    assert len(set(passed) & set(PLANTED)) >= 18
    assert len(set(passed) - set(PLANTED)) <= 3


def test_with_nothing_planted_p_values_are_uniform(vectors, corpora):
    comparison = ptbvec.compare(vectors["old"], vectors["same"], corpora=(corpora["old"], corpora["same"]))
    assert len(comparison.ranked()) <= 2
    assert np.nanquantile(comparison.p, [0.05, 0.5]) == pytest.approx([0.05, 0.5], rel=0.4)


def test_a_word_that_only_became_rarer_has_not_changed(vectors, corpora):
    random, fading = np.random.default_rng(0), {f"t{topic}w0" for topic in range(20)}
    thinned = [[word for word in span if word not in fading or random.random() < 0.1] for span in corpora["same"]]
    comparison = ptbvec.compare(vectors["old"], built(thinned), corpora=(corpora["old"], thinned))
    assert len(fading & set(comparison.ranked())) <= 1


def test_nothing_moves_between_a_file_and_itself(vectors):
    comparison = ptbvec.compare(vectors["old"], vectors["old"])
    assert comparison.distances.max() < 1e-5
    assert np.abs(comparison.scores).max() < 0.01


def test_the_dimensions_may_differ(vectors, corpora):
    narrow = ptbvec.build(corpora["new"], dim=22, window=3, min_count=3, solver="lanczos")
    for pair in ((vectors["old"], narrow), (narrow, vectors["old"])):
        assert len(set(ptbvec.compare(*pair).ranked()[:30]) & set(PLANTED)) >= 18


def test_the_command(files, cli):
    rows = cli("compare", "old.npz", "new.npz", "-n", 7, "--neighbours", 2).rows
    assert [(row[0] in PLANTED, len(row), row[5].count(", ")) for row in rows] == [(True, 7, 1)] * 7
    named = cli("compare", "old.npz", "new.npz", "t5w5", "nowhere", "t0w0", "--format", "json", "--plot", "move.svg")
    assert named.status == 1
    assert "in the old vectors, 'nowhere' is not in the vocabulary" in named.err
    assert [json.loads(line)["word"] for line in named.out.splitlines()] == ["t5w5", "t0w0"]
    assert json.loads(named.out.splitlines()[1])["new_neighbours"][0] in Path("move.svg").read_text()
    assert all(min(map(int, row[3:5])) >= 80 for row in cli("compare", "old.npz", "new.npz", "--min-count", 80).rows)


def test_the_command_lists_what_passes_and_repeats_itself(files, cli):
    arguments = ("compare", "old.npz", "new.npz", "--corpora", "old.txt", "new.txt", "--shuffles", 10, "-n", 99)
    outcome = cli(*arguments)
    assert 15 <= len(outcome.rows) < 30
    assert all(float(row[7]) <= float(row[8]) <= 0.05 for row in outcome.rows)
    assert f"{len(outcome.rows)} of " in outcome.err
    assert "blocks of about" in outcome.err
    assert cli(*arguments, "--threads", 1).out == outcome.out


def test_refusals(files, cli):
    both = ("compare", "old.npz", "new.npz")
    cli(*both, "--corpora", "new.txt", "old.txt").is_refusal("the old corpus", "not the corpus")
    cli(*both, "--fdr", 0.1).is_refusal("needs --corpora", status=2)
    cli(*both, "--min-count", 10**6).is_refusal("lower --min-count")
    cli(*both, "t0w29", "--min-count", 80).is_refusal("rarer than --min-count")
    cli(*both, "--plot", "move.gif").is_refusal(".png", status=2)
    Path("old.png").write_bytes(Path("old.npz").read_bytes())
    cli("compare", "old.png", "new.npz", "--plot", "old.png").is_refusal("also an input")
    ptbvec.build("new.txt", output="wide.npz", window=4, dim=5, solver="lanczos")
    cli("compare", "old.npz", "wide.npz", "--corpora", "old.txt", "new.txt").is_refusal("the same --window")
    with pytest.raises(ptbvec.FileError, match="needs word frequencies"):
        ptbvec.compare("old.npz", ptbvec.from_arrays(["a", "b"], np.eye(2)))
    with pytest.raises(ptbvec.OptionError, match="a pair"):
        ptbvec.compare("old.npz", "new.npz", corpora="old.txt")


def test_documents_of_very_different_lengths_are_shuffled_as_blocks():
    spans = naive.topic_spans(0, spans=3000, topics=5, words_a_topic=20)
    corpora = [[np.concatenate(spans[start : start + 150]) for start in range(0, 1500, 150)], spans[1500:]]
    sides = [ptbvec.build(corpus, dim=8, subwords="off") for corpus in corpora]
    test = ptbvec.compare(*sides, corpora=corpora, shuffles=10).test
    assert test.unit.startswith("blocks") and max(test.units) < 2 * min(test.units)

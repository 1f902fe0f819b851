import json
from pathlib import Path

import naive
import numpy as np
import pytest

import ptbvec
from ptbvec.analysis.rebuilding import sample
from ptbvec.analysis.rereading import read_again
from ptbvec.analysis.units import divide
from ptbvec.corpus import batches
from ptbvec.counting.stage import count
from ptbvec.execution.executor import Executor


def planted_documents():
    """`target` and `spread` keep the same company in every document, and `bursty` as often, but in one."""
    random = np.random.default_rng(0)
    spans = naive.topic_spans(0, spans=800, topics=8, words_a_topic=10)
    documents = [spans[start : start + 20] for start in range(0, 800, 20)]
    for document in documents:
        for word, where in (("target", document), ("spread", document), ("bursty", documents[7])):
            where.append([f"t0w{random.integers(4)}", word, f"t1w{random.integers(4)}"])
    return documents


@pytest.fixture
def folder():
    Path("texts").mkdir()
    for number, document in enumerate(planted_documents()):
        Path(f"texts/{number:02}.txt").write_text(naive.as_text(document))
    return ptbvec.build("texts", output="vectors.npz", dim=12)


def test_a_neighbour_from_one_document_gets_a_low_share(folder):
    found = ptbvec.stability(folder, "target", "texts", n=2)
    assert (found.units, found.unit) == (40, "documents")
    by_word = {each.neighbour: each for each in found.neighbours}
    bursty, spread = by_word["bursty"], by_word["spread"]
    assert min(bursty.cosine, spread.cosine) > 0.9
    assert (bursty.share, bursty.low) == (0.5, 0)
    assert spread.share == 1
    assert 0.7 < spread.low < spread.high <= 1


def test_rebuilds_keep_the_spelling_that_half_the_text_would_not_show(ptb):
    vectors = ptbvec.build(ptb / "ptb.valid.txt")
    assert 0.5 < vectors.meta["spelling_weight"] < 1
    found = ptbvec.stability(vectors, "dollar", ptb / "ptb.valid.txt", resamples=4).neighbours
    (plural,) = (each for each in found if each.neighbour == "dollars")
    assert plural.share >= 0.75 and plural.low > 0.5


def test_a_single_file_is_resampled_in_blocks():
    Path("a.txt").write_text("".join(map(naive.as_text, planted_documents())))
    found = ptbvec.stability(ptbvec.build("a.txt", dim=12), "target", "a.txt", n=2, block_size=900)
    shares = {each.neighbour: each.share for each in found.neighbours}
    assert (found.unit, shares) == ("blocks of about 900 tokens", {"spread": 1, "bursty": 0.5})


@pytest.mark.parametrize("block_size", [None, 500])
@pytest.mark.parametrize("separator", ["\n", " "])
def test_a_sample_has_the_counts_of_its_units(monkeypatch, block_size, separator):
    monkeypatch.setattr(batches, "BATCH_BYTES", 3000)
    spans = naive.zipf_spans(4, spans=2000)
    Path("a.txt").write_text(separator.join(map(" ".join, spans)))
    tokens, executor = [word for span in spans for word in span], Executor({})
    vectors = ptbvec.build("a.txt", recipe="book", boundary="document", window=3, dim=2)
    whole = read_again("a.txt", vectors, executor)
    (units,) = divide([whole.spool], block_size)
    assert len(units.ends) > 50
    if separator == "\n":
        assert set(units.ends) <= set(np.cumsum([len(span) for span in spans]))
    chosen = np.random.default_rng(0).random(len(units.ends)) < 0.5
    kept = [block.tolist() for block, keep in zip(np.split(np.array(tokens), units.ends), chosen, strict=False) if keep]
    part, _ = sample(whole, units, chosen)
    assert naive.cells(count(part, executor)) == naive.counts(kept, 3)
    assert part.header.vocabulary.counts.sum() == sum(map(len, kept))


def test_the_command_answers_the_known_words_and_repeats_itself(folder, cli):
    arguments = ("stability", "target", "sprad", "t2w1", "--corpus", "texts", "--resamples", 3, "-n", 4)
    outcome = cli(*arguments)
    assert outcome.status == 1
    assert "close spellings: spread" in outcome.err
    assert "3 resamples, each of half the 40 documents" in outcome.err
    assert [row[:3] for row in outcome.rows] == cli("query", "target", "t2w1", "-n", 4).rows
    assert cli(*arguments, "--threads", 1).out == outcome.out != cli(*arguments, "--seed", 1).out
    first = json.loads(cli(*arguments, "--format", "json").out.splitlines()[0])
    assert list(first) == ["word", "neighbour", "cosine", "share", "low", "high"]


def test_progress_counts_resamples():
    spans, reports = [span for document in planted_documents() for span in document], []
    vectors = ptbvec.build(spans, dim=12)
    ptbvec.stability(vectors, "target", spans, resamples=2, progress=lambda *report: reports.append(report))
    assert [report for report in reports if report[0] != "reading"] == [("resampling", n, 2) for n in range(3)]


def test_refusals(folder, cli):
    cli("stability", "target", "--corpus", "texts/00.txt").is_refusal("not the corpus")
    cli("stability", "target", "--corpus", "texts", "--resamples", 1).is_refusal("from 2 to", status=2)
    cli("stability", "target", "--corpus", "texts", "--block-size", 5000).is_refusal("lower --block-size")
    ptbvec.build([naive.TOY.split()], output="toy.npz")
    with pytest.raises(ptbvec.CorpusError, match="use more text"):
        ptbvec.stability("toy.npz", "say", [naive.TOY.split()])

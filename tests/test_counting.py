import subprocess
import sys
import tracemalloc
from pathlib import Path

import naive
import numpy as np
import pytest

import ptbvec
from ptbvec.corpus import batches, spool
from ptbvec.counting import segments, summing, windows
from ptbvec.execution import memory
from ptbvec.rows import Rows, narrowed


def count_text(text, name="corpus.txt", window=1, **options):
    Path(name).write_bytes(text.encode())
    return ptbvec.cooccur(name, window=window, **options)


def shrink_everything(monkeypatch, random):
    """Makes a small corpus take every path that a huge one does."""
    monkeypatch.setattr(batches, "BATCH_BYTES", int(random.integers(8, 400)))
    monkeypatch.setattr(spool, "_FEWEST_TO_INTERN", 10)
    monkeypatch.setattr(segments, "LONGEST_SEGMENT", int(random.choice([37, 300, 10**6])))
    monkeypatch.setattr(segments, "BLOCK_CELLS", int(random.integers(100, 2000)))
    monkeypatch.setattr(windows, "_PAIRS_AT_ONCE", int(random.choice([64, 1000])))
    monkeypatch.setattr(windows, "_FEWEST_PAIRS_FOR_DENSE", int(random.choice([1, 100])))
    monkeypatch.setattr(windows, "_FEWEST_ROWS_AT_ONCE", int(random.choice([1, 2**40])))
    if random.random() < 0.5:
        set_budget(monkeypatch, keeping=0)


def set_budget(monkeypatch, **shares):
    original = memory.Budget.__init__
    monkeypatch.setattr(memory.Budget, "__init__", lambda self, size: original(self, size) or vars(self).update(shares))


@pytest.mark.parametrize("seed", range(40))
def test_counts_equal_the_naive_ones_however_the_work_is_split(seed, monkeypatch):
    random = np.random.default_rng(seed)
    spans = naive.zipf_spans(seed, longest=int(random.choice([4, 30])))
    options = {
        "window": int(random.integers(1, 12)),
        "weighting": str(random.choice(["uniform", "harmonic", "linear"])),
        "min_count": int(random.choice([1, 3, 8])),
    }
    expected = naive.counts(spans, **options)
    options |= {
        "order": str(random.choice(["first", "frequency"])),
        "tokenizer": str(random.choice(["words", "whitespace"])),
    }
    count_text(naive.as_text(spans), output="plain.npz", **options)
    shrink_everything(monkeypatch, random)
    split = count_text(naive.as_text(spans), output="split.npz", threads=int(random.integers(1, 5)), **options)
    assert naive.cells(split) == expected
    assert split.matrix.has_canonical_format
    assert Path("plain.npz").read_bytes() == Path("split.npz").read_bytes()
    assert naive.cells(ptbvec.cooccur(iter(spans), **options)) == expected


@pytest.mark.parametrize("seed", range(6))
def test_one_long_line(seed, monkeypatch):
    shrink_everything(monkeypatch, np.random.default_rng(seed))
    assert count_text("a b c " * 1000, window=2, threads=1 + seed % 3).matrix.sum() == 11_994


def test_wide_harmonic_windows_are_rounded_finely():
    spans = naive.zipf_spans(1, longest=80)
    found = naive.cells(ptbvec.cooccur(spans, window=50, weighting="harmonic"))
    assert found == pytest.approx(naive.counts(spans, 50, "harmonic"), rel=1e-4)


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
def test_unk_is_an_ordinary_word(tokenizer):
    assert count_text("a <unk> b", tokenizer=tokenizer).words == ["a", "<unk>", "b"]


def test_small_cases():
    assert count_text("a b c").matrix.sum() == 4
    assert naive.cells(count_text("a a b"))["a", "a"] == 2
    assert naive.cells(count_text("a x b a b", min_count=2))["a", "b"] == 3
    assert count_text("b a c a c c", order="frequency", max_vocab=2).words == ["c", "a"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_ptb_line_ends_are_tokens(line_end):
    counts = count_text(f"a b{line_end}c d", input_format="ptb")
    assert counts.words == ["a", "b", "<eos>", "c", "d"]
    assert counts.matrix.sum() == 8


def test_many_words_need_little_memory():
    tracemalloc.start()
    cells = count_text(" ".join(map(str, range(1, 100_001)))).cells
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cells == 199_998
    assert peak < 100e6


def test_counts_pass_the_limit_of_float32():
    counts = count_text("a " * (2**23 + 1) + "b", window=2, tokenizer="whitespace")
    assert naive.cells(counts)["a", "a"] == 2**25 - 2


def test_sums_and_offsets_pass_32_bits():
    part = Rows(np.array([0, 1] * 4), np.full(4, 2**31 - 2, np.int32), np.full(4, 2**40 + 1))
    total = summing.summed(1, 2**31 - 1, part, part, part)
    assert (total.columns.tolist(), total.values.tolist()) == ([2**31 - 2] * 4, [3 * (2**40 + 1)] * 4)
    assert narrowed(np.array([0, 2**31 + 5])).tolist() == [0, 2**31 + 5]


def test_nothing_to_count_names_the_cause(cli):
    cli("cooccur", "-", stdin=" \n").is_refusal("empty")
    cli("cooccur", "-", "--min-count", 3, stdin="a b a").is_refusal("--min-count 3", "2")
    cli("build", "-", stdin="a\nb\n").is_refusal("nothing to factor")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(("smoothing", "shift"), [(1, 1), (0.75, 1), (1, 0.5), (0.5, 3)])
def test_ppmi_equals_the_naive_one(smoothing, shift, monkeypatch):
    monkeypatch.setattr(segments, "BLOCK_CELLS", 200)
    counts = ptbvec.cooccur([*naive.zipf_spans(7), ["alone"]], window=3, weighting="harmonic")
    found = ptbvec.ppmi(counts, smoothing=smoothing, shift=shift).matrix
    assert found.toarray() == pytest.approx(naive.ppmi(counts.matrix.toarray(), smoothing, shift), abs=1e-6)
    assert found.data.min() > 0
    assert ((found != found.T).nnz == 0) == (smoothing == 1)


def test_ppmi_of_a_chain_is_exactly_one():
    assert ptbvec.ppmi(count_text("a b c")).matrix.data.tolist() == [1] * 4


@pytest.mark.parametrize("seed", range(8))
def test_merged_shards_are_the_whole_corpus(seed, monkeypatch):
    random = np.random.default_rng(seed)
    options = {"window": 4, "weighting": "harmonic", "order": ["first", "frequency"][seed % 2]}
    shards = [naive.zipf_spans(seed * 10 + n, spans=10, words=90) for n in range(1 + seed % 3)]
    ptbvec.cooccur([span for shard in shards for span in shard], output="whole.npz", **options)
    shrink_everything(monkeypatch, random)
    ptbvec.merge([ptbvec.cooccur(shard, **options) for shard in shards], output="merged.npz")
    assert Path("merged.npz").read_bytes() == Path("whole.npz").read_bytes()


def test_pruning_after_a_merge_keeps_distances():
    shard = count_text("a x b a b")
    merged = ptbvec.merge([shard, count_text("b a")], min_count=2)
    assert (merged.words, naive.cells(merged)) == (["a", "b"], {("a", "b"): 3, ("b", "a"): 3})
    assert merged.meta["words_dropped"] == 1


def test_merge_refuses_what_would_not_add_up(cli):
    Path("stop.txt").write_text("x\n")
    for name, flags in {
        "a": [],
        "b": ["--window", 3],
        "c": ["--min-count", 2],
        "d": ["--stopwords", "stop.txt"],
    }.items():
        cli("cooccur", "-", "-o", name, *flags, stdin="a x b a b")
    cli("merge", "a", "b", "-o", "sum").is_refusal("--window 3")
    cli("merge", "a", "c", "-o", "sum").is_refusal("c lost words", "--min-count 1")
    cli("merge", "a", "d", "-o", "sum").is_refusal("--stopwords")
    cli("merge", "a", "a", "-o", "a").is_refusal("also an input")


@pytest.mark.parametrize("seed", range(12))
def test_many_short_spans_among_a_few_long_ones(seed, monkeypatch):
    random = np.random.default_rng(seed)
    lengths = random.choice([0, 1, 2, 3, 4, 9, 10, 33, 90], 150, p=[0.1, 0.2, 0.2, 0.2, 0.1, 0.1, 0.05, 0.03, 0.02])
    spans = [[f"w{word}" for word in random.zipf(1.5, length) % 40] for length in lengths]
    options = {"window": int(random.choice([7, 20, 80])), "weighting": "linear", "min_count": 1 + seed % 3}
    shrink_everything(monkeypatch, random)
    counts = count_text(naive.as_text(spans), boundary="line", **options)
    assert naive.cells(counts) == naive.counts(spans, **options)


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] >> 20
    finally:
        tracemalloc.stop()


def test_one_large_basket_does_not_widen_all_the_others():
    baskets = "a b c\n" * 50_000 + "a " * 1000
    assert peak_megabytes(lambda: count_text(baskets, window=1000, boundary="line")) < 40


def test_counting_stays_within_its_budget(monkeypatch):
    words = np.char.add("w", np.arange(2000).astype(str))
    Path("a.txt").write_text(" ".join(np.random.default_rng(0).choice(words, 2_000_000).tolist()))
    monkeypatch.setattr(batches, "BATCH_BYTES", 100_000)
    monkeypatch.setattr(segments, "BLOCK_CELLS", 50_000)
    free = peak_megabytes(lambda: ptbvec.cooccur("a.txt", output="free.npz", threads=1))
    set_budget(monkeypatch, keeping=1 << 20, working=4 << 20)
    limited = peak_megabytes(lambda: ptbvec.cooccur("a.txt", output="limited.npz", threads=1))
    assert limited < 16 < free
    assert Path("free.npz").read_bytes() == Path("limited.npz").read_bytes()


def test_merging_more_files_than_may_usually_be_open():
    count_text("a b", output="a.npz")
    command = f"ulimit -Sn 64; {sys.executable} -m ptbvec merge {' a.npz' * 100} -o all.npz"
    subprocess.run(command, shell=True, check=True, capture_output=True)
    assert ptbvec.load("all.npz").counts.tolist() == [100, 100]
    assert ptbvec.merge("a.npz").counts.tolist() == [1, 1]


@pytest.mark.parametrize("options", [{"vocab": []}, {"stopwords": [1]}, {"where": "a=1"}, {"encoding": "undefined"}])
def test_options_that_could_not_take_effect_are_refused(options):
    with pytest.raises(ptbvec.OptionError):
        ptbvec.cooccur([["a", "b"]], **options)


def test_a_phrase_may_hold_a_word_with_an_underscore():
    assert ptbvec.cooccur([["a_b", "c", "d"]], phrases=["a_b c"]).words == ["a_b_c", "d"]

import json
from pathlib import Path

import naive
import numpy as np
import pytest

import ptbvec
from ptbvec.corpus import batches

FILLER = naive.as_text(naive.topic_spans(0, spans=60, topics=3, words_a_topic=8))
SHIPS = "Dread and fear, fear and dread.\n\nThe ironclad TERROR sailed at dawn.\nAn ironclad Puritan sailed too.\n"


@pytest.fixture
def navy():
    Path("texts").mkdir()
    Path("texts/a.txt").write_text(FILLER)
    Path("texts/b.txt").write_text(SHIPS)
    return ptbvec.build("texts", output="vectors.npz", min_count=1, boundary="line", subwords="off")


@pytest.mark.parametrize("boundary", ["line", "document"])
@pytest.mark.parametrize(
    "options", [{"recipe": "book"}, {"recipe": "tuned"}, {"recipe": "book", "window": 40, "smoothing": 0.75}]
)
def test_the_numbers_are_those_of_the_whole_matrix(monkeypatch, boundary, options):
    monkeypatch.setattr(batches, "BATCH_BYTES", 4000)  # so that spans run from chunk to chunk
    Path("a.txt").write_text(naive.as_text(naive.zipf_spans(1, spans=1500, words=300)))
    counting = {"boundary": boundary, "min_count": 8} | {k: v for k, v in options.items() if k != "smoothing"}
    counts = ptbvec.cooccur("a.txt", **counting)
    ppmi = ptbvec.ppmi(counts, smoothing=options.get("smoothing"))
    vectors = ptbvec.svd(ppmi, dim=5)
    found = ptbvec.explain(vectors, "w3", "w17", corpus="a.txt", n=1000, lines=0)
    assert found.likeness.ppmi_cosine == pytest.approx(ppmi.similarity("w3", "w17"), abs=2e-6)
    assert found.likeness.cosine == vectors.similarity("w3", "w17")
    products = ppmi["w3"] * ppmi["w17"]
    assert len(found.contexts) == found.all_contexts == np.count_nonzero(products) > 5
    assert [each.share for each in found.contexts] == sorted((each.share for each in found.contexts), reverse=True)
    for each in found.contexts:
        column = counts.row(each.context)
        assert each.share == pytest.approx(products[column] / products.sum(), abs=2e-6)
        assert each.counts == pytest.approx((counts["w3"][column], counts["w17"][column]), abs=1e-6)
        assert each.ppmi == pytest.approx((ppmi["w3"][column], ppmi["w17"][column]), abs=2e-6)
    assert ptbvec.explain(vectors, "w3", "w17", counts=counts, n=1000) == found


def test_every_source_is_a_line_in_which_the_two_meet(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 3000)
    spans = naive.topic_spans(2, spans=2000, topics=4, words_a_topic=20)
    Path("a.txt").write_text(naive.as_text(spans))
    found = ptbvec.explain(ptbvec.build("a.txt", window=3, dim=4), "t1w1", "t1w2", corpus="a.txt", lines=3)
    for context in found.contexts:
        assert len({(source.word, source.number) for source in context.sources}) == 6
        for source in context.sources:
            assert source.text in " ".join(spans[source.number - 1])
            assert (
                f"{source.word} {context.context}" in source.text or f"{context.context} {source.word}" in source.text
            )


def test_it_quotes_the_text_as_written_with_file_and_line(navy, cli):
    outcome = cli("explain", "terror", "puritan", "--corpus", "texts")
    quoted = [row[6:] for row in outcome.rows if row[0] == "ironclad"]
    assert quoted == [
        ["terror", str(Path("texts/b.txt")), "3", "The ironclad TERROR sailed at dawn."],
        ["puritan", str(Path("texts/b.txt")), "4", "An ironclad Puritan sailed too."],
    ]
    assert "none of it from spelling" in outcome.err
    table = cli("explain", "terror", "puritan", "--corpus", "texts", "--format", "table").out
    assert "b.txt:3: The ironclad TERROR sailed at dawn." in table
    whole = json.loads(cli("explain", "terror", "puritan", "--corpus", "texts", "--format", "json").out)
    assert (whole["cosine"], whole["from_spelling"]) == (navy.similarity("terror", "puritan"), 0)
    assert {each["context"] for each in whole["contexts"]} == {"ironclad", "sailed", "."}


def test_a_quotation_is_cut_from_a_long_line_at_the_right_place():
    padding = "Ünïted States, naïve café (so-called) snake_case. " * 50
    Path("a.txt").write_text(f"{FILLER}{padding}a b c d e f Grey TERROR g h i j k l {padding}\n")
    vectors = ptbvec.build("a.txt", min_count=1, window=1, phrases=["ünïted states"])
    found = {each.context: each for each in ptbvec.explain(vectors, "terror", corpus="a.txt").contexts}
    assert [source.text for source in found["grey"].sources] == ["b c d e f Grey TERROR g h i j k"]


def test_tables_and_token_lists_give_record_numbers():
    lines = [*FILLER.splitlines(), "grey terror"]
    Path("a.csv").write_text("\n".join(["body", *lines]) + "\n")
    for corpus, options in (("a.csv", {"column": "body"}), ([line.split() for line in lines], {})):
        vectors = ptbvec.build(corpus, min_count=1, **options)
        (source,) = ptbvec.explain(vectors, "terror", corpus=corpus).contexts[0].sources
        assert source[2:] == ("record", len(lines), "grey terror")


def test_the_order_of_the_files_does_not_matter(navy):
    vectors = ptbvec.build(["texts/a.txt", "texts/b.txt"], recipe="book")
    forward, backward = (
        ptbvec.explain(vectors, "terror", "puritan", corpus=[f"texts/{name}.txt" for name in names])
        for names in ("ab", "ba")
    )
    assert forward == backward
    assert forward.contexts[0].sources


def test_it_says_how_much_comes_from_spelling():
    letters = str.maketrans("0123456789", "abcdefghij")
    spans = [[word.translate(letters) for word in span] for span in naive.topic_spans(3, 600, 6, 12)]
    spelt, plain = (ptbvec.build(spans, subwords=subwords, dim=10) for subwords in ("on", "off"))
    likeness = ptbvec.explain(spelt, "tbwba", "tbwbb", corpus=spans).likeness
    assert likeness.without_spelling == pytest.approx(plain.similarity("tbwba", "tbwbb"), abs=1e-3)
    assert likeness.from_spelling == pytest.approx(spelt.similarity("tbwba", "tbwbb") - likeness.without_spelling)
    assert abs(likeness.from_spelling) > 0.005


def test_counts_give_the_contexts_alone(navy, cli):
    ptbvec.cooccur("texts", output="c.npz", recipe="tuned", min_count=1, boundary="line")
    from_counts = cli("explain", "terror", "--counts", "c.npz").rows
    assert from_counts == cli("explain", "terror", "--corpus", "texts", "--lines", 0).rows
    assert {len(row) for row in from_counts} == {4}


def test_refusals(navy, cli):
    cli("explain", "terror").is_refusal("--corpus or --counts", status=2)
    cli("explain", "teror", "--corpus", "texts").is_refusal("close spellings: terror")
    cli("explain", "terror", "--corpus", "texts/b.txt").is_refusal("not the corpus")
    cli("explain", "terror", "--corpus", "texts", "--lines", -1).is_refusal("--lines", status=2)
    cli("explain", "terror", "--corpus", "-", "-v", "-").is_refusal("only one input", status=2)
    ptbvec.cooccur("texts/b.txt", output="other.npz")
    cli("explain", "terror", "--counts", "other.npz").is_refusal("another corpus")
    ptbvec.cooccur("texts", output="narrow.npz", recipe="tuned", min_count=1, boundary="line", window=1)
    cli("explain", "terror", "--counts", "narrow.npz").is_refusal("differ in --window;")
    cli("explain", "terror", "--corpus", "texts", "-v", "narrow.npz").is_refusal("vectors file is needed")


def test_the_corpus_may_be_a_shell_pattern(cli, navy):
    whole = cli("explain", "terror", "puritan", "--corpus", "texts")
    assert whole.rows and cli("explain", "--corpus", "texts/a.txt", "texts/b.txt", "terror", "puritan") == whole
    sides = ["vectors.npz", "vectors.npz", "--corpora", "texts/a.txt", "texts/b.txt", "texts/b.txt"]
    cli("compare", *sides).is_refusal("one file or folder for each side", status=2)


def test_counts_that_merge_pruned_are_not_made_again_from_the_corpus(navy):
    merged = ptbvec.merge([ptbvec.cooccur("texts", boundary="line")], min_count=2)
    vectors = ptbvec.svd(ptbvec.ppmi(merged), dim=5)
    with pytest.raises(ptbvec.FileError, match="add --counts"):
        ptbvec.explain(vectors, "ironclad", corpus="texts")
    (found,) = ptbvec.explain(vectors, "ironclad", corpus="texts", counts=merged, n=1).contexts
    assert (found.context, found.counts, len(found.sources)) == ("sailed", (2.0,), 2)

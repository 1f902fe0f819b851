"""Running text in every form gives the tokens of the same text in a clean file."""

import bz2
import gzip
import io
import lzma
import textwrap
import unicodedata
import zipfile
from compression import zstd
from pathlib import Path

import naive
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import ptbvec
from ptbvec.corpus import batches, compression, tokenizers

COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
TEXT = "The café is open.\nIt closes at 5.30, they say.\n"
TOKENS = ["the café is open .", "it closes at 5.30 , they say ."]


def lines(content, name="corpus.txt", **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [" ".join(span) for span in ptbvec.tokenize(name, **options)]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def prose(seed, paragraphs=40):
    random = np.random.default_rng(seed)
    words = "the a ship sailed whale captain harbour über towards remarkable evening of and slowly".split()  # noqa: SIM905

    def sentence():
        chosen = [word + "," * (random.random() < 0.1) for word in random.choice(words, random.integers(6, 25))]
        return " ".join(chosen).rstrip(",").capitalize() + "."

    return [" ".join(sentence() for _ in range(random.integers(1, 7))) for _ in range(paragraphs)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don't pay $3.14, or 1,000 (o'clock).", "don't pay $ 3.14 , or 1,000 ( o'clock ) ."),
        ("‘Don’t’ -- well-known...", "‘ don't ' - - well - known . . ."),
        (unicodedata.normalize("NFD", "Café Ångström"), "café ångström"),
        ("ΟΔΟΣ, οδός", "οδος , οδός"),
        ("हिन्दी भाषा।", "हिन्दी भाषा ।"),
        ("no\u00a0break\u3000here\u202f!", "no break here !"),
        ("hy\u00adphen zero\u200bwidth \ufeffmark", "hyphen zero width mark"),
        ("<unk>, a<b snake_case 007 NA", "<unk> , a < b snake_case 007 na"),
        ("한국어 단어", "한국어 단어"),
    ],
)
def test_words(text, tokens):
    assert lines(text) == [tokens]


def test_the_shortcuts_agree_with_the_whole_pattern():
    random = np.random.default_rng(0)
    fragments = [*"ab1_.,'<>/-($é日٣²\u0301\u200d😀", "\U0001f3fd", "unk", "3"]
    pieces = pa.array("".join(random.choice(fragments, random.integers(1, 7))) for _ in range(5000))
    plainly = pc.replace_substring_regex(pieces, tokenizers._TOKEN, r"\0 ").to_pylist()
    assert list(map(str.split, tokenizers._spaced_out(pieces).to_pylist())) == list(map(str.split, plainly))


def test_other_tokenizers(cli):
    assert lines("Keep Case", keep_case=True) == ["Keep Case"]
    assert list(ptbvec.tokenize([["a\nb", "", "c\td"], [], ["É"]])) == [["a b", "c d"], ["É"]]
    assert cli("tokenize", "--tokenizer", "whitespace", stdin=" A,\tb\u00a0C \x01 \n").out == "A, b\u00a0C \x01\n"
    assert cli("tokenize", "--tokenizer", "none", stdin="Oat Milk\n007 \n\nNA\na\tb").out == "Oat Milk\t007\nNA\ta b\n"


def test_boundaries():
    text = "a b\nc\n \nd\n"
    assert [lines(text, boundary=each) for each in (None, "line", "paragraph", "document")] == [
        ["a b", "c", "d"],
        ["a b", "c", "d"],
        ["a b c", "d"],
        ["a b c d"],
    ]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (TEXT.replace("\n", "\r\n").encode("utf-8-sig"), {}),
        (TEXT.replace("\n", "\r"), {}),
        ("\n\n" + TEXT.replace("\n", "  \n\n").rstrip(), {}),
        (TEXT.encode("cp1252"), {"encoding": "cp1252"}),
        (TEXT.replace("\n", "\r\n").encode("utf-16"), {"encoding": "UTF-16"}),
        (TEXT.encode().replace(b"open", b"op\xffen"), {"encoding_errors": "ignore"}),
    ],
)
def test_text_as_people_save_it(content, options):
    assert lines(content, **options) == TOKENS


def test_a_line_end_split_between_blocks():
    text = "a" + " " * (compression.BLOCK_BYTES - 2) + "\r\nb"
    assert lines(text, boundary="paragraph") == ["a b"]


@pytest.mark.parametrize("size", [8, 10**6])
def test_a_bad_byte_is_placed(cli, monkeypatch, size):
    monkeypatch.setattr(batches, "BATCH_BYTES", size)
    Path("a.txt").write_text("fine\n" * 9)
    Path("b.txt").write_bytes(b"one\ntwo\nthr\xe9e\n" + b"four\n" * 99)
    cli("cooccur", "a.txt", "b.txt").is_refusal("b.txt, line 3", "--encoding")
    cli("cooccur", "b.txt", "--encoding", "ascii").is_refusal("b.txt, line 3", "not ascii")
    cli("cooccur", "b.txt", "--encoding", "klingon").is_refusal("klingon", status=2)


def test_folders_and_zips(cli):
    members = {"b/2.txt": "e f", "a.txt": "a b", "b/1.TXT": "c d", ".git/x": "hidden", "b/.x": "hidden", "z.md": "g"}
    for name, text in members.items():
        Path("texts", name).parent.mkdir(parents=True, exist_ok=True)
        Path("texts", name).write_text(text)
    Path("texts/b/loop").symlink_to("..")
    Path("texts.zip").write_bytes(zipped(members | {"__MACOSX/._a.txt": b"\0"}))
    for corpus in ("texts", "texts.zip"):
        assert cli("tokenize", corpus, "--boundary", "document").out == "a b\nc d\ne f\ng\n"
        assert cli("tokenize", corpus, "--include", "*.txt").out == "a b\nc d\ne f\n"
        cli("tokenize", corpus, "--include", "*.csv").is_refusal("no files that match")
    assert cli("tokenize", stdin=zipped(members)).out == "a b\nc d\ne f\ng\n"
    assert lines("odd name", "a::b.txt") == ["odd name"]
    Path("texts/picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    cli("tokenize", "texts").is_refusal("picture.png", "binary")
    cli("cooccur", "texts", "-o", "texts/a.txt").is_refusal("also an input")


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files(cli, suffix):
    packed, name = COMPRESSORS[suffix](TEXT.encode()), f"a.txt.{suffix}"
    assert lines(packed + packed, name) == TOKENS * 2
    assert lines(COMPRESSORS[suffix](b"a" + b" " * 3_000_000 + b"b"), name) == ["a b"]
    assert cli("cooccur", "-o", "-", stdin=packed).raw == cli("cooccur", "-o", "-", stdin=TEXT).raw
    for damaged in (packed[:-3], packed[:20], packed + b"?" + packed[1:], packed + packed[:-5], b"", b"plain"):
        Path(name).write_bytes(damaged)
        cli("tokenize", name).is_refusal(name)


@pytest.mark.parametrize("name", ["a.tar", "a.tar.gz", "a.tgz"])
def test_a_tar_archive_is_named_as_one(cli, name):
    Path(name).touch()
    cli("tokenize", name).is_refusal(name, "unpack it")


def test_tokenize_reports_as_the_stages_do(cli):
    assert cli("tokenize", "-q", stdin="A b")[:3] == (0, "a b\n", "")
    assert "reading" in cli("tokenize", "--progress", stdin="A b").err


@pytest.mark.parametrize("method", ["STORED", "DEFLATED", "BZIP2", "LZMA", "ZSTANDARD"])
def test_a_damaged_member_is_refused_whatever_its_method(cli, method):
    whole = zipped({"a.txt": TEXT * 50}, getattr(zipfile, f"ZIP_{method}"))
    assert cli("tokenize", stdin=whole).out == cli("tokenize", stdin=TEXT * 50).out != ""
    content = whole.index(b"a.txt") + len("a.txt")
    for place in (content + 4, content + 12, content + 24):
        Path("a.zip").write_bytes(whole[:place] + b"\xff\xfe\xfd" + whole[place + 3 :])
        cli("tokenize", "a.zip").is_refusal("a.zip")


def test_a_member_with_a_damaged_name_is_refused(cli):
    Path("a.zip").write_bytes(zipped({"é.txt": TEXT}).replace("é.txt".encode(), b"\xff\xff.txt", 1))
    cli("tokenize", "a.zip").is_refusal("a.zip", "can't be unzipped")


def test_damaged_zips(cli):
    whole = zipped({"a.txt": TEXT * 50})
    for damaged in (whole[:-30], whole[:50] + b"???" + whole[53:]):
        Path("a.zip").write_bytes(damaged)
        cli("tokenize", "a.zip").is_refusal("a.zip")


@pytest.mark.parametrize("size", [900, 10**6])
@pytest.mark.parametrize("width", [50, 72, 100])
def test_hard_wrapped_prose_counts_as_unwrapped(cli, monkeypatch, size, width):
    monkeypatch.setattr(batches, "BATCH_BYTES", size)
    paragraphs = prose(width)
    expected = lines("\n".join(paragraphs))
    assert len(expected) == len(paragraphs)
    assert lines("\n\n".join(textwrap.fill(each, width) for each in paragraphs).replace("\n", "\r\n")) == expected
    assert "1 hard-wrapped document unwrapped" in cli("cooccur", "corpus.txt").err
    assert lines("\n".join(textwrap.fill(each, width, initial_indent="  ") for each in paragraphs)) == expected
    assert lines(textwrap.fill(" ".join(paragraphs), width)) == [" ".join(expected)]


@pytest.mark.parametrize(
    "rows",
    [
        [sentence + "." for paragraph in prose(1) for sentence in paragraph[:-1].split(". ")],
        [" ".join(span) for span in naive.topic_spans(0, 300)],
        ["The café is open, they say, every day", "It closes at 5.30, on Sunday at noon", "He said no"],
        [" ".join(f"p{n * m % 977:04}" for m in range(9)) for n in range(300)],
    ],
)
def test_lines_that_are_not_wrapped_stay_apart(rows):
    assert len(lines("\n".join(rows))) == len(rows)


def test_overlong_tokens_are_left_out_and_counted(cli):
    outcome = cli("cooccur", "-", "--window", 1, stdin=f"a {'x' * 1001} b {'y' * 1000}")
    assert "3 tokens, 1 left out as too long" in outcome.err
    assert naive.cells(ptbvec.load("cooccur.npz"))["a", "b"] == 1


def test_gutenberg():
    book = (
        "The Project Gutenberg eBook of X\nelectronic works\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n"
        "A _fine_ day.\n[Illustration: a\nship]\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\nlicence\n"
    )
    assert lines(book * 2, strip="gutenberg") == ["a fine day ."] * 2
    assert lines(TEXT, strip="gutenberg") == TOKENS


def test_japanese(cli):
    rule = "-" * 55
    novel = f"題\n作者\n\n{rule}\n《》：ルビ\n{rule}\n\n"
    novel += "　｜吾輩《わがはい》は走った。［＃改ページ］\n\n底本：「全集」\n入力：某\n"
    options = {"tokenizer": "ja", "encoding": "cp932", "strip": "aozora"}
    assert lines(novel.replace("\n", "\r\n").encode("cp932"), **options) == ["吾輩 は 走っ た 。"]
    assert lines("猫が走った", tokenizer="ja", lemma=True) == ["猫 が 走る た"]
    assert lines("猫が走る。" * 5000 + "犬" * 20_000, tokenizer="ja")[0].count("猫 が 走る 。") == 5000
    cli("cooccur", "-", stdin="吾輩は猫である。名前はまだ無い。\n").is_refusal("--tokenizer ja")
    cli("cooccur", "-", "--lemma", stdin="a b").is_refusal("--tokenizer ja", status=2)


TREEBANK = {
    "a.pos": "=====\n\n[ Acme/NNP Mills/NNP ]\n,/,\n[ 41/CD years/NNS ]\nold/JJ ,/, was/VBD n't/RB named/VBN\n"
    "[ a/DT 1\\/2/CD supplier/NN ]\n./.\n[ It/PRP ] said/VBD so/RB ./.\n",
    "a.prd": "*x* notice *x*\n( (S (NP-SBJ-1 (NP Acme Mills) , (ADJP (NP 41 years) old) ,)\n"
    " (VP was n't (VP named (S (NP-SBJ *-1) (NP-PRD a 1\\/2 supplier)))) .))\n"
    "( (S (NP It) (VP said (SBAR 0 so *T*-2)) .))",
    "a.mrg": "( (S (NP (NNP Acme) (NNP Mills)) (, ,) (CD 41) (NNS years) (JJ old) (, ,) (VBD was) (RB n't) (VBN named)"
    " (NP (-NONE- *-1)) (DT a) (CD 1\\/2) (NN supplier) (. .)))\n((S (PRP It) (VBD said) (-NONE- 0) (RB so) (. .)))",
}


@pytest.mark.parametrize("name", TREEBANK)
def test_treebank_forms_give_the_raw_words(name):
    raw = "Acme Mills, 41 years old, wasn't named a 1/2 supplier.\nIt said so."
    assert lines(TREEBANK[name], name) == lines(raw)


def test_broken_treebank_files(cli):
    cli("tokenize", "--input-format", "parsed", stdin="(S a)\n(S (NP b)\n(S c)").is_refusal("line 2", "never closed")
    cli("tokenize", "--input-format", "parsed", stdin="(S a)\n\n(S b))").is_refusal("line 3", "outside")
    cli("tokenize", "--input-format", "tagged", stdin="a/DT\nplain text").is_refusal("line 2", "'plain'")


def test_word_lists(cli):
    Path("list.txt").write_bytes("The\r\n\r\n Café \r\nsay".encode("utf-8-sig"))
    assert lines(TEXT, stopwords="list.txt") == ["is open .", "it closes at 5.30 , they ."]
    assert lines(TEXT, vocab="list.txt") == ["the café", "say"]
    cli("cooccur", "corpus.txt", "--vocab", "list.txt", "-o", "list.txt").is_refusal("also an input")
    for row in ("the 12", "the\t12", "the,12", "the;it;is"):
        cli("cooccur", "corpus.txt", "--stopwords", "-", stdin=row).is_refusal("one word a line", status=2)
    assert lines("1,000 , a b", stopwords=["1,000", ","]) == ["a b"]
    cli("cooccur", "corpus.txt", "--vocab", "-", stdin="absent\n").is_refusal("leaves no word")


def naive_join(span, phrases):
    joined = []
    while span:
        size = max((len(phrase) for phrase in phrases if span[: len(phrase)] == phrase), default=1)
        joined, span = [*joined, "_".join(span[:size])], span[size:]
    return " ".join(joined)


@pytest.mark.parametrize("seed", range(20))
def test_phrases_join_leftmost_then_longest(seed, monkeypatch):
    random = np.random.default_rng(seed)
    monkeypatch.setattr(batches, "BATCH_BYTES", int(random.choice([3, 8, 50, 10**6])))
    spans = [span for span in naive.zipf_spans(seed, spans=15, words=3) if span]
    phrases = [[f"w{n}" for n in random.integers(4, size=random.integers(2, 5))] for _ in range(6)]
    found = lines(naive.as_text(spans), phrases=[" ".join(phrase).upper() for phrase in phrases])
    assert found == [naive_join(span, phrases) for span in spans]


def test_phrases_are_found_and_looked_up(cli):
    spans = naive.zipf_spans(0, spans=400, words=200)
    text = naive.as_text(
        [*span[:2], "United", "States", *span[2:]] if n % 9 == 0 else span for n, span in enumerate(spans)
    )
    assert cli("build", "-", "--phrases", "auto", stdin=text).status == 0
    vectors = ptbvec.load("vectors.npz")
    assert vectors.header.word_lists == {"phrases": ["united states"]}
    assert "united" not in vectors
    assert len(cli("query", "United States").rows) == 5

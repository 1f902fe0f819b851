import bz2
import gzip
import lzma
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ptbvec
from ptbvec.corpus import compression, sources
from ptbvec.interchange import importing, layouts

WORDS, ROWS = ["cat", "猫", "3"], [[0.5, -1], [0.25, 2], [0, 0.125]]
GLOVE = "cat 0.5 -1\n猫 0.25 2\n3 0 0.125\n".encode()
TEXT = b"3 2\n" + GLOVE


def binary(words=WORDS, rows=ROWS, end=b"\n"):
    records = (
        word.encode() + b" " + np.array(row, "<f4").tobytes() + end for word, row in zip(words, rows, strict=True)
    )
    return f"{len(words)} {len(rows[0])}\n".encode() + b"".join(records)


def imported(content, **options):
    Path("in").write_bytes(content)
    vectors = ptbvec.import_vectors("in", **options)
    return vectors.words, vectors.matrix.tolist()


@pytest.fixture
def tiny_blocks(monkeypatch):
    for module in (compression, sources):
        monkeypatch.setattr(module, "BLOCK_BYTES", 7)
    monkeypatch.setattr(layouts, "_BLOCK_BYTES", 30)
    monkeypatch.setattr(importing, "_ROWS_MOVED_AT_ONCE", 3)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("word2vec_pre_kv_c", {}),
        ("lee_fasttext.vec", {}),
        ("crime-and-punishment.vec", {}),
        ("pang_lee_polarity_fasttext.vec", {"encoding": "latin-1"}),
        ("high_precision.kv.txt", {}),
        ("euclidean_vectors.bin", {}),
        ("poincare_vectors.bin", {}),
        ("test_glove.txt", {}),
    ],
)
def test_gensims_samples(gensim, name, options):
    path = gensim("sample_path", name)
    ours = ptbvec.import_vectors(path, **options)
    kind = {"binary": name.endswith(".bin"), "no_header": "glove" in name}
    assert (ours.words, ours.matrix.tobytes()) == gensim("words_and_bytes", path, kind | options)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (TEXT, "fasttext"),
        (TEXT.replace(b"\n", b" \n"), "word2vec"),
        (b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n"), "word2vec"),
        (TEXT.replace(b"\n", b"\r"), "word2vec"),
        (TEXT.replace(b"\n", b"\n\n").replace(b" ", b"  "), "word2vec"),
        (GLOVE.rstrip(), "glove"),
        (GLOVE.replace(b" ", b"\t").replace(b"0.5", b"+5E-1"), "glove"),
        (binary(), "word2vec-binary"),
        (binary(end=b""), "word2vec-binary"),
        (gzip.compress(binary(), mtime=0), "word2vec-binary"),
        (bz2.compress(TEXT), "word2vec"),
        (lzma.compress(GLOVE), "glove"),
    ],
)
def test_each_layout_is_read_named_or_not_and_refused_as_another(content, kind):
    assert imported(content) == imported(content, from_=kind) == (WORDS, ROWS)
    for other in {"word2vec", "word2vec-binary", "glove"} - {kind.replace("fasttext", "word2vec")}:
        with pytest.raises(ptbvec.FileError):
            imported(content, from_=other)


def test_words_with_spaces():
    assert imported(b". . . 1 2\nat name@domain.com 3 4\n0207 x 5 6\n")[0] == [". . .", "at name@domain.com", "0207 x"]
    assert imported(b"route 66\t1\t2\na\t3\t4\n") == (["route 66", "a"], [[1, 2], [3, 4]])


def test_one_dimension_needs_its_format_named():
    with pytest.raises(ptbvec.FileError, match="give --from"):
        imported(b"1 1\na 1234\n")
    assert imported(b"1 1\na 1234\n", from_="word2vec") == (["a"], [[1234]])
    assert imported(b"1 1\na 1234\n", from_="glove") == (["1", "a"], [[1], [1234]])
    assert imported(binary(["a"], [[2]]), from_="word2vec-binary") == (["a"], [[2]])


def test_encodings():
    assert imported(TEXT.decode().encode("utf-16"), encoding="utf-16") == (WORDS, ROWS)
    assert imported(binary().replace("猫".encode(), "猫".encode("cp932")), encoding="cp932") == (WORDS, ROWS)
    for content in (TEXT, binary()):
        assert imported(content.replace(b"cat", b"ca\xe9"), encoding_errors="replace")[0][0] == "ca\ufffd"


@pytest.mark.parametrize("is_binary", [False, True])
def test_the_first_of_each_word_is_kept_across_blocks(cli, tiny_blocks, is_binary):
    random = np.random.default_rng(0)
    words, rows = [f"w{n}" for n in random.integers(30, size=60)], random.integers(99, size=(60, 3)).tolist()
    lines = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, rows, strict=True))
    outcome = cli("import", "-", stdin=binary(words, rows) if is_binary else lines)
    vectors, distinct = ptbvec.load("vectors.npz"), list(dict.fromkeys(words))
    assert (vectors.words, vectors.matrix.tolist()) == (distinct, [rows[words.index(word)] for word in distinct])
    assert f"{60 - len(distinct)} dropped as duplicates" in outcome.err
    assert (vectors.counts, vectors.singular_values, vectors.meta["recipe"]) == (None, None, None)
    cli("import", "-", stdin=lines + "\nz 1 2 x\n").is_refusal("line 62")


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        (b"", "is empty"),
        (b"0 5\n", "no vectors"),
        (b"Some prose, not vectors.\n", "starts with 'Some prose"),
        (TEXT.replace(b"3 2", b"99999999999999 2"), "holds 3 words"),
        (TEXT.replace(b"3 2", b"2 2"), "holds 3 words"),
        (TEXT.replace(b"3 2", b"3 99999999999"), "damaged"),
        (TEXT.replace(b"3 2", b"3 1000000"), "line 2 has 2 numbers"),
        (TEXT[:-7], "line 4 has 1 numbers"),
        (GLOVE + b"route 66 1 2\n", "line 4 has more than the first line's 2"),
        (b"0.1\t0.2\t0.3\n0.4\t0.5\t0.6\n", "numbers where its words should be"),
        (b"a\tn/a\t1\nb\t2\t3\n", "line 1: 'n/a'"),
        (TEXT.replace(b"0.25", b"NaN"), "'猫' holds NaN"),
        (TEXT.replace(b"0.25", b"1e30"), "'猫' holds NaN"),
        (b"1 2\na 0,12 0,1\n", "'0,12' is not a number"),
        (TEXT.replace(b"cat", b"ca\xe9"), "line 2: not UTF-8"),
        (TEXT.decode().encode("utf-16"), "--encoding utf-16"),
        (binary().replace(b"cat", b"ca\xe9"), "word 1: not"),
        (binary()[:-3], "cut short or damaged at word 3"),
        (binary().replace(b"3 2", b"3 1000000"), "cut short"),
        (binary(rows=[[1, 2], [np.inf, 0], [1, 2]]), "'猫' holds NaN"),
        (gzip.compress(TEXT, mtime=0)[:-5], "cut short"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", ".vec"),
        (b"\x80\x04\x95", "pickle"),
    ],
)
def test_a_bad_file_is_refused(cli, content, phrase):
    cli("import", "-", stdin=content).is_refusal(phrase)
    assert not Path("vectors.npz").exists()


def test_an_endless_line_is_refused_early():
    with pytest.raises(ptbvec.FileError, match="a line of over"):
        imported(gzip.compress(b"a" * (20 << 20), 1))


def test_a_zip_must_hold_one_file(cli):
    with zipfile.ZipFile("in.zip", "w") as archive:
        archive.writestr("a.txt", GLOVE)
    assert ptbvec.import_vectors("in.zip").words == WORDS
    with zipfile.ZipFile("in.zip", "a") as archive:
        archive.writestr("b.txt", GLOVE)
    cli("import", "in.zip").is_refusal("b.txt", "unzip")
    cli("import", "in.zip", "-o", "in.zip").is_refusal("also an input")


@pytest.mark.parametrize(
    ("words", "matrix", "phrase"),
    [
        ("ab", [[1]], "a row for each"),
        ("ab", [1, 2], "a row for each"),
        ("aa", [[1], [2]], "twice"),
        (["a\nb"], [[1]], "line break"),
        ([1], [[1]], "must be text"),
        ("ab", [[1], [1e99]], "'b' is not finite"),
    ],
)
def test_bad_arrays_are_refused(words, matrix, phrase):
    with pytest.raises(ptbvec.OptionError, match=phrase):
        ptbvec.from_arrays(words, matrix)


INSERTIONS = st.sampled_from([b"", b" ", b"\n", b"\r", b"\t", b"9" * 9, b"nan", b"e"]) | st.binary(max_size=4)


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from([TEXT, GLOVE, binary(), binary(end=b""), b""]),
    st.lists(st.tuples(st.integers(0, 50), st.integers(0, 6), INSERTIONS), max_size=5),
    st.sampled_from([None, "word2vec", "word2vec-binary", "glove"]),
    st.sampled_from([None, "utf-16", "cp932"]),
    st.sampled_from(["strict", "ignore", "replace"]),
)
def test_any_damage_gives_a_sound_file_or_a_refusal(content, edits, kind, encoding, errors):
    for start, length, insertion in edits:
        content = content[:start] + insertion + content[start + length :]
    result = None
    with suppress(ptbvec.PtbvecError):
        result = imported(content, output="out.npz", from_=kind, encoding=encoding, encoding_errors=errors)
    if result:
        assert ptbvec.load("out.npz").words == ptbvec.from_arrays(*result).words


@pytest.mark.parametrize("header", ["word\t0\t1", "\t0\t1", "word\t1"])
def test_a_header_of_column_numbers_is_no_vector(header):
    last = 10 if header.count("\t") == 2 else 11
    text = header + "".join(f"\t{number}" for number in range(2, last)) + "\nword" + "\t0.5" * 10
    assert imported(text.encode()) == (["word"], [[0.5] * 10])

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ptbvec
from ptbvec.analysis.benchmarks import Analogies, Pairs, parse_benchmark
from ptbvec.files import read_text

PAIRS = Pairs([["tiger", "cat"], ["book", "paper"], ["king", "nan"]], [7.35, 7.0, 0.5])
QUESTIONS = [["boy", "girl", "son", "daughter"], ["one", "1", "two", "2"], ["big", "bigger", "old", "older"]]


def parsed(text):
    Path("set").write_bytes(text.encode())
    return parse_benchmark(read_text("set"), "set")


@pytest.mark.parametrize(
    "text",
    [
        "tiger\tcat\t7.35\nbook\tpaper\t7\nking\tnan\t.5",
        "  tiger  cat \t7.35 \n\nbook paper 7\nking\u00a0nan 5e-1\n",
        "\ufeffWord 1,Word 2,Human (mean)\r\ntiger,cat,7.35\r\nbook, paper, 7\r\nking,nan,0.5\r\n",
        "Word 1 Word 2 Human (mean)\rtiger cat 7.35\rbook paper 7\rking nan 0.5\r",
        "Rated by me\nw1,w2,score\ntiger,cat,7.35\nbook,paper,7\nking,nan,0.5\n",
        "# from a survey\ntiger cat 7.35\n#old new 1\nbook paper 7\nking nan 0.5\n",
        "My pairs;;\n;;\na;b;score;\ntiger;cat;7,35;\nbook;paper;7;\nking;nan;0,5;\n;;\n",
        '"tiger","cat","7,35"\n"book","paper","7"\n"king","nan","0,5"\n',
        ",a,b,score\n0,tiger,cat,7.35\n1,book,paper,7\n2,king,nan,0.5\n",
        "id,a,b,score\n1,tiger,cat,7.35\n2,book,paper,7\n3,king,nan,0.5\n",
        ",tiger,cat,7.35\n,book,paper,7\n,king,nan,0.5\n",
        "word1\tword2\tPOS\tSimLex\tconc\ntiger\tcat\tN\t7.35\t1\nbook\tpaper\tN\t7\t2\nking\tnan\tN\t0.5\t3\n",
        "tiger cat 7.35 7 8\nbook paper 7 7 7\nking nan 0.5 1\n",
    ],
)
def test_pairs_as_people_save_them(text):
    assert parsed(text) == PAIRS


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";", ", "])
@pytest.mark.parametrize("header", [[], ["a", "b", "c", "d"], ["Word1", "Word2", "Word3", "target"], ["Analogies"]])
def test_analogies_as_people_save_them(separator, header):
    text = "".join(separator.join(line) + "\r\n" for line in [header, *QUESTIONS])
    assert parsed(text) == Analogies(QUESTIONS, [""] * 3)


def test_sections_phrases_numbers_and_marks():
    assert parsed(": my ids,,,\n1,2,3,4\n:next\n5,6,7,8\n") == ([list("1234"), list("5678")], ["my ids", "next"])
    assert parsed('new york\tbig apple\t9\n"\t:)\t1\n') == ([["new york", "big apple"], ['"', ":)"]], [9, 1])
    assert parsed("1 20 3\n2 21 4\n3 22 5\n") == ([["1", "20"], ["2", "21"], ["3", "22"]], [3, 4, 5])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "holds no pairs"),
        ("a b\nc d\n", "not a benchmark"),
        ("a b 1\nc d\ne f 2\n", "line 2"),
        ("a b 1\nc d high\ne f 2\n", "line 2"),
        ("a b nan\nc d 1\ne f 2\n", "line 1"),
        ("a,b,#DIV/0!\nc,d,1\ne,f,2\n", "line 1"),
        ("a,b,about 1.5\nc,d,1\ne,f,2\n", "line 1"),
        ("a,b,\nc,d,1\ne,f,2\n", "line 1"),
        ("x,y,score\na,b,high\nc,d,1\ne,f,2\n", "line 2"),
        ("d,c,b,a\np,q,r,s\n", "order them"),
        ("a,b,c,d\n", "only a header"),
        ("a b 1x\nc d 1\ne f 2\n", "line 1"),
        ("new york city 1\nc d 1\ne f 2\n", "line 1"),
        ("p q r s\np q r\np q r t\n", "line 2"),
        ("p,q,r,s\np,,r,s\n", "line 2"),
        ("11 12 13 14\n21 22 23 24\n", "pairs or analogies"),
    ],
)
def test_a_bad_file_is_refused(text, message):
    with pytest.raises(ptbvec.FileError, match=message):
        parsed(text)


CELLS = st.sampled_from(["a", "b", "C", "d", "e", "0", "1", "2", "-.5", "1,5", "9e99", "nan", '"', "", ":", "#", "\0"])
LINES = st.builds(
    str.join,
    st.sampled_from(" \t,;|"),
    st.lists(CELLS | st.text(' \t,;:#"a1.-é\r', max_size=3), min_size=2, max_size=5),
)


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(LINES, max_size=6))
def test_any_text_is_scored_or_refused(lines):
    Path("set").write_text("\n".join(lines), encoding="utf-8")
    with suppress(ptbvec.PtbvecError):
        for score in ptbvec.evaluate(ptbvec.from_arrays("abcde", [[1, n] for n in range(5)]), "set"):
            assert score.score is None or -1 <= score.score <= 1

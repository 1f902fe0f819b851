"""Tables in every form give the tokens of the same text in a clean file."""

import csv
import gzip
import io
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet
from test_text import lines

from ptbvec.corpus import batches
from ptbvec.corpus.tables.columns import Selection
from ptbvec.corpus.tables.json_lines import read_json_lines

TOKENS = ["007", "na", 'he said " hi , you "', "2024 - 01 - 02"]
CELLS = ["007", "NA", 'He said "hi, you"', "2024-01-02"]
ROWS = [["id", "text", "year"], *([str(n), cell, str(1944 + n)] for n, cell in enumerate(CELLS))]


def delimited(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_parquet(columns):
    buffer = io.BytesIO()
    parquet.write_table(pa.table(columns), buffer)
    return buffer.getvalue()


RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
FORMS = {
    "clean.csv": delimited(ROWS),
    "marked.CSV": delimited(ROWS).encode("utf-8-sig"),
    "semicolons.csv": delimited(ROWS, delimiter=";"),
    "hinted.csv": "sep=|\n" + delimited(ROWS, delimiter="|"),
    "titled.csv": "Speeches, by year\n\n" + delimited(ROWS),
    "padded.csv": delimited([["Speeches", "", ""], ["", "", ""], *ROWS[:3], ["", "", ""], [], [" "], *ROWS[3:]]),
    "capitals.csv": delimited([["ID", " Text ", "Year"], *ROWS[1:]], quoting=csv.QUOTE_ALL),
    "packed.csv.gz": gzip.compress(delimited(ROWS).encode()),
    "plain.tsv": "\n".join(map("\t".join, ROWS)),
    "excel.tsv": delimited(ROWS, delimiter="\t"),
    "quoted.tsv": delimited(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL),
    "clean.jsonl": json_lines(RECORDS),
    "numbers.jsonl": "\n"
    + json_lines(record | {"year": int(record["year"])} for record in RECORDS).replace("\n", "\r\n\r\n"),
    "clean.parquet": as_parquet({"text": CELLS, "year": range(1944, 1948)}),
    "category.parquet": as_parquet({"text": pa.array(CELLS).dictionary_encode(), "year": np.arange(1944.0, 1948)}),
}


@pytest.mark.parametrize("size", [5, 10**6])
@pytest.mark.parametrize("name", FORMS)
def test_every_form_reads_the_same(name, size, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", size)
    assert lines(FORMS[name], name) == TOKENS
    assert lines(FORMS[name], name, column="TEXT", where=["year>=1945", "year != 1946"]) == [TOKENS[1], TOKENS[3]]


def test_tables_through_a_pipe(cli):
    for name in ("clean.csv", "clean.parquet"):
        assert cli("tokenize", "--input-format", name[6:], stdin=FORMS[name]).out.splitlines() == TOKENS
    cli("tokenize", "--column", "text", stdin=FORMS["clean.csv"]).is_refusal("--input-format", status=2)


def test_a_single_column_is_implied():
    assert lines(delimited([["review"], ["a, b"], ["c; d"], ["e"]]), "a.csv") == ["a , b", "c ; d", "e"]
    assert lines('{"body": "a b"}\n{"body": null}\n{"body": 1.50}', "a.jsonl") == ["a b", "1.50"]


@pytest.mark.parametrize(
    ("name", "content", "phrases"),
    [
        ("a.csv", "id,body\n1,a b\n", ["'id', 'body'", "--column"]),
        ("a.csv", "id;body\n1;a b\n2;c, d\n", ["'id', 'body'"]),
        ("a.csv", "Reviews\nid;body\n1;a b\n2;c\n", ["'id', 'body'"]),
        ("a.csv", "id,kind,body\n1,text,a b\n2,text,c\n", ["'kind', 'body'"]),
        ("a.csv", "Reviews\n\nbody\na b\nc\n", ["title"]),
        ("a.csv", "text,text\na,b\n", ["more than one"]),
        ("a.csv", "id,text\n1,a\n2,b, c\n", ["line 3", "3 cells"]),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,c\n', ["line 3", "never closed"]),
        ("a.csv", 'id,text\n1,"a\n2,"b"\n3,c\n', ["line 2", "never closed"]),
        ("a.csv", b"id,text\n1,caf\xe9\n", ["line 2", "--encoding"]),
        ("a.jsonl", '{"text": "a"}\n{"text": "b\n', ["line 2", "not JSON"]),
        ("a.jsonl", '{"a": "x", "b": "y"}\n', ["'a', 'b'"]),
        ("a.jsonl", '{"text": {"deep": 1}}\n', ["neither text nor"]),
        ("a.jsonl", '[{"text": "a"}, {"text": "b"}]', ["line 1", "JSON array"]),
        ("a.parquet", FORMS["clean.parquet"][:-9], ["a.parquet", "Parquet"]),
    ],
)
def test_ambiguous_or_broken_tables_name_the_cause(cli, name, content, phrases):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    cli("tokenize", name).is_refusal(*phrases)


def test_a_quote_in_tsv_is_a_character():
    assert lines('id\ttext\n1\t"hello\n2\tb\n3\tbye"\n', "a.tsv") == ['" hello', "b", 'bye "']
    assert lines(delimited([["id", "text"], ["1", "a\nb"], ["2", "c"]], delimiter="\t"), "a.tsv") == ["a", "b", "c"]


def test_long_records_with_line_ends(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 1000)
    cells = ["a", 'b,\r\n"c"\n' * 400_000, "d\n" * 700_000, "e"]
    for name, content in [
        ("a.csv", delimited([["text", "id"], *([cell, "1"] for cell in cells)])),
        ("a.jsonl", json_lines({"text": cell} for cell in cells)),
    ]:
        found = lines(content, name, boundary="document", tokenizer="whitespace")
        assert found == [" ".join(cell.split()) for cell in cells]


def test_lists_are_tokens(cli):
    baskets = [["Oat Milk", "007"], [], None, ["NA", ""]]
    Path("a.jsonl").write_text(json_lines({"items": basket} for basket in baskets))
    Path("a.parquet").write_bytes(as_parquet({"items": baskets}))
    assert cli("tokenize", "a.jsonl").out == cli("tokenize", "a.parquet").out == "Oat Milk\t007\nNA\n"
    assert lines('{"text": [1, 2]}\n{"text": "A b"}', "a.jsonl") == ["1 2", "a b"]
    assert lines(as_parquet({"ids": [[1, 2], [3]]}), "a.parquet") == ["1 2", "3"]


@pytest.mark.parametrize("size", [5, 10**6])
def test_groups_are_sequences(cli, monkeypatch, size):
    monkeypatch.setattr(batches, "BATCH_BYTES", size)
    Path("a.csv").write_text("basket,item\n7,Oat Milk\n007,tea\n7,jam\n,salt\n007,NA\n,rice\n")
    grouped = ["tokenize", "a.csv", "--column", "item", "--group-by", "basket"]
    assert cli(*grouped, "--tokenizer", "none").out == "Oat Milk\tjam\ntea\tNA\nsalt\nrice\n"
    assert cli(*grouped).out == "oat milk jam\ntea na\nsalt\nrice\n"
    assert cli(*grouped, "--where", "basket=007").out == "tea na\n"


def test_conditions(cli):
    table = "text,n,day,party\na,9,1946-01-21,Whig\nb,10.0,1946-02-01T10:00,None\nc,NA,,Whig\n"
    for test, kept in {"n<10": "a", "n==10": "b", "n>=9": "ab", "day<=1946-02-01": "ab", "party='Whig'": "ac"}.items():
        assert "".join(lines(table, "a.csv", where=test)) == kept
    cli("tokenize", "a.csv", "--where", "party>3").is_refusal("'Whig'", "not a number")
    cli("tokenize", "a.csv", "--where", "n>99").is_refusal("no row that passes --where")
    cli("tokenize", "a.csv", "--where", "year>3").is_refusal("no column 'year'")
    cli("tokenize", "a.csv", "--where", "n=>3").is_refusal("--where takes", status=2)


@pytest.mark.parametrize("name", ["a.jsonl", "a.ndjson", "a.JSON"])
def test_json_lines_by_any_extension_and_after_a_null(cli, name):
    Path(name).write_text('null\n{"text": "a b"}\n')
    assert cli("tokenize", name).out == "a b\n"


DAYS = "text,day\na,1945-12-31\nb,1946-01-21T09:00\nc,1946-01-21 11:00:00\nd,1946-02-01\ne,1947-01-01\n"


@pytest.mark.parametrize(
    ("test", "kept"),
    [
        ("day>=1946", "bcde"),
        ("day>1946", "e"),
        ("day=1946", "bcd"),
        ("day=1946-01", "bc"),
        ("day!=1946-01-21", "ade"),
        ("day<1946-01-21T10:00", "ab"),
        ("day>1946-01-21 10:00", "cde"),
        ("text>=c", "cde"),
        ("text!='x=y'", "abcde"),
        ("day<'1946/'", "abcd"),
    ],
)
def test_dates_compare_as_far_as_they_are_typed(test, kept):
    assert "".join(lines(DAYS, "a.csv", where=test)) == kept


@pytest.mark.parametrize(
    "test", ["day>=1946 and day<1950", "text!=a,day>1", "day>=1,946", "day>=01/02/1946", "day>=1946-1-5", "day>="]
)
def test_a_condition_that_would_choose_the_wrong_rows_is_refused(cli, test):
    cli("tokenize", "--input-format", "csv", "--where", test, stdin=DAYS).is_refusal("--where", status=2)


def test_json_values_stay_as_typed():
    assert lines('{"text": "1946-01-21"}\n{"text": "007"}', "a.jsonl", tokenizer="none") == ["1946-01-21", "007"]
    assert lines('{"text": [1.50, true, null, "a"]}', "a.jsonl") == ["1.50 true a"]
    assert lines('{"text": "a", "ok": true}\n{"text": "b", "ok": false}', "a.jsonl", where="ok=true") == ["a"]


def test_half_an_emoji_in_json_is_replaced():
    cut = '{"text": "ok \\ud83d\\ude00 \\ud83d"}\n{"text": ["\\ud83d"]}'
    assert lines(cut, "a.jsonl", tokenizer="whitespace") == ["ok 😀 \ufffd", "\ufffd"]


@pytest.mark.parametrize("header", ["id,kind,body", ",kind,body"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_cell_is_not_taken_for_the_column_that_was_asked_for(cli, header, gap):
    Path("a.csv").write_text(gap.join([header, "1,note,a", "2,review,b", "3,text,c", "4,note,d"]))
    cli("tokenize", "a.csv", "--column", "review").is_refusal("no column 'review'", "'kind', 'body'")
    cli("tokenize", "a.csv", "--column", "3").is_refusal("no column '3'")
    cli("tokenize", "a.csv").is_refusal("choose one with --column")
    cli("tokenize", "a.csv", "--column", "kind", "--column", "body").is_refusal("only once", status=2)


def test_titles_and_cells_that_look_like_a_header():
    assert lines("Reviews, by year\n\nid,body\n1,a\n2,b\n", "a.csv", column="body") == ["a", "b"]
    assert lines("word\nbook\ntext\npage\n", "a.csv") == ["book", "text", "page"]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_read_as_its_items(cli, indent):
    assert lines(json.dumps(RECORDS, indent=indent), "a.json") == TOKENS
    assert lines(json.dumps(CELLS, indent=indent), "a.json") == TOKENS
    assert lines(json.dumps([["A", "b"], ["c"]], indent=indent), "a.json") == ["A b", "c"]
    assert lines(json.dumps(["A", "b"], indent=indent), "a.json") == ["A b"]
    assert lines('["A", "b"]\n["c"]\n', "a.json") == ["A b", "c"]
    Path("a.json").write_text(json.dumps(RECORDS, indent=indent)[:-9])
    cli("tokenize", "a.json").is_refusal("a.json, line", "not JSON")


def test_lists_of_sentences_are_not_taken_for_tokens(cli):
    sentence = "the cat sat on the mat and looked at the dog"
    Path("a.jsonl").write_text(json_lines([{"text": [sentence, sentence]}]))
    cli("tokenize", "a.jsonl").is_refusal("hold sentences")
    assert cli("tokenize", "a.jsonl", "--tokenizer", "none").rows == [[sentence, sentence]]


def test_parquet_under_another_name(cli):
    Path("a.pq").write_bytes(FORMS["clean.parquet"])
    cli("tokenize", "a.pq").is_refusal("--input-format parquet")
    cli("import", "a.pq").is_refusal("a Parquet file")


def test_word_lists_match_the_tokens_of_lists():
    baskets = json_lines([{"text": ["A1", "B2", "c3", "Oat Milk"]}])
    assert lines(baskets, "a.jsonl", stopwords=["A1", "Oat Milk"]) == ["B2 c3"]
    assert lines(baskets, "a.jsonl", vocab=["A1", "c3"]) == ["A1 c3"]
    assert lines(baskets, "a.jsonl", phrases=["A1 B2"]) == ["A1_B2 c3 Oat Milk"]


def test_long_numbers_and_quoted_ones_compare_exactly():
    table = "text,id,v\na,1234567890123456788,1.1\nb,1234567890123456789,1.10\nc,1234567890123456790,\nd,,2\n"
    kept = {"id>=1234567890123456790": "c", "id>1234567890123456788": "bc", "v='1.10'": "b", "v=1.10": "ab"}
    assert {test: "".join(lines(table, "a.csv", where=test)) for test in kept} == kept


def test_nulls_do_not_break_a_table_into_pieces():
    text = json_lines([{"text": [1, 2]}, {"text": None}] * 50).encode()
    assert len(list(read_json_lines(iter([text]), "a.jsonl", Selection(None, None, [])))) == 1


@pytest.mark.parametrize("separator", ["§", '"'])
def test_a_separator_that_cannot_be_used(cli, separator):
    Path("a.csv").write_text(f"sep={separator}\n" + f"id{separator}text\n1{separator}a\n")
    cli("tokenize", "a.csv", "--column", "text").is_refusal("a.csv", "sep=")

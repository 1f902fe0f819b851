"""Whatever our own parsers are fed, only ptbvec's errors come out. FUZZ_EXAMPLES makes the run longer."""

import json
import os
from contextlib import suppress
from pathlib import Path

import naive
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ptbvec

fuzzed = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 100)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 10**20) | st.floats() | st.sampled_from(["", "x", "ppmi", "auto"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("a"), inner),
    max_leaves=3,
)


def made_of(*fragments):
    return st.lists(st.sampled_from(fragments), max_size=25).map("".join)


@pytest.fixture(scope="module")
def stored():
    return sorted((Path(__file__).parent / "stored").glob("*.npz"))


def use(path):
    """Everything that trusts a file once it has been opened."""
    with suppress(ptbvec.PtbvecError):
        result = ptbvec.load(path)
        result.info()
        if result.kind == "cooccur":
            ptbvec.ppmi(result)
            ptbvec.merge([result, result])
        elif result.kind == "ppmi":
            ptbvec.svd(result)
        result.neighbours(result.words[0])
        result.neighbours("walking", guess=result.kind == "vectors")


@fuzzed
@given(st.data())
def test_damaged_bytes(stored, data):
    whole = data.draw(st.sampled_from(stored)).read_bytes()
    content = bytearray(whole)
    for _ in range(data.draw(st.integers(1, 3))):
        place = data.draw(st.integers(0, len(whole) - 1) | st.integers(len(whole) - 700, len(whole) - 1))
        content[place] = data.draw(st.integers(0, 255))
    Path("whole").write_bytes(whole)
    Path("damaged").write_bytes(content[: data.draw(st.just(len(whole)) | st.integers(0, len(whole)))])
    use("damaged")
    with suppress(ptbvec.FileError):  # what does open is unharmed
        assert ptbvec.load("damaged").neighbours("walk") == ptbvec.load("whole").neighbours("walk")


@fuzzed
@given(st.data())
def test_sound_archives_with_unsound_members(stored, data):
    members = dict(np.load(data.draw(st.sampled_from(stored))))
    name = data.draw(st.just("meta") | st.sampled_from(sorted(members)))
    if name == "meta":
        meta = json.loads(members["meta"].item())
        part = data.draw(st.sampled_from([meta, meta["settings"] or meta]))
        key = data.draw(st.sampled_from(sorted(part)))
        part[key] = data.draw(json_values)
        if data.draw(st.booleans()):
            del part[key]
        members["meta"] = json.dumps(meta)
    else:
        array = members[name].copy()
        if array.dtype.kind in "iuf":
            with np.errstate(all="ignore"):
                odd = np.array(data.draw(st.sampled_from([-1, 0, 1, 10, 200, 2e9, 1e30, np.nan]))).astype(array.dtype)
            array.flat[data.draw(st.integers(0, array.size - 1))] = odd
        members[name] = data.draw(st.sampled_from([array, array.ravel()[:-1], array[None], array.ravel()[:0]]))
    np.savez("changed.npz", **members)
    use("changed.npz")


def read(content, name, **options):
    Path(name).write_text(content, encoding="utf-8")
    with suppress(ptbvec.PtbvecError):
        assert all(token and "\n" not in token for span in ptbvec.tokenize(name, **options) for token in span)


@fuzzed
@given(made_of("(", "(S ", ")", ")", " ", "\n", "a/DT", "./.", "é", "-NONE-", "*T*-1", "[", "/", "===", "*x*", "0"))
def test_treebank(text):
    read(text, "a.mrg")
    read(text, "a.pos")


@fuzzed
@given(made_of("text", "id", ",", ";", "\t", '"', "\n", "\n", "\r", " ", "é", "sep=", "1"), st.booleans())
def test_delimited(text, named):
    for name in ("a.csv", "a.tsv"):
        read(text, name, column="text" if named else None)


@fuzzed
@given(st.lists(json_values | st.dictionaries(st.sampled_from(["text", "id"]), json_values), max_size=4), st.booleans())
def test_json_lines(records, grouped):
    read("\n".join(map(json.dumps, records)), "a.jsonl", group_by="id" if grouped else None)


@fuzzed
@given(made_of("n", "text", "=", "<", ">", "!", " ", "1", "e999", ".", "-", "'", "2020-01", "٣", "\udcff", "true"))
def test_where(test):
    read("text,n\na,1\nb,NA\nc,1e999\n", "a.csv", where=test)


@fuzzed
@given(st.text(max_size=60), st.sampled_from(["words", "whitespace", "none"]))
def test_any_text(text, tokenizer):
    read(naive.TOY + text, "a.txt", tokenizer=tokenizer, strip="gutenberg")

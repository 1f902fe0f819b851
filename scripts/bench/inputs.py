"""Makes the benchmarks' inputs from one corpus, which has a paragraph a line."""

import csv
import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet


def pre_split(raw: str) -> None:
    """Lower-case letters only, so that every tool sees the same tokens."""
    Path("split.txt").write_bytes(re.sub(rb"[^a-z\n]+", b" ", Path(raw).read_bytes().lower()))


def other_forms(raw: str) -> None:
    text = Path(raw).read_text()
    lines = text.splitlines()
    Path("one-line.txt").write_bytes(Path("split.txt").read_bytes().replace(b"\n", b" "))
    with open("table.csv", "w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(lines)])
    records = (json.dumps({"id": n, "text": line}, ensure_ascii=False) + "\n" for n, line in enumerate(lines))
    Path("table.jsonl").write_text("".join(records))
    parquet.write_table(pa.table({"id": range(len(lines)), "text": lines}), "table.parquet")
    Path("small-files").mkdir(exist_ok=True)
    for number, (start, stop) in enumerate(pairwise(np.linspace(0, len(lines), 20_001, dtype=int))):
        Path(f"small-files/{number:05}.txt").write_text("\n".join(lines[start:stop]))


def tenfold() -> None:
    """Ten variations on the corpus. Each brings new words, and new pairs of the old ones."""
    lines = pc.ascii_split_whitespace(pa.array(Path("split.txt").read_text().splitlines(), pa.large_string()))
    encoded = pc.dictionary_encode(lines.values)
    ids, words = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    by_rank = np.argsort(-np.bincount(ids), kind="stable")
    random = np.random.default_rng(0)
    with open("tenfold.txt", "wb") as file:
        for variation in range(10):
            spelled = np.array(words, object)
            if variation:
                moved = by_rank[500:][random.random(len(words) - 500) < 0.3]
                spelled[moved] = spelled[np.roll(moved, variation)]  # to a word about as frequent
                renamed = by_rank[5000:][random.random(len(words) - 5000) < 0.2]
                spelled[renamed] += "q" + "abcdefghij"[variation]
            tokens = pa.ListArray.from_arrays(lines.offsets, pa.array(spelled, pa.string()).take(ids))
            file.write("\n".join([*pc.binary_join(tokens, " ").to_pylist(), ""]).encode())


def random_vectors(size: int) -> None:
    import ptbvec

    words = [f"word{number}" for number in range(size)]
    matrix = np.random.default_rng(0).standard_normal((size, 100), np.float32) / 10
    ptbvec.from_arrays(words, matrix).save(f"random{size}.npz")

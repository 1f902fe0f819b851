import os
from pathlib import Path

import naive
import numpy as np
import pyarrow.parquet as pq
import pytest
import scipy.io

import ptbvec
from ptbvec.interchange import exporting
from ptbvec.results import matrix as matrix_module

WORDS = ["the", "new york", '"', "=1+1", "007", "NA", "猫", "no\u00a0break", "line\u2028end", "#", "1e5"]
JOINED = [word.replace(" ", "_") for word in WORDS]


@pytest.fixture
def vectors(monkeypatch):
    monkeypatch.setattr(exporting, "_BLOCK_NUMBERS", 20)
    result = ptbvec.from_arrays(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 6)))
    result.save("vectors.npz")
    return result


def cells_of(path):
    return [line.split("\t") for line in Path(path).read_text(encoding="utf-8").split("\n")[:-1]]


@pytest.mark.parametrize("to", ["word2vec", "word2vec-binary", "glove"])
def test_gensim_reads_the_same_words_numbers_and_neighbours(gensim, cli, vectors, to):
    assert "11 words, dim 6" in cli("export", "vectors.npz", "--to", to, "-o", "out").err
    kind = {"binary": to == "word2vec-binary", "no_header": to == "glove"}
    assert gensim("words_and_bytes", "out", kind) == (JOINED, vectors.matrix.tobytes())
    answers = [
        (vectors.neighbours("the"), gensim("five_nearest", "out", kind, ["the"], [])),
        (vectors.analogy("007", "NA", "猫"), gensim("five_nearest", "out", kind, ["NA", "猫"], ["007"])),
    ]
    for ours, expected in answers:
        assert [word.replace(" ", "_") for word, _ in ours] == [word for word, _ in expected]
        assert [cosine for _, cosine in ours] == pytest.approx([cosine for _, cosine in expected], abs=1e-5)
    assert (
        cli("export", "-", "--to", to, "-o", "-", stdin=Path("vectors.npz").read_bytes()).raw
        == Path("out").read_bytes()
    )


@pytest.mark.parametrize("to", ["word2vec", "word2vec-binary", "glove", "tsv"])
def test_a_round_trip_keeps_every_bit(to):
    matrix = (
        np.random.default_rng(0).integers(2**32, size=(2000, len(WORDS)), dtype=np.uint32).view(np.float32).T.copy()
    )
    matrix[matrix.view(np.uint32) & 0x7FFFFFFF > np.float32(1e17).view(np.uint32)] = -0.0
    ptbvec.export(ptbvec.from_arrays(WORDS, matrix), "out", to=to)
    back = ptbvec.import_vectors("out")
    assert (back.words, back.matrix.tobytes()) == (WORDS if to == "tsv" else JOINED, matrix.tobytes())


@pytest.mark.parametrize("to", ["word2vec", "word2vec-binary", "glove"])
def test_nothing_in_a_word_can_end_it(to):
    ptbvec.export(ptbvec.from_arrays([" a", "b ", " ", "c\0d", "e\vf", "3 4"], np.eye(6)), "out", to=to)
    back = ptbvec.import_vectors("out")
    assert (back.words, back.matrix.tolist()) == (["_a", "b_", "_", "c_d", "e_f", "3_4"], np.eye(6).tolist())


def test_numbers_take_the_fewest_digits():
    ptbvec.export(ptbvec.from_arrays(["a"], [[0.1, -2, 1 / 3]]), "out", to="word2vec")
    assert Path("out").read_text() == "1 3\na 0.1 -2 0.33333334\n"


def test_tsv_parquet_and_projector_keep_words_as_they_are(vectors):
    for to in ("tsv", "parquet", "projector"):
        ptbvec.export(vectors, to, to=to)
    assert [cells[0] for cells in cells_of("tsv")] == WORDS
    assert pq.read_table("parquet").to_pydict() == {"word": WORDS, "vector": vectors.matrix.tolist()}
    assert cells_of("projector/metadata.tsv") == [["word", "row"], *([w, str(n)] for n, w in enumerate(WORDS))]
    assert np.array_equal(np.loadtxt("projector/vectors.tsv", np.float32, delimiter="\t"), vectors.matrix)
    assert 'tensor_path: "vectors.tsv"' in Path("projector/projector_config.pbtxt").read_text()


def test_frequencies_go_where_there_is_a_place_for_them():
    built = ptbvec.build([naive.TOY.split()], recipe="book")
    ptbvec.export(built, "table", to="parquet")
    ptbvec.export(built, "folder", to="projector")
    assert pq.read_table("table")["frequency"].to_pylist() == built.counts.tolist()
    assert cells_of("folder/metadata.tsv")[:3] == [["word", "frequency"], [built.words[0], "1"], ["say", "2"]]


@pytest.mark.parametrize("kind", ["cooccur", "ppmi"])
def test_matrices(monkeypatch, kind):
    monkeypatch.setattr(matrix_module, "BLOCK_CELLS", 20)
    result = ptbvec.cooccur([*naive.zipf_spans(0), ["alone"]], weighting="harmonic", window=3)
    result = ptbvec.ppmi(result) if kind == "ppmi" else result
    result.save("in.npz")
    ptbvec.export("in.npz", "out.tsv", to="tsv")
    ptbvec.export("in.npz", "out.mtx", to="mtx")
    number = result.matrix.dtype.type
    assert {(x, y): number(value) for x, y, value in cells_of("out.tsv")} == naive.cells(result)
    assert np.array_equal(scipy.io.mmread("out.mtx", spmatrix=False).toarray().astype(number), result.matrix.toarray())
    assert [line[2:] for (line,) in cells_of("out.mtx") if line.startswith("% ")] == result.words


def test_a_clash_is_refused_and_the_earlier_file_stays(cli):
    ptbvec.from_arrays(["a b", "a_b"], np.eye(2)).save("in.npz")
    Path("out").write_text("earlier")
    cli("export", "in.npz", "--to", "glove", "-o", "out").is_refusal("'a b' and 'a_b'", "--to tsv")
    assert (Path("out").read_text(), sorted(os.listdir())) == ("earlier", ["in.npz", "out"])


def test_refusals(cli, vectors):
    cli("export", "vectors.npz", "--to", "tsv", "-o", "vectors.npz").is_refusal("also an input")
    cli("export", "vectors.npz", "--to", "mtx", "-o", "out").is_refusal("word2vec", status=2)
    cli("export", "vectors.npz", "--to", "tsv", "-o", "out.gz").is_refusal("doesn't compress", status=2)
    cli("export", "vectors.npz", "-o", "out").is_refusal("--to", "word2vec-binary, glove", status=2)
    for output in ("-", "vectors.npz"):
        cli("export", "vectors.npz", "--to", "projector", "-o", output).is_refusal("folder", status=2)
    os.rename("vectors.npz", "vectors.tsv")
    cli("export", "vectors.tsv", "--to", "projector", "-o", ".").is_refusal("also an input")
    assert os.listdir() == ["vectors.tsv"]

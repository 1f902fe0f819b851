"""Writes vectors and matrices in other tools' formats, a block of rows at a time."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any

import numpy as np
import pyarrow as pa
lazy import pyarrow.parquet as pq

from ptbvec.corpus.compression import SUFFIXES
from ptbvec.errors import FileError, OptionError
from ptbvec.execution.executor import Executor
from ptbvec.files import STANDARD_STREAM, check_output, open_output
from ptbvec.interchange.formats import MATRIX_FORMATS, THREADS, TO, VECTOR_FORMATS
from ptbvec.interchange.lines import binary_records, column_lines, vector_lines
from ptbvec.options import PathName, Progress, checked, checked_value
from ptbvec.results.loading import load
from ptbvec.results.matrix import Matrix
from ptbvec.results.space import Space
from ptbvec.results.vectors import Vectors
from ptbvec.rows import Rows
from ptbvec.spelling import PHRASE_JOINER

_TASK = "exporting"
_BLOCK_NUMBERS = 1 << 17
_ROW_GROUP_NUMBERS = 1 << 22
_WORD_ENDS = b" \t\v\f\r\0"  # for the readers of word2vec and GloVe files
_JOINED = bytes.maketrans(_WORD_ENDS, PHRASE_JOINER.encode() * len(_WORD_ENDS))
_PROJECTOR_FILES = ("vectors.tsv", "metadata.tsv", "projector_config.pbtxt")
_PROJECTOR_CONFIG = 'embeddings {{\n  tensor_name: "ptbvec"\n  tensor_path: "{}"\n  metadata_path: "{}"\n}}\n'


def export(
    source: Vectors | Matrix | PathName,
    output: PathName,
    *,
    to: str,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Vectors | Matrix:
    """Writes a result, or a file of one, in the format `to`, and gives the result. `projector` fills a folder."""
    checked_value(TO, to)
    executor = Executor(checked({"threads": threads}, THREADS) | {"progress": progress})
    _check_target(output, to, [] if isinstance(source, Space) else [source])
    result = source if isinstance(source, Space) else load(source)
    formats = VECTOR_FORMATS if isinstance(result, Vectors) else MATRIX_FORMATS
    if to not in formats:
        raise OptionError(f"a {result.kind} file can't become {to}; --to takes {', '.join(formats)} for it")
    if isinstance(result, Vectors) and to == "projector":
        _write_projector(result, output, executor)
        return result
    with open_output(output) as stream:
        if isinstance(result, Matrix):
            stream.writelines(_matrix_text(result, to, executor))
        elif to == "parquet":
            _write_parquet(result, stream)
        else:
            stream.writelines(_vector_records(result, to, executor))
    return result


def _check_target(output: PathName, to: str, inputs: list[PathName]) -> None:
    name = os.fspath(output)
    if name.lower().endswith((*SUFFIXES, ".zip")):
        raise OptionError(f"export doesn't compress; give -o - and pipe it to a compressor that writes {name}")
    if to != "projector":
        check_output(output, inputs)
    elif name == STANDARD_STREAM or os.path.isfile(name):
        raise OptionError("--to projector writes three files, so give -o a folder's name")
    elif os.path.isdir(name):
        for filename in _PROJECTOR_FILES:
            check_output(os.path.join(name, filename), inputs)


def _vector_records(vectors: Vectors, to: str, executor: Executor) -> Iterator[Any]:
    words = pa.array(vectors.words if to == "tsv" else _without_spaces(vectors), pa.string())
    if to.startswith("word2vec"):
        yield f"{len(vectors)} {vectors.dim}\n".encode()
    blocks = [(words[part], vectors.matrix[part]) for part in _parts(vectors, _BLOCK_NUMBERS)]
    if to == "word2vec-binary":
        yield from executor.map(binary_records, blocks, _TASK)
    else:
        yield from executor.map(vector_lines, [(*block, "\t" if to == "tsv" else " ") for block in blocks], _TASK)


def _parts(vectors: Vectors, numbers: int) -> list[slice]:
    step = max(1, numbers // vectors.dim)
    return [slice(start, start + step) for start in range(0, len(vectors), step)]


def _without_spaces(vectors: Vectors) -> list[str]:
    text = vectors.vocabulary.text.translate(_JOINED)
    if text == vectors.vocabulary.text:
        return vectors.words
    words = text.decode().split("\n")
    joined, times = Counter(words).most_common(1)[0]
    if times > 1:
        first, second, *_ = (word for word, new in zip(vectors.words, words, strict=True) if new == joined)
        raise FileError(
            f"{first[:100]!r} and {second[:100]!r} would both be written as {joined[:100]!r}; "
            "export --to tsv or parquet, which keep spaces"
        )
    return words


def _write_parquet(vectors: Vectors, stream: IO[bytes]) -> None:
    labels = {"word": pa.array(vectors.words, pa.string())}
    if vectors.counts is not None:
        labels["frequency"] = pa.array(vectors.counts)
    numbers = pa.FixedSizeListArray.from_arrays(pa.array(vectors.matrix.ravel()), vectors.dim)
    rows_a_group = max(1, _ROW_GROUP_NUMBERS // vectors.dim)
    pq.write_table(pa.table(labels | {"vector": numbers}), stream, rows_a_group, use_dictionary=False)


def _write_projector(vectors: Vectors, folder: PathName, executor: Executor) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise FileError(f"can't make the folder {os.fspath(folder)}: {error.strerror}") from error
    # With two columns the projector expects a header, and takes no word for a blank line.
    title, values = ("row", np.arange(len(vectors))) if vectors.counts is None else ("frequency", vectors.counts)
    with ExitStack() as files:  # none is renamed into place until all are written
        numbers, labels, config = (
            files.enter_context(open_output(os.path.join(folder, name))) for name in _PROJECTOR_FILES
        )
        jobs = [(None, vectors.matrix[part], "\t") for part in _parts(vectors, _BLOCK_NUMBERS)]
        numbers.writelines(executor.map(vector_lines, jobs, _TASK))
        labels.writelines([f"word\t{title}\n".encode(), column_lines([pa.array(vectors.words), values], "\t")])
        config.write(_PROJECTOR_CONFIG.format(*_PROJECTOR_FILES).encode())


def _matrix_text(matrix: Matrix, to: str, executor: Executor) -> Iterator[Any]:
    size = len(matrix)
    if to == "mtx":
        yield b"%%MatrixMarket matrix coordinate real general\n"
        yield b"% " + matrix.vocabulary.text.replace(b"\n", b"\n% ") + f"\n{size} {size} {matrix.cells}\n".encode()
    labels = pa.array(np.arange(1, size + 1) if to == "mtx" else matrix.words).cast(pa.string())
    jobs = [(block.start, block.rows, labels, " " if to == "mtx" else "\t") for block in matrix.blocks]
    yield from executor.map(_cell_lines, jobs, _TASK)


def _cell_lines(start: int, rows: Rows, labels: pa.Array, separator: str) -> Any:
    if not len(rows.values):
        return b""
    owners = np.repeat(np.arange(start, start + len(rows.lengths)), rows.lengths)
    return column_lines([labels.take(owners), labels.take(rows.columns), rows.values], separator)

"""Arrays to lines of text, by Arrow. A number takes the fewest digits that read back as the same bits."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def vector_lines(words: pa.Array | None, rows: np.ndarray, separator: str) -> pa.Buffer:
    numbers = pa.array(rows.ravel()).cast(pa.string())
    starts = np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32)
    joined = pc.binary_join(pa.ListArray.from_arrays(starts, numbers), separator)
    return column_lines([joined] if words is None else [words, joined], separator)


def column_lines(columns: list[pa.Array | np.ndarray], separator: str) -> pa.Buffer:
    *first, last = (pa.array(column).cast(pa.string()) for column in columns)
    return _content(pc.binary_join_element_wise(*first, pc.binary_join_element_wise(last, "", "\n"), separator))


def binary_records(words: pa.Array, rows: np.ndarray) -> pa.Buffer:
    """As the original word2vec writes them: the word, a space, little-endian floats and a line feed."""
    floats = pa.py_buffer(np.ascontiguousarray(rows, "<f4"))
    vectors = pa.Array.from_buffers(pa.binary(4 * rows.shape[1]), len(rows), [None, floats]).cast(pa.binary())
    return _content(pc.binary_join_element_wise(words.cast(pa.binary()), b" ", vectors, b"\n", b""))


def _content(texts: pa.Array) -> pa.Buffer:
    """The items of a newly made array lie end to end in its last buffer."""
    _, ends, content = texts.buffers()
    return content[: int(np.frombuffer(ends, np.int32)[len(texts)])]

"""Makes ptbvec vectors of a word2vec, GloVe or fastText file."""

from typing import Any

import numpy as np

from ptbvec.corpus.decoding import codec_name
from ptbvec.corpus.sources import open_sources
from ptbvec.errors import CorpusError, FileError
from ptbvec.execution.executor import Executor
from ptbvec.files import check_npz_output
from ptbvec.interchange.arrays import first_not_finite, foreign_vectors
from ptbvec.interchange.formats import DECODING, FROM, THREADS
from ptbvec.interchange.layouts import Contents, read_contents
from ptbvec.interchange.records import NUMBER
from ptbvec.options import PathName, Progress, checked
from ptbvec.results.vectors import Vectors
from ptbvec.vocabulary import Vocabulary

_ROWS_MOVED_AT_ONCE = 4096
_SAMPLE = 1000


def import_vectors(
    path: PathName,
    output: PathName | None = None,
    *,
    from_: str | None = None,
    encoding: str | None = None,
    encoding_errors: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Vectors:
    """Reads a file, compressed or not, and saves the vectors if there is an `output`.

    Of a word that comes twice, the first vector is kept; `meta["duplicates_dropped"]` counts the others.
    """
    given: dict[str, Any] = {"from": from_, "encoding": encoding, "encoding_errors": encoding_errors}
    options = checked(given | {"threads": threads}, [FROM], DECODING, THREADS)
    executor = Executor(options | {"progress": progress})
    decoding = codec_name(encoding or "utf-8"), encoding_errors or "strict"
    if output is not None:
        check_npz_output(output, [path])
    try:
        sources = open_sources(str(path), None, None)
        name, blocks, _ = next(sources)
        vectors = _gathered(read_contents(blocks, name, from_, *decoding, executor), name, executor)
        if other := next(sources, None):
            raise FileError(f"there is {other.name} as well as {name}; unzip the one that you want")
    except CorpusError as error:  # the readers of corpora do the unpacking and decoding
        raise FileError(str(error)) from None
    if output is not None:
        vectors.save(output)
    return vectors


def _gathered(contents: Contents, name: str, executor: Executor) -> Vectors:
    """Memory grows with what is read, never with what the first line promises."""
    words: list[str] = []
    numbers = bytearray()
    for records in contents.records:
        words += records.words
        numbers += records.numbers
        executor.report("importing", len(words), contents.promised)
    if contents.promised not in (None, len(words)):
        raise FileError(
            f"{name} holds {len(words):,} words, but its first line says {contents.promised:,}; "
            "get a whole copy, or mend that line"
        )
    if not words:
        raise FileError(f"{name} holds no vectors")
    if contents.promised is None and 2 * sum(map(_is_fraction, words[:_SAMPLE])) > len(words[:_SAMPLE]):
        raise FileError(f"{name} has numbers where its words should be; start each line with its word")
    matrix = np.frombuffer(numbers, np.float32).reshape(len(words), contents.dim)
    # A word is empty only if --encoding-errors ignore left nothing of it.
    distinct = [word for word in dict.fromkeys(words) if word]
    if not distinct:
        raise FileError(f"no word of {name} can be decoded; give its --encoding")
    if len(distinct) < len(words):
        first_rows = dict(zip(reversed(words), reversed(range(len(words))), strict=True))
        matrix = _moved_up(matrix, [first_rows[word] for word in distinct])
    facts = {"imported_from": contents.format, "duplicates_dropped": len(words) - len(distinct)}
    vectors = foreign_vectors(Vocabulary.of(distinct), matrix, **facts)
    if word := first_not_finite(vectors):
        raise FileError(f"{name}: the vector of {word!r} holds NaN, infinity or a vast number; remove that word")
    return vectors


def _is_fraction(word: str) -> bool:
    return "." in word and NUMBER.fullmatch(word.encode()) is not None


def _moved_up(matrix: np.ndarray, rows: list[int]) -> np.ndarray:
    """`matrix[rows]` for ascending rows, without a second matrix."""
    for start in range(0, len(rows), _ROWS_MOVED_AT_ONCE):
        part = rows[start : start + _ROWS_MOVED_AT_ONCE]
        matrix[start : start + len(part)] = matrix[part]
    return matrix[: len(rows)]

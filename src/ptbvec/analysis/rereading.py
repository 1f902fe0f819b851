"""Goes back to the corpus and the settings that a file recorded."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ptbvec import options as known
from ptbvec.corpus.reading import Corpus
from ptbvec.counting.stage import Tokenized, tokenize_again
from ptbvec.execution.executor import Executor
from ptbvec.options import Option, Settings
from ptbvec.results.vectors import Vectors


def executors(resources: Mapping[str, Any]) -> tuple[Executor, Executor]:
    """One that reports progress, and a silent one for the many rebuilds inside a single step of it."""
    given = known.checked(resources, known.LOCAL_RESOURCES, known.PROGRESS)
    return Executor(given), Executor(given | {"progress": None})


def read_again(corpus: Corpus, vectors: Vectors, executor: Executor, keep_text: bool = False) -> Tokenized:
    """The corpus of these vectors, with their rows."""
    header, spool, rows = tokenize_again(corpus, vectors.header, executor, keep_text)
    if header.vocabulary.text != vectors.vocabulary.text:  # `--order first` follows the order of the files
        stored_rows = [vectors.vocabulary.rows.get(word, -1) for word in header.vocabulary.words]
        rows = np.array([*stored_rows, -1], np.int32)[rows]
    return Tokenized(header._replace(vocabulary=vectors.vocabulary), spool, rows)


def recorded(vectors: Vectors, stage: Sequence[Option]) -> Settings:
    """The options that make a stage do again what it did for these vectors."""
    settings = {option.name: vectors.settings.get(option.name) for option in stage}
    return {name: value for name, value in settings.items() if value is not None} | {"recipe": vectors.meta["recipe"]}

"""The stages as public functions. Each takes the command line's options as keywords.

With `output`, a stage also writes its result there. Counts and PPMI then stream to the file as they are
made, without being held.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack

from ptbvec import options as known
from ptbvec.errors import OptionError
from ptbvec.execution.executor import Executor
from ptbvec.execution.start import start_executor
from ptbvec.files import check_npz_output, input_name
from ptbvec.options import Option, PathName, Settings
from ptbvec.recipes import BUILD_RECIPE, COOCCUR_RECIPE
from ptbvec.results.header import WORD_LISTS
from ptbvec.results.loading import as_matrix
from ptbvec.results.matrix import Matrix
from ptbvec.results.vectors import Vectors
lazy from ptbvec.corpus.decoding import whole_lines
lazy from ptbvec.corpus.reading import Corpus, Files, files_or_lists
lazy from ptbvec.corpus.spans import span_text
lazy from ptbvec.counting.merging import merge_counts
lazy from ptbvec.counting.stage import Tokenized, count, tokenize_corpus
lazy from ptbvec.factoring.stage import factor, require_memory_ahead
lazy from ptbvec.weighting import weigh


def cooccur(corpus: Corpus, *, output: PathName | None = None, **options: Unpack[known.CooccurOptions]) -> Matrix:
    """How often each word stands near each other. `corpus` is a path, paths, or lists of tokens."""
    given, executor = _begin(options, known.RECIPE, known.COOCCUR)
    counts = count(_tokenized(corpus, COOCCUR_RECIPE, output, given, executor), executor)
    return _finished(counts, output, executor, "counting")


def ppmi(counts: Matrix | PathName, *, output: PathName | None = None, **options: Unpack[known.PpmiOptions]) -> Matrix:
    """Positive pointwise mutual information."""
    given, executor = _begin(options, known.RECIPE, known.PPMI)
    _protect(output, [counts])
    weights = weigh(as_matrix(counts, "cooccur", temp_dir=executor.temp_dir), given, executor)
    return _finished(weights, output, executor, "weighting")


def svd(ppmi: Matrix | PathName, *, output: PathName | None = None, **options: Unpack[known.SvdOptions]) -> Vectors:
    """Word vectors: the PPMI's first `dim` left singular vectors."""
    given, executor = _begin(options, known.RECIPE, known.SVD)
    _protect(output, [ppmi])
    return _saved(factor(as_matrix(ppmi, "ppmi", temp_dir=executor.temp_dir), given, executor), output)


def build(corpus: Corpus, *, output: PathName | None = None, **options: Unpack[known.BuildOptions]) -> Vectors:
    """The three stages in one."""
    given, executor = _begin(options, known.RECIPE, known.COOCCUR, known.PPMI, known.SVD)
    tokenized = _tokenized(corpus, BUILD_RECIPE, output, given, executor)
    require_memory_ahead(tokenized.header, given, executor)
    # One name, so that each step's memory is free for the next.
    matrix = count(tokenized, executor)
    del tokenized
    matrix = matrix.kept(executor, "counting")
    matrix = weigh(matrix, given, executor).kept(executor, "weighting")
    return _saved(factor(matrix, given, executor), output)


def merge(
    counts: Iterable[Matrix | PathName], *, output: PathName | None = None, **options: Unpack[known.FrequencyOptions]
) -> Matrix:
    """The sum, word by word, of counts that were made with the same settings."""
    given, executor = _begin(options, known.FREQUENCY_LIMITS)
    sources = [counts] if isinstance(counts, str | os.PathLike | Matrix) else list(counts)
    if not sources:
        raise OptionError("there are no counts to merge")
    _protect(output, sources)
    shards = [as_matrix(source, "cooccur", temp_dir=executor.temp_dir) for source in sources]
    names = [f"item {n}" if isinstance(each, Matrix) else input_name(each) for n, each in enumerate(sources, 1)]
    limits = {option.name: given[option.name] for option in known.FREQUENCY_LIMITS if option.name in given}
    return _finished(merge_counts(shards, names, limits, executor), output, executor, "adding")


def tokenize(corpus: Corpus, **options: Unpack[known.TokenizeOptions]) -> Iterator[list[str]]:
    """The tokens just as they will be counted: a list for each run of text that windows may span."""
    pieces = whole_lines(tokenized_text(corpus, "\t", **options), 1)
    return (line.split("\t") for piece in pieces for line in piece.decode().split("\n")[:-1])


def tokenized_text(
    corpus: Corpus, separator: str | None = None, **options: Unpack[known.TokenizeOptions]
) -> Iterator[bytes]:
    """As `tokenize`, but as pieces of one UTF-8 text. Spaces part the tokens, or tabs if any holds a space."""
    given, executor = _begin(options, known.RECIPE, known.READING, known.PRUNING)
    header, spool, rows = _tokenized(corpus, COOCCUR_RECIPE, None, given, executor)
    separator = separator or ("\t" if b" " in header.vocabulary.text else " ")
    return span_text(spool.replay(rows), header.vocabulary.words, separator)


def _begin(options: Mapping[str, Any], *groups: Sequence[Option]) -> tuple[Settings, Executor]:
    given = known.checked(options, *groups, known.RESOURCES, known.PROGRESS)
    return given, start_executor(given)


def _tokenized(corpus: Corpus, recipe: str, output: PathName | None, given: Settings, executor: Executor) -> Tokenized:
    parts = files_or_lists(corpus, given.get("include"))
    _protect(output, [*(parts if isinstance(parts, Files) else ()), *map(given.get, WORD_LISTS)])
    return tokenize_corpus(parts, given.get("recipe", recipe), given, executor)


def _protect(output: PathName | None, inputs: Iterable[Any]) -> None:
    if output is not None:
        check_npz_output(output, [path for path in inputs if isinstance(path, str | os.PathLike)])


def _finished(matrix: Matrix, output: PathName | None, executor: Executor, task: str) -> Matrix:
    if output is None:
        return matrix.kept(executor, task)
    matrix.write(output, executor, task)
    return matrix


def _saved(vectors: Vectors, output: PathName | None) -> Vectors:
    if output is not None:
        vectors.save(output)
    return vectors

"""The spool: a whole corpus as chunks of ids that can be replayed, with its words and their frequencies."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ptbvec.corpus.batches import Batch, Style
from ptbvec.corpus.chunks import Chunk, Tally, tokenize_batch
from ptbvec.corpus.portions import portion_batches, portions
from ptbvec.corpus.reading import Corpus, Files, files_or_lists, read_batches
from ptbvec.corpus.text import ByteRange
from ptbvec.errors import CorpusError
from ptbvec.execution.executor import Executor
from ptbvec.execution.lazy import Lazy
from ptbvec.options import Settings

_FEWEST_TO_INTERN = 1 << 20
_HASH_BYTES_A_WORD = 48


class Entry(NamedTuple):
    chunk: Lazy[Chunk]
    word_ids: Lazy[np.ndarray]  # for each of the chunk's own words, its place in the spool's


class Spool(NamedTuple):
    entries: list[Entry]
    words: Any  # Arrow strings, in order of first appearance
    counts: np.ndarray
    settings: Settings  # how the corpus was read, with what each file settled for itself filled in
    unwrapped: int = 0

    def replay(self, relabel: np.ndarray | None = None) -> Iterator[Chunk]:
        """The chunks in order, with the spool's ids, or what `relabel` holds at each of those."""
        for entry in self.entries:
            chunk, word_ids = entry.chunk.get(), entry.word_ids.get()
            yield chunk._replace(ids=(word_ids if relabel is None else relabel[word_ids]).take(chunk.ids))


def read_spool(corpus: Corpus, settings: Settings, executor: Executor, keep_text: bool = False) -> Spool:
    parts = files_or_lists(corpus, settings["include"])
    work: Iterable[Batch | ByteRange | Files]
    if executor.is_cluster and isinstance(parts, Files):
        work = portions(parts, settings)
    else:
        work = read_batches(parts, settings, executor.temp_dir)
    jobs = ((portion, settings, keep_text) for portion in work)
    styles: set[Style] = set()
    totals = Counter[str]()

    def tallied() -> Iterator[tuple[Lazy[Chunk], Any, np.ndarray]]:
        for chunk, tally in executor.keep_each(_tokenize_portion, jobs, "reading"):
            styles.add(tally.style)
            totals.update(unwrapped=tally.unwrapped, unspaced=tally.unspaced_excess)
            yield chunk, tally.words, tally.counts

    entries, words, counts = interned(tallied(), executor)
    pa.default_memory_pool().release_unused()  # the later stages can't reuse Arrow's memory
    if totals["unspaced"] > 0:
        raise CorpusError(
            "the corpus is mostly in a script written without spaces: give --tokenizer ja for Japanese, "
            "or split it into words and give --tokenizer whitespace"
        )
    for name in Style._fields:
        if len(values := {getattr(style, name) for style in styles}) == 1:
            settings = settings | {name: values.pop()}
    return Spool(entries, words, counts, settings, totals["unwrapped"])


def _tokenize_portion(
    portion: Batch | ByteRange | Files, settings: Settings, keep_text: bool
) -> list[tuple[Chunk, Tally]]:
    return [tokenize_batch(batch, settings, keep_text) for batch in portion_batches(portion, settings)]


def interned(
    chunks: Iterable[tuple[Lazy[Chunk], Any, np.ndarray]], executor: Executor
) -> tuple[list[Entry], Any, np.ndarray]:
    """Gives the words of all chunks, each with its own list and counts, one numbering."""
    entries: list[Entry] = []
    words, counts = pa.array([], pa.large_string()), np.zeros(0, np.int64)

    def enough() -> int:
        return max(len(words), _FEWEST_TO_INTERN)

    for group in _in_groups(chunks, enough):
        executor.budget.require(
            2 * words.nbytes + _HASH_BYTES_A_WORD * len(words),
            f"the corpus's {len(words):,} distinct words",
            "check --tokenizer",
        )
        lists = [words, *(own.cast(words.type) for _, own, _ in group)]
        encoded = pc.dictionary_encode(pa.concat_arrays(lists))
        _, *word_ids = np.split(encoded.indices.to_numpy(), np.cumsum([len(own) for own in lists[:-1]]))
        words = encoded.dictionary
        counts = np.append(counts, np.zeros(len(words) - len(counts), np.int64))
        for (chunk, _, own_counts), ids in zip(group, word_ids, strict=True):
            np.add.at(counts, ids, own_counts)
            entries.append(Entry(chunk, executor.keep_here(ids.copy())))
    return entries, words, counts


def _in_groups(chunks: Iterable[Any], enough: Callable[[], int]) -> Iterator[list[Any]]:
    """Numbering passes over all the words so far, so it waits until as many again have come."""
    group, size = [], 0
    for chunk in chunks:
        group.append(chunk)
        size += len(chunk[1])
        if size >= enough():
            yield group
            group, size = [], 0
    if group:
        yield group

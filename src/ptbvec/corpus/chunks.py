"""A chunk is a tokenized batch: ids into a small word list of its own, and where its spans end."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ptbvec.corpus import tokenizers
from ptbvec.corpus.batches import Batch, Style
from ptbvec.corpus.decoding import undecodable
from ptbvec.corpus.layout import HEAD_BYTES, find_wrap, paragraph_ends
from ptbvec.options import Settings
from ptbvec.rows import offsets_of

# Stands in for each token past the length limit. No real token is empty.
TOO_LONG = ""
_LONGEST_MEAN_WRAPPED_LINE = 500


class Chunk(NamedTuple):
    """The three arrays of ends hold offsets into `ids`, in order, and may repeat one."""

    ids: np.ndarray
    stops: np.ndarray  # windows don't cross these
    line_ends: np.ndarray
    document_ends: np.ndarray
    batch: Batch | None = None  # the text itself, where it was asked for


class Tally(NamedTuple):
    """What the whole corpus needs to know of one chunk."""

    words: Any
    counts: np.ndarray
    style: Style
    unwrapped: int
    unspaced_excess: int  # under `words`: the bytes in scripts written without spaces, less the other bytes


def tokenize_batch(batch: Batch, settings: Settings, keep_text: bool) -> tuple[Chunk, Tally]:
    unwrapped = unspaced_excess = 0
    if isinstance(batch.content, bytes):
        letters = np.frombuffer(batch.content, np.uint8)
        cuts = tokenizers.piece_ends(letters, batch.style.tokenizer)
        pieces = _distinct_pieces(batch, cuts)
        tokens = tokenizers.tokens_of(_as_text(pieces.dictionary, batch), batch.style.tokenizer, settings)
        words, ids_of_piece = _encoded(tokens)
        ids, token_offset = _expanded(ids_of_piece, pieces.indices.to_numpy())
        line_cuts = np.flatnonzero(letters == ord("\n")) + 1
        line_ends = token_offset(np.searchsorted(cuts, line_cuts) + 1)
        last_lines = np.searchsorted(line_cuts, batch.ends)
        is_stop, unwrapped = _stopping_lines(batch, line_cuts, line_ends, last_lines)
        chunk = Chunk(ids, line_ends[is_stop], line_ends, line_ends[last_lines])
        if batch.style.tokenizer == "words":
            unspaced_excess = 2 * _unspaced_bytes(pieces, batch) - len(batch.content)
    else:
        words, documents = _encoded(batch.content, tokenizers.on_one_line)
        ends = documents.offsets.to_numpy()[1:].astype(np.int64)
        chunk = Chunk(documents.values.to_numpy(), ends, ends, ends)
    counts = np.bincount(chunk.ids, minlength=len(words))
    tally = Tally(words, counts, batch.style, unwrapped, unspaced_excess)
    return chunk._replace(batch=batch if keep_text else None), tally


def _distinct_pieces(batch: Batch, cuts: np.ndarray) -> Any:
    offsets = np.zeros(len(cuts) + 1, np.int32)
    offsets[1:] = cuts
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(batch.content)]
    return pc.dictionary_encode(pa.Array.from_buffers(pa.binary(), len(cuts), buffers))


def _as_text(pieces: Any, batch: Batch) -> Any:
    try:
        return pieces.cast(pa.string())
    except pa.ArrowInvalid:
        try:
            batch.content.decode()
        except UnicodeDecodeError as error:
            raise undecodable("{}, {} {}".format(*batch.place(error.start))) from None
        raise


def _unspaced_bytes(pieces: Any, batch: Batch) -> int:
    if batch.content.isascii():
        return 0
    distinct = pieces.dictionary.view(pa.string())
    unspaced = pieces.indices.filter(pa.array(tokenizers.in_unspaced_script(distinct)).take(pieces.indices))
    return int(pc.binary_length(distinct).to_numpy()[unspaced.to_numpy()].sum())


def _encoded(lists: Any, tidy: Callable[[Any], Any] | None = None) -> tuple[Any, Any]:
    """The distinct tokens in order of appearance, and the same lists as ids, less empty tokens."""
    tokens = lists.flatten()
    is_token = pc.greater(pc.binary_length(tokens), 0).fill_null(False)
    encoded = pc.dictionary_encode(tokens.filter(is_token))
    words = tidy(encoded.dictionary) if tidy else encoded.dictionary
    words = pc.if_else(pc.greater(pc.binary_length(words), tokenizers.LONGEST_TOKEN), TOO_LONG, words)
    before = offsets_of(is_token.to_numpy(zero_copy_only=False))
    offsets = before[offsets_of(pc.list_value_length(lists).fill_null(0).to_numpy())]
    return words, pa.ListArray.from_arrays(offsets.astype(np.int32), encoded.indices)


def _expanded(ids_of_piece: Any, pieces: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """The ids of all pieces in turn, and a map from offsets among pieces to offsets among ids."""
    offsets, values = ids_of_piece.offsets.to_numpy(), ids_of_piece.values.to_numpy()
    lengths = np.diff(offsets)
    if lengths.max(initial=0) > 1:
        lists = ids_of_piece.take(pieces)
        return lists.values.to_numpy(), lambda places: lists.offsets.to_numpy()[places].astype(np.int64)
    ids = np.where(lengths, np.pad(values, (0, 1))[offsets[:-1]], -1).astype(np.int32).take(pieces)
    empty = np.flatnonzero(ids < 0)
    return np.delete(ids, empty), lambda places: places - np.searchsorted(empty, places)


def _stopping_lines(
    batch: Batch, line_cuts: np.ndarray, line_ends: np.ndarray, last_lines: np.ndarray
) -> tuple[np.ndarray, int]:
    """Which lines end a span, and how many documents that end here were hard-wrapped."""
    boundary = batch.style.boundary
    is_blank = np.diff(line_ends, prepend=-1 if batch.starts_mid_line else 0) == 0
    is_stop = is_blank if boundary == "paragraph" else np.full(len(line_ends), boundary != "document")
    unwrapped = 0
    for start, stop in _possibly_wrapped(batch, last_lines) if boundary is None else ():
        wrap = batch.wrap if batch.is_part else find_wrap(batch.content[start : min(stop, start + HEAD_BYTES)])
        if wrap:
            lines = slice(*np.searchsorted(line_cuts, [start, stop], side="right"))
            is_stop[lines] = is_blank[lines]
            if not wrap.has_blank_lines:
                ends = start + paragraph_ends(batch.content[start:stop], batch.following, wrap.width)
                is_stop[np.searchsorted(line_cuts, ends)] = True
            unwrapped += bool(len(batch.ends))
    is_stop[last_lines] = True
    return is_stop, unwrapped


def _possibly_wrapped(batch: Batch, last_lines: np.ndarray) -> list[tuple[int, int]]:
    if batch.is_part:
        return [(0, len(batch.content))]
    lines, starts = np.diff(last_lines, prepend=-1), np.append(0, batch.ends[:-1])
    sizes = batch.ends - starts
    chosen = (lines > 2) & ((sizes < lines * _LONGEST_MEAN_WRAPPED_LINE) | (sizes > HEAD_BYTES))
    return list(zip(starts[chosen].tolist(), batch.ends[chosen].tolist(), strict=True))

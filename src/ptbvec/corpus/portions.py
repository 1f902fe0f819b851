"""Divides a corpus into work for a cluster's workers, which read it themselves."""

import os
from collections.abc import Iterable, Iterator

from ptbvec.corpus import batches
from ptbvec.corpus.batches import Batch
from ptbvec.corpus.compression import decompressor_for
from ptbvec.corpus.decoding import is_verbatim, utf8_blocks
from ptbvec.corpus.layout import HEAD_BYTES
from ptbvec.corpus.reading import Files, format_of, read_batches
from ptbvec.corpus.text import ByteRange, Cutter, byte_ranges, style_of
from ptbvec.options import Settings

_BATCHES_A_PORTION = 4


def portions(files: Files, settings: Settings) -> Iterator[Batch | ByteRange | Files]:
    """Only a pipe is read here, since no worker could."""
    size = _BATCHES_A_PORTION * batches.BATCH_BYTES
    waiting: list[str] = []
    waiting_bytes = 0
    for path in files:
        is_file = os.path.isfile(path) and not path.startswith(("/dev/", "/proc/"))
        cutter = _cutter_for(path, settings) if is_file and os.path.getsize(path) > size else None
        if waiting and (cutter or not is_file or waiting_bytes > size):
            yield Files(waiting)
            waiting, waiting_bytes = [], 0
        if cutter:
            yield from byte_ranges(cutter, os.path.abspath(path), size)
        elif is_file:
            waiting.append(os.path.abspath(path))
            waiting_bytes += os.path.getsize(path)
        else:
            yield from read_batches(Files([path]), settings, None)
    if waiting:
        yield Files(waiting)


def portion_batches(portion: Batch | ByteRange | Files, settings: Settings) -> Iterable[Batch]:
    if isinstance(portion, Files):
        return read_batches(portion, settings, None)
    return [portion.read() if isinstance(portion, ByteRange) else portion]


def _cutter_for(path: str, settings: Settings) -> Cutter | None:
    """None unless the file's bytes are its text, so that reading can start anywhere."""
    input_format = format_of(path, settings)
    with open(path, "rb") as file:
        head = file.read(2 * HEAD_BYTES)
    is_packed = decompressor_for(head) or path.lower().endswith(".zip")
    if is_packed or input_format not in (None, "text", "ptb") or settings["strip"]:
        return None
    if not is_verbatim(settings["encoding"], settings["encoding_errors"]):
        return None
    head = b"".join(utf8_blocks([head], path, "utf-8", "strict"))
    return Cutter.for_document(style_of(input_format, head, settings), path, head)

"""Chunks back to tokens that a person can read."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from ptbvec.corpus.chunks import Chunk


def span_text(chunks: Iterable[Chunk], words: list[str], separator: str) -> Iterator[bytes]:
    """Pieces of one text with a line for each span. Negative ids are left out."""
    # Each token brings what goes before it: a separator, or the end of the line before.
    forms = pa.array([lead + word for lead in (separator, "\n") for word in words], pa.large_string())
    stopped, skipped = True, 1  # the very first token has no line before it
    for chunk in chunks:
        kept = np.flatnonzero(chunk.ids >= 0)
        opens_span = np.zeros(len(kept) + 1, bool)
        opens_span[np.searchsorted(kept, chunk.stops)] = True
        opens_span[0] |= stopped
        stopped = bool(opens_span[-1])
        if len(kept):
            tokens = forms.take(chunk.ids[kept] + len(words) * opens_span[:-1])
            _, offsets, text = tokens.buffers()
            yield text[skipped : np.frombuffer(offsets, np.int64)[len(kept)]].to_pybytes()
            skipped = 0
    yield b"\n"

"""A batch is a few megabytes of a corpus, ready to tokenize: many short documents, or a part of a long one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ptbvec.corpus.layout import Wrap
from ptbvec.options import Settings

BATCH_BYTES = 4 << 20
BYTES_A_TOKEN = 6  # what a token in a list counts for


class Style(NamedTuple):
    """The choices that may differ from file to file, as they were settled for one."""

    input_format: str
    tokenizer: str
    boundary: str | None
    column: str | None = None

    @classmethod
    def settled(cls, input_format: str, settings: Settings, column: str | None = None) -> Style:
        is_ptb = input_format == "ptb"
        tokenizer = settings["tokenizer"] or ("whitespace" if is_ptb else "words")
        # Under `none` a line is a single token, so stopping at lines would leave nothing to count.
        usual = "document" if is_ptb else {"words": None, "none": "paragraph"}.get(tokenizer, "line")
        return cls(input_format, tokenizer, settings["boundary"] or usual, column)

    @property
    def unit(self) -> str:
        """What the numbers in a source position count."""
        units = {"text": "line", "ptb": "line", "tagged": "sentence", "parsed": "sentence"}
        return units.get(self.input_format, "record")


@dataclass
class Batch:
    style: Style
    # UTF-8 in which each document ends with a line feed; or an Arrow array with a list of tokens a document.
    content: Any
    ends: np.ndarray  # the offset in `content` just past each document that ends here
    names: list[str]  # the file of each document, or of them all
    numbers: np.ndarray  # the line or record at which each document, or this part of it, starts
    # The rest is for a part of a long document, which can't see the whole.
    is_part: bool = False
    wrap: Wrap | None = None
    starts_mid_line: bool = False
    following: bytes = field(default=b"", repr=False)

    def place(self, offset: int) -> tuple[str, str, int]:
        """The file, unit and number of the line or record that holds this offset in `content`."""
        document = int(np.searchsorted(self.ends, offset, side="right"))
        number = int(self.numbers[document])
        unit = self.style.unit if isinstance(self.content, bytes) else "record"
        if unit != "record":
            number += self.content.count(b"\n", self.ends[document - 1] if document else 0, offset)
        return self.names[document if len(self.names) > 1 else 0], unit, number


class ShortDocument(NamedTuple):
    style: Style
    name: str
    text: bytes


def packed(items: Iterable[Batch | ShortDocument]) -> Iterator[Batch]:
    """Gathers runs of short documents into batches, so that a small file costs little more than its bytes."""
    waiting: list[ShortDocument] = []
    size = 0
    for item in items:
        if waiting and (isinstance(item, Batch) or item.style != waiting[0].style or size >= BATCH_BYTES):
            yield _batch_of(waiting)
            waiting, size = [], 0
        if isinstance(item, Batch):
            yield item
        else:
            waiting.append(item)
            size += len(item.text) + 1
    if waiting:
        yield _batch_of(waiting)


def _batch_of(documents: list[ShortDocument]) -> Batch:
    styles, names, texts = zip(*documents, strict=True)
    ends = np.cumsum([len(text) + 1 for text in texts])
    return Batch(styles[0], b"\n".join([*texts, b""]), ends, list(names), np.ones(len(texts), np.int64))

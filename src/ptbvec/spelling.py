"""The one spelling that a word has, in a corpus and in a query alike."""

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

PHRASE_JOINER = "_"
_INVISIBLE = "\u00ad\u200e\u200f\u2060\ufeff"  # soft hyphen, direction marks, word joiner, byte-order mark
_PLAIN_FORMS = {"’": "'", "ʼ": "'", "\u200b": " "} | dict.fromkeys(_INVISIBLE, "")


def normalise(text: str, keep_case: bool = False) -> str:
    """NFC and lower case, with plain apostrophes and no invisible marks: `Don’t` becomes `don't`."""
    for mark, plain in _PLAIN_FORMS.items():
        text = text.replace(mark, plain)
    return unicodedata.normalize("NFC", text if keep_case else text.lower())


def readings(word: str, settings: Mapping[str, Any]) -> Iterator[str]:
    """The spellings under which to look a typed word up, best first."""
    yield word
    forms = [word.strip()]
    if settings.get("tokenizer") in ("words", "ja", None):
        forms.append(normalise(forms[0], bool(settings.get("keep_case"))))
    forms += [forms[0].lower(), normalise(forms[0], keep_case=True), normalise(forms[0])]
    yield from forms
    yield from (PHRASE_JOINER.join(form.split()) for form in forms)

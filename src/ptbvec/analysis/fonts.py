"""Chooses installed fonts that between them can draw some text."""

import os
import unicodedata
from collections.abc import Iterable

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from ptbvec.errors import ResourceError

_BUNDLED = "DejaVu Sans"
# Parts of file names. Chinese fonts have the kanji too, but some in other shapes.
_PREFERRED = ("notosanscjk-regular", "notosansjp", "ipaexg", "ipag", "hiragino", "yugoth", "meiryo", "regular")


def font_families(texts: Iterable[str]) -> list[str]:
    """matplotlib's own font, then as many others as the text needs. A symbol that none has is drawn as a box."""
    families = [_BUNDLED]
    missing = {letter for text in texts for letter in text if letter.isprintable()}
    missing -= _drawn_by(FT2Font(font_manager.findfont(_BUNDLED)), missing)
    # matplotlib's cached list doesn't know of a font that was installed after it was made.
    for path in sorted(font_manager.findSystemFonts(), key=_preference) if missing else ():
        try:
            font = FT2Font(path)
            if drawn := _drawn_by(font, missing):
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                missing -= drawn
        except OSError, RuntimeError:  # damaged, or made of bitmaps
            continue
        if not missing:
            break
    if letters := sorted(filter(str.isalpha, missing)):
        package = "fonts-noto-cjk" if unicodedata.east_asian_width(letters[0]) in "WH" else "fonts-noto-core"
        raise ResourceError(
            f"no installed font can draw {''.join(letters[:5])!r}; install a Noto font that does "
            f"(on Debian or Ubuntu: apt install {package})"
        )
    return families


def _drawn_by(font: FT2Font, letters: set[str]) -> set[str]:
    return {letter for letter in letters if font.get_char_index(ord(letter))}


def _preference(path: str) -> tuple[int, str]:
    name = os.path.basename(path).lower()
    return next((rank for rank, part in enumerate(_PREFERRED) if part in name), len(_PREFERRED)), path

"""Finding fonts on this machine for the letters that OpenCV's own font lacks."""

import logging
import os
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import platformdirs
lazy from fontTools.ttLib import TTFont

from app.base.errors import OutputError

BUILT_IN = "sans"
FOLDERS = (
    Path("/usr/share/fonts"),
    Path("/usr/local/share/fonts"),
    Path("/System/Library/Fonts"),
    Path("/Library/Fonts"),
    Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
    Path.home() / ".fonts",
    Path.home() / "Library/Fonts",
    platformdirs.user_data_path() / "fonts",
    platformdirs.user_data_path() / "Microsoft/Windows/Fonts",
)


def fonts_for(text: str) -> dict[str, str | None]:
    """The font of each character that needs one. None for a symbol, such as an emoji, that no font has."""
    missing = {
        c
        for c in set(text)
        if not c.isascii() and unicodedata.category(c)[0] not in "CZ" and not _is_built_in(c)
    }
    covered = dict(_coverage(missing)) if missing else {}
    chosen: dict[str, str | None] = {}
    while missing and covered:
        best = max(covered, key=lambda path: (len(covered[path] & missing), _legibility(path)))
        found = covered.pop(best) & missing
        if not found:
            break
        chosen |= dict.fromkeys(found, str(best))
        missing -= found
    if letters := sorted(c for c in missing if c.isalnum()):
        raise OutputError(
            f"No font on this machine has the captions' letters {' '.join(letters[:5])}. "
            "Install one that does, such as Noto Sans, or write the captions to an .srt file."
        )
    return chosen | dict.fromkeys(missing)


@cache
def face(font: str) -> cv2.FontFace:
    return cv2.FontFace(font)


def _is_built_in(character: str) -> bool:
    """Whether OpenCV's own font has the character. It draws a question mark for any that it lacks."""
    drawn, unknown = [
        cv2.putText(np.zeros((32, 32), np.uint8), c, (4, 24), (255,), face(BUILT_IN), 20)[1]
        for c in (character, "?")
    ]
    return not np.array_equal(drawn, unknown)


def _coverage(wanted: set[str]) -> Iterator[tuple[Path, set[str]]]:
    # It logs a warning for every quirk of every font.
    logging.getLogger("fontTools").setLevel(logging.CRITICAL)
    for path in sorted(path for folder in FOLDERS for path in folder.rglob("*.[tToO][tT][fFcC]")):
        try:
            with path.open("rb") as file:
                font = TTFont(file, fontNumber=0, lazy=True)
                is_outlined = ("glyf" in font or "CFF " in font) and not ("COLR" in font or "sbix" in font)
                font.setGlyphOrder([])  # Naming every glyph would take most of the time.
                known = font.getBestCmap() if is_outlined and "LastResort" not in path.name else None
        except Exception:  # A broken font can raise anything, and is simply skipped.
            continue
        yield path, {character for character in wanted if ord(character) in (known or ())}


def _legibility(path: Path) -> int:
    """A higher number for a font that is easier to read over a picture: bold and plain."""
    name = path.name.lower()
    is_styled = any(word in name for word in ("italic", "oblique", "condensed", "mono", "serif", "light"))
    return ("bold" in name) + ("sans" in name) - 3 * is_styled

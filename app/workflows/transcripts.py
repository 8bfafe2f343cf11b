"""Timed words from an SRT or WebVTT file."""

import html
import json
import re
from itertools import pairwise
from pathlib import Path

import pysubs2

from app.base.errors import MediaError
from app.base.files import read_at_most
from app.base.time import clock_text
from app.edit.project import Word

SUFFIXES = (".srt", ".vtt")
MOST_BYTES = 20 * 10**6
_SLOWEST_LETTERS_A_SECOND = 6  # A caption may stay up long after its words were said.
_CAPTION_GAP_SECONDS = 0.02  # Marks where a caption ends, for text that has no stops.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"\s*(?:[{_UNSPACED}][^\w\s]*|[^\s{_UNSPACED}]+)")
_NOT_SPOKEN = re.compile(r"<(?:/?[a-zA-Z][^<>]*|[\d:.]+)>|\{\\[^{}]*\}|\[[^\[\]]*\]|[♪♫\ufeff]")
# WebVTT's comments and the names of its cues, which pysubs2 would add to the caption before them.
_BETWEEN_CUES = re.compile(r"(?<=\n\n)(?:NOTE\b.*\n(?:.+\n)*|(?!.*-->).+\n(?=.*-->))")


def read_transcript(path: Path, seconds: float) -> tuple[Word, ...]:
    """The words within the first `seconds`. A caption's time is shared among its words by their lengths."""
    captions = _captions(path)
    words = []
    for (start, end, text), (next_start, _, _) in pairwise([*captions, (0, 0, "")]):
        words += _spread(text, start, min(end, next_start) if next_start > start else end)
    words.sort(key=lambda word: word.start)
    if words[0].start >= seconds:
        raise MediaError(
            f"{path} starts at {clock_text(words[0].start)}, but the footage ends at {clock_text(seconds)}. "
            "Its times must count from the start of the earliest camera."
        )
    return tuple(word for word in words if word.start < seconds)


def _captions(path: Path) -> list[tuple[float, float, str]]:
    text = _text(path)
    kind = "vtt" if text.lstrip().startswith("WEBVTT") else "srt"
    events = pysubs2.SSAFile.from_string(_BETWEEN_CUES.sub("", text), kind, keep_html_tags=True).events
    if len(events) < len(re.findall(r"\d\s*-->|-->\s*\d", text)):
        raise MediaError(
            f"{path} has a damaged time{_where_damaged(text, kind)}. "
            "Write it as 00:00:01,000 --> 00:00:02,500."
        )
    captions, shown, shown_until = [], [""], -1
    for event in sorted(events):
        if event.end < event.start:
            raise MediaError(
                f"The caption at {clock_text(event.start / 1000)} in {path} ends before it starts. Fix it."
            )
        lines = html.unescape(_NOT_SPOKEN.sub("", event.text)).split("\\N")
        lines = [" ".join(line.split()) for line in lines if line.strip()]
        # Automatic captions scroll: each begins with the last line of the one before.
        scrolls = event.start <= shown_until and (len(lines) > 1 or event.duration < 50)
        if said := " ".join(lines[scrolls and lines[:1] == shown[-1:] :]):
            captions.append((event.start / 1000, event.end / 1000, said))
        shown, shown_until = lines, event.end
    if not captions:
        raise MediaError(f"{path} holds no timed captions. Choose an SRT or WebVTT file of the narration.")
    return captions


def _where_damaged(text: str, kind: str) -> str:
    for number, line in enumerate(text.split("\n"), 1):
        if "-->" in line and not pysubs2.SSAFile.from_string(f"{line}\nword\n", kind).events:
            return f" on line {number}"
    return ""


def _text(path: Path) -> str:
    try:
        if (data := read_at_most(path, MOST_BYTES)) is None:
            raise MediaError(
                f"{path} is over {MOST_BYTES // 10**6} MB, too large for a transcript. "
                "Choose an SRT or WebVTT file."
            )
        return "".join(f"{line.strip()}\n" for line in data.decode(json.detect_encoding(data)).splitlines())
    except OSError as error:
        raise MediaError(f"Cannot open {path}: {error.strerror}. Check the name and the drive.") from None
    except UnicodeError:
        raise MediaError(f"{path} is not Unicode text. Save it as SRT or WebVTT, in UTF-8.") from None


def _spread(text: str, start: float, end: float) -> list[Word]:
    words = _WORD.findall(text if re.match(f"[{_UNSPACED}]", text) else f" {text}")
    letters = len(text.encode()) + 1
    pace, timed = min(max(end - start - _CAPTION_GAP_SECONDS, 0) / letters, 1 / _SLOWEST_LETTERS_A_SECOND), []
    for word in words:
        timed.append(
            Word(round(start, 3), round(min(start := start + pace * len(word.encode()), end), 3), word)
        )
    return timed

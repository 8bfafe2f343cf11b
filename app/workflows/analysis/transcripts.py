"""Timed words from an SRT or WebVTT file."""

import json
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from pysubs2.time import timestamp_to_ms

from app.base.errors import MediaError
from app.base.files import read_at_most
from app.base.time import clock_text
from app.edit.project import Word
from app.edit.words import UNSPACED
from app.workflows.analysis.caption_markup import spoken_lines

SUFFIXES = (".srt", ".vtt")
MOST_BYTES = 20 * 10**6
_SLOWEST_LETTERS_A_SECOND = 6  # A caption may stay up long after its words were said.
_CAPTION_GAP_SECONDS = 0.02  # A gap that marks where a caption ends, for text without punctuation.
_SCROLLING_SHARE = 1 / 3
_WORD = re.compile(rf"\s*(?:[{UNSPACED}][^\w\s]*|[^\s{UNSPACED}]+)")
_TIME = r"(?:([0-9]{1,3}):)?([0-9]{1,2}):([0-9]{1,2})[.,]([0-9]{1,3})"
_TIMES = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?![0-9])")
_TIME_AND_ARROW = re.compile(r"\d:\d\d[.,]\d+\s?[-–—]*>\s?\d|\d:\d\d:\d\d\S*\s*-->|-->\s*\d+:\d\d:\d\d")
_NUMBER_AND_ARROW = re.compile(r"\d\s*-->|-->\s*\d")
_COMMENT = re.compile(r"\n\nNOTE\b.*(?:\n.+)*")


class _Block(NamedTuple):
    """One timed block of the file."""

    start: int  # In milliseconds.
    end: int
    lines: list[str]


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
    blocks = sorted(_blocks(path), key=lambda block: block[:2])
    if backwards := next((block for block in blocks if block.end < block.start), None):
        raise MediaError(
            f"The caption at {clock_text(backwards.start / 1000)} in {path} ends before it starts. Fix it."
        )
    repeats = [False, *(_scrolls(before, block) for before, block in pairwise(blocks))]
    # In a file that does not scroll throughout, a line that comes again was said again.
    is_scrolling = sum(repeats) >= _SCROLLING_SHARE * (len(blocks) - 1)
    captions = [
        (block.start / 1000, block.end / 1000, said)
        for block, repeat in zip(blocks, repeats, strict=False)
        if (said := " ".join(block.lines[is_scrolling and repeat :]))
    ]
    if not captions:
        raise MediaError(f"{path} holds no timed captions. Choose an SRT or WebVTT file of the narration.")
    return captions


def _scrolls(before: _Block, block: _Block) -> bool:
    """Automatic captions scroll: each begins with the last line of the one before."""
    carries_on = block.start <= before.end and (len(block.lines) > 1 or block.end - block.start < 50)
    return carries_on and block.lines[:1] == before.lines[-1:]


def _blocks(path: Path) -> list[_Block]:
    """Not by pysubs2, which drops a caption's last line if it is a number, and reads comments as speech."""
    lines = _text(path).split("\n")
    is_vtt = next(filter(None, lines), "").startswith("WEBVTT")
    heads = [number for number, line in enumerate(lines) if ">" in line and _is_meant_as_times(lines, number)]
    is_numbered = bool(heads) and lines[heads[0] - 1].isdecimal()
    blocks = []
    for head, following in pairwise([*heads, len(lines)]):
        if not (times := _TIMES.search(lines[head])):
            raise MediaError(
                f"{path} has a damaged time on line {head + 1}. Write it as 00:00:01,000 --> 00:00:02,500."
            )
        body = lines[head + 1 : following]
        if body[-2:-1] == [""] or (is_numbered and body and body[-1].isdecimal()):
            body.pop()  # The identifier of the next block.
        text, parts = "\n".join(["", *body]), times.groups("0")
        blocks.append(
            _Block(
                timestamp_to_ms(parts[:4]),
                timestamp_to_ms(parts[4:]),
                spoken_lines(_COMMENT.sub("", text) if is_vtt else text),
            )
        )
    return blocks


def _is_meant_as_times(lines: list[str], number: int) -> bool:
    """Whether the line is a block's times, even if damaged.

    An arrow beside a plain number, as in `while n --> 0`, is text unless it stands where the times belong.
    """
    if _TIMES.search(lines[number]) or _TIME_AND_ARROW.search(lines[number]):
        return True
    above = lines[max(number - 2, 0) : number]
    is_text = len(above) == 2 and ((all(above) and not above[1].isdecimal()) or bool(_TIMES.search(above[1])))
    return not is_text and bool(_NUMBER_AND_ARROW.search(lines[number]))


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
    words = _WORD.findall(text if re.match(f"[{UNSPACED}]", text) else f" {text}")
    letters = len(text.encode()) + 1
    pace, timed = min(max(end - start - _CAPTION_GAP_SECONDS, 0) / letters, 1 / _SLOWEST_LETTERS_A_SECOND), []
    for word in words:
        timed.append(
            Word(round(start, 3), round(min(start := start + pace * len(word.encode()), end), 3), word)
        )
    return timed

"""The narration as captions, in output time."""

import math
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from app.edit.mix import speaker_name
from app.edit.output.pieces import Run, heard_runs
from app.edit.project import Project, Word

LINE_COLUMNS = 42
_LONGEST_SECONDS = 6.0
_SHORTEST_SECONDS = 1.0
_PAUSE_SECONDS = 0.7
_LONGEST_CLEANED_JUMP_SECONDS = 3


@dataclass(frozen=True)
class Caption:
    start: float  # In seconds of output time.
    end: float
    lines: tuple[str, ...]  # One or two.


def spoken(project: Project) -> list[list[Word]]:
    """The words heard in each unbroken run, in output time. A word is in a run if its middle is."""
    words = sorted((word for word in project.words if word.text.strip()), key=_middle)
    heard = []
    for run in heard_runs(project):
        first, last = (
            bisect_left(words, float(time), key=_middle) for time in (run.span.start, run.span.end)
        )
        heard.append(_as_played(words[first:last], run))
    return heard


def _as_played(words: Sequence[Word], run: Run) -> list[Word]:
    start, end, speed = float(run.output_start), float(run.output_end), float(run.speed)
    shift = float(run.output_start - run.span.start / run.speed)

    def output_time(take_time: float) -> float:
        return min(max(take_time / speed + shift, start), end)

    return [replace(word, start=output_time(word.start), end=output_time(word.end)) for word in words]


def captions(project: Project, columns: int = LINE_COLUMNS) -> list[Caption]:
    """The cut's captions. None overlaps the next, or continues across a jump, unless cleaning made it."""
    found = []
    for run, words in _passages(project):
        groups = list(_grouped([part for word in words for part in _split_to_fit(word, columns)], columns))
        limits = [*(group[0].start for group in groups[1:]), float(run.output_end)]
        for group, limit in zip(groups, limits, strict=False):
            start = group[0].start
            end = min(max(group[-1].end, start + _SHORTEST_SECONDS), limit)
            found.append(Caption(start, max(end, start), _lines(group, columns)))
    return found


def _passages(project: Project) -> list[tuple[Run, list[Word]]]:
    """The words of each stretch that reads on without a break, and its last run."""
    passages: list[tuple[Run, list[Word]]] = []
    shows_names = project.mix is not None and any(source.speaker for source in project.mix.sources)
    speaker = ""
    for run, words in zip(heard_runs(project), spoken(project), strict=True):
        said = passages.pop()[1] if passages and _reads_on(project, passages[-1][0], run) else []
        for word in words:
            if shows_names and word.speaker not in ("", speaker):
                speaker, name = word.speaker, speaker_name(project.mix, word.speaker)
                said += [replace(word, end=word.start, text=f" {name}: ")] * bool(name)
            said.append(word)
        passages.append((run, said))
    return passages


def _reads_on(project: Project, before: Run, run: Run) -> bool:
    is_small_jump = 0 < run.span.start - before.span.end < _LONGEST_CLEANED_JUMP_SECONDS
    return project.reel_taste.clean and is_small_jump and before.output_end == run.output_start


def _split_to_fit(word: Word, columns: int) -> list[Word]:
    """Split a word that is wider than a line. A language without spaces may give a sentence as one word."""
    count = math.ceil(_width(word.text.strip()) / columns)
    if count < 2:
        return [word]
    letters = [at for at, letter in enumerate(word.text) if not unicodedata.category(letter).startswith("M")]
    edges = [0, *(letters[len(letters) * n // count] for n in range(1, count)), len(word.text)]
    each = (word.end - word.start) / count
    return [
        Word(word.start + n * each, word.start + (n + 1) * each, word.text[start:end], word.speaker)
        for n, (start, end) in enumerate(pairwise(edges))
    ]


def _grouped(words: Sequence[Word], columns: int) -> Iterator[list[Word]]:
    group: list[Word] = []
    for word in words:
        if group and (
            max(map(_width, _lines([*group, word], columns))) > columns
            or (word.speaker not in ("", group[-1].speaker) and group[-1].speaker)
            or (word.start - group[0].start >= _SHORTEST_SECONDS and _ends_here(group, word))
        ):
            yield group
            group = []
        group.append(word)
    if group:
        yield group


def _ends_here(group: Sequence[Word], following: Word) -> bool:
    return (
        group[-1].ends_sentence
        or following.start - group[-1].end > _PAUSE_SECONDS
        or following.end - group[0].start > _LONGEST_SECONDS
    )


def _lines(words: Sequence[Word], columns: int) -> tuple[str, ...]:
    """One line if it fits, and otherwise the most even two."""
    if len(words) == 1 or _width(_text(words)) <= columns:
        return (_text(words),)
    pairs = ((_text(words[:count]), _text(words[count:])) for count in range(1, len(words)))
    return min(pairs, key=lambda pair: max(map(_width, pair)))


def _text(words: Sequence[Word]) -> str:
    return " ".join("".join(word.text for word in words).split())


def _width(text: str) -> int:
    """In columns. Chinese, Japanese and Korean characters take two, and combining marks none."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
        if not unicodedata.category(c).startswith("M")
    )


def _middle(word: Word) -> float:
    return (word.start + word.end) / 2

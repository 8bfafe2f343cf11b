"""The transcript as one text, with its speakers' names and a mark for each drop of cleaning."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from app.edit.moments import Cleanup
from app.edit.project import Word
from ui.reasons import brief_reason

_PARAGRAPH_PAUSE_SECONDS = 1.2
_LONGEST_PARAGRAPH_WORDS = 120
_NO_BREAK = "\u00a0"


class Mark(NamedTuple):
    """Text that nobody says: a speaker's name, or why something was cleaned out."""

    start: int
    end: int
    about: Cleanup | str  # Text is a speaker's id.


class WordLayout:
    """Positions are in UTF-16 units, as Qt counts them."""

    def __init__(self, words: Sequence[Word], names: Mapping[str, str], cleaned: Sequence[Cleanup]) -> None:
        self.starts: list[int] = []  # Of each word, without the space before it.
        self.ends: list[int] = []
        self.marks: list[Mark] = []
        self._parts: list[str] = []
        self._length = 0
        # A mark follows the last word that went with it, or the last before its silence.
        after: dict[int, list[Cleanup]] = {}
        for cleanup in cleaned:
            after.setdefault(bisect_left(words, cleanup.core[1], key=middle) - 1, []).append(cleanup)
        self._mark_all(after.get(-1, ()))
        speaker, in_paragraph = "", 0
        for index, word in enumerate(words):
            name = names.get(word.speaker) if word.speaker != speaker else None
            is_long = in_paragraph > _LONGEST_PARAGRAPH_WORDS
            if name or is_long or not index or word.start - words[index - 1].end > _PARAGRAPH_PAUSE_SECONDS:
                self._add("\n" * bool(self._length))
                in_paragraph = 0
            if name:
                self._mark(f"{name}:", speaker := word.speaker)
                self._add(" ")
            text = word.text.lstrip()
            self._add(" " * (in_paragraph > 0 and text != word.text))
            self.starts.append(self._length)
            self._add(text)
            self.ends.append(self._length)
            self._mark_all(after.get(index, ()))
            in_paragraph += 1
        self.text = "".join(self._parts)

    def words_between(self, start: int, end: int) -> slice:
        """Those that the positions touch, or else the one before them."""
        first, stop = bisect_right(self.ends, start), bisect_left(self.starts, end)
        if first < stop:
            return slice(first, stop)
        nearest = max(bisect_right(self.starts, start) - 1, 0)
        return slice(nearest, nearest + 1)

    def marks_between(self, start: int, end: int) -> list[Mark]:
        first = bisect_right(self.marks, start, key=lambda mark: mark.end)
        return self.marks[first : bisect_left(self.marks, end, key=lambda mark: mark.start)]

    def _mark_all(self, cleaned: Sequence[Cleanup]) -> None:
        for cleanup in cleaned:
            self._add(" " * bool(self._length))
            self._mark(f" ↩ {brief_reason(cleanup)} ".replace(" ", _NO_BREAK), cleanup)

    def _mark(self, text: str, about: Cleanup | str) -> None:
        start = self._length
        self._add(text)
        self.marks.append(Mark(start, self._length, about))

    def _add(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def middle(word: Word) -> float:
    return (word.start + word.end) / 2

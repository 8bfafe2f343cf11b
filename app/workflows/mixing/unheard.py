"""The words of those whom a project did not hear before it was mixed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from app.base.progress import OnProgress
from app.edit.project import Project, Word
from app.workflows.analysis.narration import with_words_if_possible

_TIMING_SECONDS = 0.2  # Two recognitions of one word may differ by this much.
_PHRASE_PAUSE_SECONDS = 0.6


def with_unheard_words(project: Project, on_progress: OnProgress) -> Project:
    """The old words all stay, since format 1 does not say which of them the user typed."""
    if not project.words:
        return project
    recognised = with_words_if_possible(replace(project, words=()), on_progress).words
    words = [*project.words, *unheard(recognised, project.words)]
    return replace(project, words=tuple(sorted(words, key=lambda word: word.start)))


def unheard(recognised: Sequence[Word], old: Sequence[Word]) -> Iterator[Word]:
    """The phrases that lie mostly where the old words have a gap, less any word that an old one covers."""
    starts, ends = [word.start for word in old], list(accumulate((word.end for word in old), max))

    def is_covered(word: Word, margin: float) -> bool:
        middle = (word.start + word.end) / 2
        before = bisect_right(starts, middle + margin)
        return before > 0 and ends[before - 1] >= middle - margin

    for phrase in _phrases(recognised):
        if sum(is_covered(word, _TIMING_SECONDS) for word in phrase) <= len(phrase) / 2:
            yield from (word for word in phrase if not is_covered(word, 0))


def _phrases(words: Sequence[Word]) -> list[list[Word]]:
    phrases: list[list[Word]] = []
    for word in words:
        last = phrases[-1][-1] if phrases else None
        if (
            not last
            or last.ends_sentence
            or last.speaker != word.speaker
            or word.start - last.end > _PHRASE_PAUSE_SECONDS
        ):
            phrases.append([])
        phrases[-1].append(word)
    return phrases

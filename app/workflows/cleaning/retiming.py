"""The words of a cleaned cut. A transcript's are given the times at which they were heard.

A transcript times only whole captions. A word that it places on a filler would leave the captions with it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher

from app.base.errors import ModelError
from app.base.progress import OnProgress
from app.edit.project import Project, Word
from app.workflows.analysis.listening import Listener
from app.workflows.analysis.narration import are_recognised, narration
from app.workflows.cleaning import vocabulary

_FURTHEST_SECONDS = 10  # A word that would move further has been matched with another like it.
_MOST_MISSED_WORDS = 3  # Where recognition missed more in a row, their own times are the better guess.


def with_words_for_cleaning(project: Project, on_progress: OnProgress) -> Project:
    """With recognised words if it has none, or with a transcript's retimed. Only when cleaning is on."""
    if not project.reel_taste.clean:
        return project
    with suppress(ModelError):  # That is for `speech_evidence` to report.
        if not project.words:
            return replace(project, words=narration(project, None, on_progress=on_progress))
        if not are_recognised(project.words, takes := Listener(on_progress).speech(project)):
            written = {vocabulary.plain(word.text) for word in project.words}
            heard = [
                take.word(said)
                for take in takes
                for said in take.words
                if vocabulary.plain(said.text) in written
                or not vocabulary.is_filler(said.text, said.language)
            ]
            return replace(project, words=retimed(project.words, heard))
    return project


def retimed(written: Sequence[Word], heard: Sequence[Word]) -> tuple[Word, ...]:
    typed, said = ([vocabulary.plain(word.text) for word in words] for words in (written, heard))
    found: list[Word] = []
    for _, first, end, low, high in SequenceMatcher(None, typed, said, autojunk=False).get_opcodes():
        # Where more was heard than is written, the last attempt is the one that was written down.
        low = max(low, high - (end - first))
        for number, word in enumerate(written[first:end]):
            start, stop = word.start, word.end
            if low < high:
                place = heard[low + number * (high - low) // (end - first)]
                start, stop = place.start, place.end
            elif found and end - first <= _MOST_MISSED_WORDS:
                start, stop = (found[-1].start + found[-1].end) / 2, found[-1].end
            if word.corrected or abs(start - word.start) > _FURTHEST_SECONDS:
                start, stop = word.start, word.end
            start = max(start, found[-1].start) if found else start
            found.append(replace(word, start=start, end=max(stop, start)))
    return tuple(found)

"""One take's words, with the voiced sounds that no word accounts for and the silences between them all."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from app.base.arrays import runs
from app.edit.mix import Mix
from app.edit.project import Word
from app.edit.weights import speech as weights
from app.edit.words import with_corrections, with_speakers
from app.workflows.analysis.listening import TakeSpeech
from inference.speech.said import Said
from inference.speech.voice import TICKS_A_SECOND

_LONGEST_QUOTE_LETTERS = 80


class Talk:
    """`said` and `words` are the same things, in ticks and in take time. A sound with no word has no text."""

    def __init__(self, take: TakeSpeech, corrected: Sequence[Word], mix: Mix | None) -> None:
        self.take, self.sounding = take, take.voice.sounding()
        worded = _corrected(take, corrected)
        self.said = sorted([*worded, *self._wordless(worded)], key=lambda said: said.peak)
        self.words = with_speakers([take.word(said) for said in self.said], mix)
        # Before each word, and after the last. Whisper's times are too rough to cut by, so this is the
        # longest silence between the peaks of two words. It is empty where they run into each other.
        peaks = [0, *(said.peak for said in self.said), len(self.sounding)]
        self.silences = [self._longest_silence(first, end) for first, end in pairwise(peaks)]

    def can_cut_before(self, index: int) -> bool:
        """The silence must be longer than the one within a word, before a "t" or a "k"."""
        return not index or len(self.silences[index]) >= weights.LEAST_SILENCE_SECONDS * TICKS_A_SECOND

    def text(self, words: range) -> str:
        text = "".join(word.text for word in self.words[words.start : words.stop]).strip()
        return text if len(text) <= _LONGEST_QUOTE_LETTERS else text[: _LONGEST_QUOTE_LETTERS - 1] + "…"

    def _longest_silence(self, first: int, end: int) -> range:
        found = (range(first + low, first + high) for low, high in runs(~self.sounding[first:end]).tolist())
        return max(found, key=len, default=range(0))

    def _wordless(self, worded: Sequence[Said]) -> list[Said]:
        voice, covered = self.take.voice, np.zeros(len(self.sounding), bool)
        peaks = np.zeros_like(covered)
        for said in worded:
            covered[said.start : said.end] = peaks[said.peak] = True
        is_voiced = (voice.speech > weights.FAINT_SPEECH) & (voice.periodicity > weights.VOICED_PERIODICITY)
        apart, found = round(weights.APART_SECONDS * TICKS_A_SECOND), []
        joined = self.sounding.copy()
        joined[1:-1] |= self.sounding[:-2] & self.sounding[2:]
        for first, end in runs(joined).tolist():
            if (
                peaks[first:end].any()
                or is_voiced[first:end].sum() < weights.LEAST_VOICE_SECONDS * TICKS_A_SECOND
            ):
                continue
            # Whisper stretches a word over a sound that it leaves out. But a syllable has no peak either.
            is_apart = not (joined[max(first - apart, 0) : first].any() or joined[end : end + apart].any())
            if is_apart or covered[first:end].mean() < 1 / 2:
                found.append(Said("", first, end, first + int(voice.level_db[first:end].argmax()), 0, 0, ""))
        return found


def _corrected(take: TakeSpeech, corrected: Sequence[Word]) -> list[Said]:
    """What the user says that a word is, it is."""
    recognised = {take.word(said): said for said in take.words}
    own = [word for word in corrected if word.text.strip() and take.start <= word.start < take.end]
    language, last = take.words[0].language if take.words else "", len(take.voice.speech) - 1

    def as_said(word: Word) -> Said:
        start, end = (min(take.tick(time), last) for time in (word.start, word.end))
        return Said(word.text, start, end, (start + end) // 2, 0, 0, language)

    return [recognised.get(word) or as_said(word) for word in with_corrections(list(recognised), own)]

"""From phrases to words that can be trusted, each in its own language.

Whisper hears many phrases at once. It then takes one language for all of them, and may skip a line that is
said twice. So wherever its words do not account for the speech, it is asked again about less.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, batched, groupby, pairwise
from statistics import fmean

import numpy as np

from inference.arrays import FloatArray
from inference.backbones.whisper import Transcript, Whisper, Window
from inference.speech.languages import steadied
from inference.speech.phrases import WINDOW_TICKS, is_clear, packed
from inference.speech.said import Said, fitted
from inference.speech.voice import TICK_SAMPLES, TICKS_A_SECOND, Voice

_MOST_WINDOWS_A_BATCH = 8
_LEAD_IN_TICKS = 15
# Mean log probabilities of words. Invented ones come out far less sure than misheard ones.
_LEAST_FOR_A_WINDOW, _LEAST_FOR_CLEAR_SPEECH, _LEAST_FOR_UNCLEAR_SPEECH = -1.2, -2.0, -0.7
_DOUBTFUL_WORDS, _DOUBTFUL_HINT = -0.9, -1.5
_OTHER_LANGUAGE_LEAD = 2
_LEAST_SECONDS_FOR_A_LANGUAGE = 1.5
_SKIPPED_TICKS_A_SECOND = 35
_FEWEST_LETTERS_A_SECOND = 7  # About half of what people say, with their pauses left out.
_LEAST_GAIN = 1.1  # Whisper does worse on a phrase alone, so that answer must hold plainly more.
_SLOWEST_WORD_TICKS, _SLOWEST_LETTER_TICKS = 20, 4


@dataclass(eq=False)
class _Phrase:
    ticks: range
    speech_seconds: float
    is_clear: bool
    language: str
    words: list[Said] = field(default_factory=list)
    votes: FloatArray = field(default_factory=lambda: np.zeros(0))
    hint: float = 0
    is_verbatim: bool = True

    def __len__(self) -> int:
        return len(self.ticks)


class Recognition:
    """`read` gives the sound of a range of ticks."""

    def __init__(
        self,
        whisper: Whisper,
        voice: Voice,
        read: Callable[[range], FloatArray],
        on_fraction: Callable[[float], None],
    ) -> None:
        self._whisper, self._voice, self._read, self._on_fraction = whisper, voice, read, on_fraction
        self._sounding = voice.sounding()
        self._speech = self._sounding & (voice.speech > 0.5)

    def words(self, spoken: Sequence[range], language: str) -> list[Said]:
        """`language` is Whisper's code, or empty to find it for each phrase."""
        phrases = [
            _Phrase(ticks, self._speech[ticks].sum() / TICKS_A_SECOND, is_clear(self._voice, ticks), language)
            for ticks in spoken
        ]
        for one, other in pairwise(phrases):  # A word with a breath after it is too short to be clear alone.
            if one.ticks.stop == other.ticks.start and any(
                is_clear(self._voice, p.ticks) for p in (one, other)
            ):
                one.is_clear = other.is_clear = True
        windows = packed(phrases)
        for done, (window, transcript) in enumerate(self._asked(self._whisper.transcribe, windows), 1):
            self._take(window, transcript)
            self._on_fraction(0.9 * done / len(windows))
        if not language:
            self._vote_apart_where_mixed(windows)
            self._settle_languages(phrases, windows)
        self._ask_plainly(
            [list(part) for window in windows for _, part in groupby(window, lambda p: p.language)]
        )
        self._recover_skipped(phrases)
        self._ask_plainly([[phrase] for phrase in phrases])
        self._on_fraction(1)
        return [word for phrase in phrases for word in phrase.words]

    def _asked[Answer](
        self, ask: Callable[[Sequence[Window]], list[Answer]], windows: Sequence[list[_Phrase]]
    ) -> Iterator[tuple[list[_Phrase], Answer]]:
        device = self._whisper.device
        rounds = max(math.ceil(len(windows) / (device.lanes * _MOST_WINDOWS_A_BATCH)), 1)
        sounds = (self._window(window) for window in windows)
        batches = batched(sounds, max(math.ceil(len(windows) / (device.lanes * rounds)), 1), strict=False)
        return zip(
            windows, (answer for _, answers in device.run(ask, batches) for answer in answers), strict=True
        )

    def _window(self, phrases: Sequence[_Phrase]) -> Window:
        first, *rest = (self._read(phrase.ticks) for phrase in phrases)
        sounds = [np.pad(first, (_lead_in(phrases) * TICK_SAMPLES, 0)), *rest]
        return Window(sounds, phrases[0].language, phrases[0].is_verbatim)

    def _take(self, window: list[_Phrase], transcript: Transcript) -> None:
        for index, (phrase, words) in enumerate(zip(window, _shared_out(window, transcript), strict=True)):
            phrase.words, phrase.language = words, transcript.language
            if transcript.hints:
                phrase.votes, phrase.hint = transcript.votes, transcript.hints[index]

    def _vote_apart_where_mixed(self, windows: Sequence[list[_Phrase]]) -> None:
        """A window is mixed if a doubtful part of it, heard alone, is plainly in another language."""

        def is_doubtful(phrase: _Phrase) -> bool:
            is_unsure = _sureness(phrase.words) < _DOUBTFUL_WORDS or self._is_skipped(phrase)
            return is_unsure or phrase.hint < _DOUBTFUL_HINT

        parts = [
            part
            for window in windows
            for doubtful, run in groupby(window, is_doubtful)
            if doubtful
            for part in _long_enough_to_vote(run)
        ]
        foreign = {
            part[0]
            for part, votes in self._asked(self._whisper.vote, parts)
            if votes.max() - votes[part[0].votes.argmax()] > _OTHER_LANGUAGE_LEAD
        }
        mixed = [[phrase] for window in windows if foreign.intersection(window) for phrase in window]
        for (phrase,), votes in self._asked(self._whisper.vote, mixed):
            phrase.votes = votes

    def _settle_languages(self, phrases: Sequence[_Phrase], windows: Sequence[list[_Phrase]]) -> None:
        votes, seconds = np.array([p.votes for p in phrases]), np.array([p.speech_seconds for p in phrases])
        changed = set()
        for phrase, index in zip(phrases, steadied(votes, seconds), strict=True):
            if phrase.language != self._whisper.languages[index]:
                phrase.language = self._whisper.languages[index]
                changed.add(phrase)
        again = [
            list(part)
            for window in windows
            if changed.intersection(window)
            for _, part in groupby(window, lambda phrase: phrase.language)
        ]
        for window, transcript in self._asked(self._whisper.transcribe, again):
            self._take(window, transcript)

    def _ask_plainly(self, windows: Sequence[list[_Phrase]]) -> None:
        """Asked for hesitations, Whisper can stammer in place of the speech. It is then asked without."""
        failed = []
        for window in (window for window in windows if window[0].is_verbatim):
            seconds = sum(phrase.speech_seconds for phrase in window if phrase.is_clear)
            if sum(_letters(phrase.words) for phrase in window) < seconds * _FEWEST_LETTERS_A_SECOND:
                failed.append(window)
                for phrase in window:
                    phrase.is_verbatim = False
        for window, transcript in self._asked(self._whisper.transcribe, failed):
            plain = _shared_out(window, transcript)
            if sum(map(_letters, plain)) > sum(_letters(phrase.words) for phrase in window) * _LEAST_GAIN:
                self._take(window, transcript)

    def _recover_skipped(self, phrases: Sequence[_Phrase]) -> None:
        skipped = [[phrase] for phrase in phrases if phrase.is_clear and self._is_skipped(phrase)]
        recovered = {}
        for (phrase,), transcript in self._asked(self._whisper.transcribe, skipped):
            (words,) = _shared_out([phrase], transcript)
            if _letters(words) > _letters(phrase.words) * _LEAST_GAIN:
                recovered[phrase], phrase.words = _pairs(words) - _pairs(phrase.words), words
        # The words that a phrase lacked may have been placed in its neighbour, which would now repeat them.
        misplaced = [
            [phrase]
            for index, phrase in enumerate(phrases)
            if phrase not in recovered
            and any(
                _pairs(phrase.words) & recovered.get(beside, set())
                for beside in phrases[max(index - 1, 0) : index + 2]
            )
        ]
        for window, transcript in self._asked(self._whisper.transcribe, misplaced):
            self._take(window, transcript)

    def _is_skipped(self, phrase: _Phrase) -> bool:
        """Whether it holds most of a second of speech that its words cannot account for."""
        first, unexplained = phrase.ticks.start, self._speech[phrase.ticks]
        for word in fitted(phrase.words, self._sounding):
            longest = _SLOWEST_WORD_TICKS + _SLOWEST_LETTER_TICKS * _letters([word])
            unexplained[max(word.start - first, 0) : max(min(word.end, word.start + longest) - first, 0)] = (
                False
            )
        return bool(np.convolve(unexplained, np.ones(TICKS_A_SECOND)).max() >= _SKIPPED_TICKS_A_SECOND)


def _lead_in(window: Sequence[_Phrase]) -> int:
    """Ticks of silence to put first. Whisper mishears a word that begins with the recording itself."""
    return 0 if window[0].ticks.start else min(_LEAD_IN_TICKS, WINDOW_TICKS - sum(map(len, window)))


def _shared_out(window: Sequence[_Phrase], transcript: Transcript) -> list[list[Said]]:
    """Each phrase's words, on the clock of the whole sound. A phrase has none if they may be invented."""
    found: list[list[Said]] = [[] for _ in window]
    starts = list(accumulate(map(len, window[:-1]), initial=_lead_in(window)))
    for text, first, end, peak, sureness, hesitation in transcript.words:
        ticks = window[index := max(bisect_right(starts, peak) - 1, 0)].ticks
        first, last, peak = (
            ticks[min(max(tick - starts[index], 0), len(ticks) - 1)]
            for tick in (first, max(end - 1, first), peak)
        )
        found[index].append(Said(text, first, last + 1, peak, sureness, hesitation, transcript.language))
    if transcript.has_looped or _sureness([word for words in found for word in words]) < _LEAST_FOR_A_WINDOW:
        return [[] for _ in window]
    return [
        words
        if _sureness(words) > (_LEAST_FOR_CLEAR_SPEECH if phrase.is_clear else _LEAST_FOR_UNCLEAR_SPEECH)
        else []
        for phrase, words in zip(window, found, strict=True)
    ]


def _long_enough_to_vote(phrases: Iterable[_Phrase]) -> Iterator[list[_Phrase]]:
    """As few phrases at a time as will do, since Whisper names only one language for all that it hears."""
    part: list[_Phrase] = []
    for phrase in phrases:
        part = [phrase] if phrase.speech_seconds >= _LEAST_SECONDS_FOR_A_LANGUAGE else [*part, phrase]
        if sum(one.speech_seconds for one in part) >= _LEAST_SECONDS_FOR_A_LANGUAGE:
            yield part
            part = []


def _pairs(words: Sequence[Said]) -> set[tuple[str, str]]:
    return set(pairwise(word.text for word in words))


def _sureness(words: Sequence[Said]) -> float:
    return fmean(word.log_probability for word in words) if words else -math.inf


def _letters(words: Sequence[Said]) -> int:
    """In bytes, since a Chinese character or a digit's name takes as long to say as several letters."""
    return sum(len(word.text.strip().encode()) + 4 * sum(map(str.isdigit, word.text)) for word in words)

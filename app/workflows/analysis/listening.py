"""What is said in each take's mix: where there is a voice, and its words. Both are cached."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from pydantic import TypeAdapter
lazy from scipy.signal import resample_poly

from app.base.arrays import FloatArray, runs
from app.base.errors import EditError
from app.base.progress import OnProgress, Progress
from app.base.time import Span
from app.edit.mix_gains import Heard, heard
from app.edit.moments import Stretch
from app.edit.project import Project, Word
from app.edit.weights import speech as weights
from app.media.audio import take_sound
from app.media.audio.sound import to_mono
from app.workflows.runtime import cache
from app.workflows.runtime.models import fetched, reporting_unavailable
from inference.backbones.hub import HubModel
from inference.backbones.whisper import WHISPER, WHISPERS, Whisper
from inference.speech.languages import LANGUAGES
from inference.speech.phrases import is_clear, phrases
from inference.speech.recognition import Recognition
from inference.speech.said import Said, fitted
from inference.speech.voice import AUDIBLE_DB, BLOCK_TICKS, SAMPLE_RATE, TICKS_A_SECOND, Voice, listen

SPEECH_MODELS, SPEECH_LANGUAGES = tuple(WHISPERS), LANGUAGES

_VOICE_VERSION, _WORDS_VERSION = 1, 8
_WORDS = TypeAdapter(list[Said])
_MIX_TICK_SAMPLES = take_sound.SAMPLE_RATE // TICKS_A_SECOND
# How far a nudge of the sync may change a mix before its words are recognised again.
_SAME_SYNC_SECONDS, _SAME_TURN_SECONDS, _SAME_EXTENT_SECONDS, _SAME_GAIN_DB = 0.1, 0.21, 0.5, 3
_OFF_DB = -200
_SURE_SPEECH, _LEAST_PITCHED_TICKS = 0.7, 4


@dataclass(frozen=True)
class TakeSpeech:
    start: float  # The take time of tick 0.
    end: float
    voice: Voice
    words: Sequence[Said] = ()

    @cached_property
    def has_speech(self) -> bool:
        return any(is_clear(self.voice, phrase) for phrase in phrases(self.voice))

    def seconds(self, tick: float) -> float:
        return min(round(self.start + tick / TICKS_A_SECOND, 3), self.end)

    def tick(self, take_time: float) -> int:
        return max(round((take_time - self.start) * TICKS_A_SECOND), 0)

    def word(self, said: Said) -> Word:
        return Word(self.seconds(said.start), self.seconds(said.end), said.text)

    def voiced(self) -> list[Stretch]:
        """Wherever someone may be speaking, understood or not. A distant voice is known by its pitch."""
        speech, sounding = self.voice.speech, self.voice.sounding()
        is_pitched = self.voice.periodicity > weights.VOICED_PERIODICITY
        return [
            (self.seconds(first), self.seconds(end))
            for first, end in runs(sounding).tolist()
            if (peak := speech[first:end].max()) > weights.PERHAPS_SPEECH
            or (peak > weights.FAINT_SPEECH and is_pitched[first:end].sum() >= _LEAST_PITCHED_TICKS)
        ] + [(self.seconds(first), self.seconds(end)) for first, end in runs(speech > _SURE_SPEECH).tolist()]

    def is_audible(self, word: Word) -> bool:
        ticks = slice(self.tick(word.start), self.tick(word.end) + 1)
        is_voice = (self.voice.speech[ticks] > weights.FAINT_SPEECH) & (
            self.voice.level_db[ticks] > AUDIBLE_DB
        )
        return word.end > self.start and is_voice.size > 0 and bool(is_voice.mean() > 1 / 3)


def require_known(language: str, speech_model: str) -> HubModel:
    """The Whisper that these settings of a project ask for."""
    if language and language not in LANGUAGES:
        raise EditError(f"There is no language with the code {language}. Choose from {', '.join(LANGUAGES)}.")
    if speech_model and speech_model not in WHISPERS:
        raise EditError(f"There is no speech model called {speech_model}. Choose from {', '.join(WHISPERS)}.")
    return WHISPERS.get(speech_model, WHISPER)


class Listener:
    """It loads Whisper once, and only on finding clear speech whose words are not in the cache."""

    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress
        self._whispers: dict[HubModel, Whisper] = {}

    def voices(self, project: Project) -> list[TakeSpeech]:
        """Of each take that has sound, without words. This needs no Whisper."""
        return [self._voice(take) for take in _takes(project)]

    def speech(self, project: Project) -> list[TakeSpeech]:
        """Of each take that has sound."""
        return [self._speech(take, self._stored(take)) for take in _takes(project)]

    def speech_if_cached(self, project: Project) -> list[TakeSpeech] | None:
        stored = [(take, self._stored(take)) for take in _takes(project)]
        return None if any(words is None for _, words in stored) else [self._speech(*one) for one in stored]

    def _speech(self, take: _Take, words: list[Said] | None) -> TakeSpeech:
        speech = self._voice(take)
        if words is None:
            words = self._recognised(take, speech.voice) if speech.has_speech else []
            text = np.frombuffer(_WORDS.dump_json(words), np.uint8)
            cache.store(take.words_entry, {"json": text, "outline": take.outline, "start": take.source_start})
        return replace(speech, words=fitted(words, speech.voice.sounding()))

    def _stored(self, take: _Take) -> list[Said] | None:
        stored = cache.load(take.words_entry)
        if not stored or stored["outline"].shape != take.outline.shape:
            return None
        if (np.abs(stored["outline"] - take.outline)[:, 0] > take.outline[:, 1]).any():
            return None
        by = round((float(stored["start"]) - take.source_start) * TICKS_A_SECOND)
        return [
            word._replace(start=word.start + by, end=word.end + by, peak=word.peak + by)
            for word in _WORDS.validate_json(stored["json"].tobytes())
        ]

    def _voice(self, take: _Take) -> TakeSpeech:
        def blocks() -> Iterator[FloatArray]:
            with closing(take_sound.TakeSound(take.project)) as sound:
                for first in range(0, take.ticks, BLOCK_TICKS):
                    self._report("Listening for speech", take, first / take.ticks)
                    yield take.read(sound, range(first, min(first + BLOCK_TICKS, take.ticks)))

        with reporting_unavailable():
            voice = Voice(**cache.cached(take.voice_entry, lambda: listen(blocks())._asdict()))
        return TakeSpeech(float(take.span.start), float(take.span.end), voice)

    def _recognised(self, take: _Take, voice: Voice) -> list[Said]:
        if take.model not in self._whispers:
            with fetched(take.model, self._on_progress) as folder:
                self._report("Transcribing", take, 0)
                self._whispers[take.model] = Whisper(folder)
        with closing(take_sound.TakeSound(take.project)) as sound:
            return Recognition(
                self._whispers[take.model],
                voice,
                lambda ticks: take.read(sound, ticks),
                lambda fraction: self._report("Transcribing", take, fraction),
            ).words(phrases(voice), take.project.language)

    def _report(self, stage: str, take: _Take, fraction: float) -> None:
        done = float(take.span.start) + fraction * float(take.span.duration)
        self._on_progress(Progress(stage, min(done / float(take.project.take_duration), 1)))


class _Take:
    def __init__(self, project: Project, number: int, span: Span, shares: Sequence[Heard]) -> None:
        self.project, self.span, self.ticks = project, span, math.ceil(span.duration * TICKS_A_SECOND)
        self.model = require_known(project.language, project.speech_model)
        self.source_start, self.outline = shares[0].source_start, _outline(shares)
        self.voice_entry = cache.entry("voice", *chain(*shares), self.ticks, _VOICE_VERSION)
        # This key has no times, so that a nudge finds the entry. `outline` says whether it still holds.
        files = chain(*(share[:3] for share in shares))
        settings = self.model.revision, project.language, _WORDS_VERSION
        self.words_entry = cache.entry("words", *files, number, *settings)

    def read(self, sound: take_sound.TakeSound, ticks: range) -> FloatArray:
        start = take_sound.to_samples(self.span.start) + ticks.start * _MIX_TICK_SAMPLES
        mono = to_mono(sound.read(start, len(ticks) * _MIX_TICK_SAMPLES))
        return np.asarray(
            resample_poly(mono, SAMPLE_RATE, take_sound.SAMPLE_RATE, padtype="edge"), np.float32
        )


def _takes(project: Project) -> list[_Take]:
    return [
        _Take(project, number, span, shares)
        for number, span in project.takes.items()
        if span.duration > 0 and (shares := heard(project, span))
    ]


def _outline(shares: Sequence[Heard]) -> FloatArray:
    """Rows of a number that describes the mix, and how far it may change. Times are the first file's own."""
    origin, rows = shares[0].source_start, []
    end = max(share.gains[-1][0] for share in shares)
    for share in shares:
        rows.append((share.source_start - origin, _SAME_SYNC_SECONDS))
        for time, gain_db in _lasting(share.gains):
            is_outer = min(time, end - time) < _SAME_EXTENT_SECONDS
            rows.append((origin + time, _SAME_EXTENT_SECONDS if is_outer else _SAME_TURN_SECONDS))
            rows.append((_OFF_DB if gain_db is None else gain_db, _SAME_GAIN_DB))
    return np.array(rows, float)


def _lasting(gains: Sequence[tuple[float, int | None]]) -> list[tuple[float, int | None]]:
    """Without the moments that a nudge opens up at the end of a file or a take."""
    steps = [
        step for step, (end, _) in pairwise([*gains, (math.inf, None)]) if end - step[0] > _SAME_TURN_SECONDS
    ]
    return [step for (_, before), step in pairwise([(0.0, None), *steps]) if step[1] != before]

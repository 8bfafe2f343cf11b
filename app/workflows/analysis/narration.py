"""The words spoken in a take, from a transcript or by speech recognition."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np

from app.base.arrays import FloatArray
from app.base.progress import OnProgress, Progress
from app.base.time import ZERO, Span
from app.edit.project import Project, Word
from app.edit.take import MediaFile
from app.media.audio.sound import SoundReader, to_mono
from app.workflows.analysis.transcripts import read_transcript
from app.workflows.runtime import cache
from app.workflows.runtime.models import fetched
from inference.backbones.whisper import WHISPER, Whisper
from inference.view_switch import voice
from inference.view_switch.voice import SAMPLE_RATE, TICK_SAMPLES, Ticks

_VERSION = 2
_BLOCK_SECONDS = 20
_SHORTEST_SECONDS = Fraction(1, 2)
_MOST_WINDOWS_A_BATCH = 8


def narration(project: Project, transcript: Path | None, *, on_progress: OnProgress) -> tuple[Word, ...]:
    """From the transcript if there is one, and otherwise by speech recognition of the project's sound."""
    if transcript:
        return read_transcript(transcript, float(project.take_duration))
    listener, words = Transcriber(on_progress), []
    uncovered = [Span(ZERO, project.take_duration)]
    for source in project.sound:
        for clip in (clip for clip in project.camera(source.camera).clips if clip.media.tracks):
            track = clip.media.track_or_last(source.track)
            for part in filter(None, map(clip.span.overlap, uncovered)):
                if part.duration < _SHORTEST_SECONDS:
                    continue
                # Whole seconds, so that a nudge of the sync finds the same entry in the cache.
                start, end = (
                    math.floor(clip.to_source_time(part.start)),
                    math.ceil(clip.to_source_time(part.end)),
                )
                offset, stretch, first, last = map(float, (clip.offset, clip.stretch, part.start, part.end))
                for word in listener.words(clip.media, track, range(start, end)):
                    begins, ends = offset + word.start * stretch, offset + word.end * stretch
                    if first <= (begins + ends) / 2 < last:
                        words.append(Word(round(max(begins, 0), 3), round(ends, 3), word.text))
            uncovered = [rest for span in uncovered for rest in span.without([clip.span])]
    return tuple(sorted(words, key=lambda word: word.start))


class Transcriber:
    """Transcribes sound.

    It loads Whisper once, and only on finding possible speech that is not in the cache.
    """

    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress
        self._whisper: Whisper | None = None

    def words(self, media: MediaFile, track: int, seconds: range) -> list[Word]:
        """In source time."""
        path = cache.entry("words", media, track, seconds, WHISPER.revision, _VERSION)
        found = cache.cached(path, lambda: self._recognised(media, track, seconds))
        return [
            Word(start, end, text)
            for (start, end), text in zip(found["times"].tolist(), found["texts"].tolist(), strict=True)
        ]

    def _recognised(self, media: MediaFile, track: int, seconds: range) -> cache.Arrays:
        times, texts = [], []
        with closing(SoundReader(media, track, SAMPLE_RATE)) as reader:

            def read(first_tick: int, ticks: int) -> FloatArray:
                start = seconds.start * SAMPLE_RATE + first_tick * TICK_SAMPLES
                return to_mono(reader.read(start, ticks * TICK_SAMPLES))

            blocks = []
            for done in range(0, len(seconds), _BLOCK_SECONDS):
                self._on_progress(Progress("Listening for speech", done / len(seconds)))
                length = min(_BLOCK_SECONDS, len(seconds) - done)
                blocks.append(
                    voice.level_and_pitch(read(done * voice.TICKS_A_SECOND, length * voice.TICKS_A_SECOND))
                )
            voice_levels = np.concatenate(blocks)
            loud = voice.sounding(voice_levels)
            for ticks, peak, text in self._transcribed(voice.windows(voice_levels), read):
                times.append(voice.spoken_part(ticks, peak, loud))
                texts.append(text)
        return {"times": np.reshape(times, (-1, 2)) + seconds.start, "texts": np.array(texts, str)}

    def _transcribed(
        self, windows: list[Ticks], read: Callable[[int, int], FloatArray]
    ) -> Iterator[tuple[Ticks, int, str]]:
        if not windows:
            return
        if self._whisper is None:
            with fetched(WHISPER, self._on_progress) as folder:
                self._on_progress(Progress("Transcribing", 0))
                self._whisper = Whisper(folder)
        whisper, lanes = self._whisper, self._whisper.device.lanes
        rounds = math.ceil(len(windows) / (lanes * _MOST_WINDOWS_A_BATCH))
        size = math.ceil(len(windows) / (lanes * rounds))

        def sound_of(window: Ticks) -> FloatArray:
            unbroken = np.split(window, np.flatnonzero(np.diff(window) > 1) + 1)
            return np.concatenate([read(int(ticks[0]), len(ticks)) for ticks in unbroken])

        batches = (
            list(map(sound_of, windows[first : first + size])) for first in range(0, len(windows), size)
        )
        results = (words for _, batch in whisper.device.run(whisper.transcribe, batches) for words in batch)
        for done, (window, words) in enumerate(zip(windows, results, strict=True), 1):
            self._on_progress(Progress("Transcribing", done / len(windows)))
            last = len(window) - 1
            for text, first, end, peak in words:
                yield window[min(first, last) : max(end, first + 1)], window[min(peak, last)], text

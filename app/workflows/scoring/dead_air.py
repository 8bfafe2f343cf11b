"""The stretches of the footage with neither speech nor work."""

from collections.abc import Iterator, Sequence

import numpy as np

from app.base.arrays import FloatArray, runs
from app.edit.curves import STEP_SECONDS
from app.edit.moments import Blemish, Cleanup, Stretch
from app.edit.project import Word
from app.edit.weights import highlights as weights
from app.edit.weights import speech as speech_weights
from app.media.audio.levels import LEVELS_A_SECOND
from app.workflows.analysis.listening import TakeSpeech
from app.workflows.scoring.highlight_sound import has_sound
from app.workflows.scoring.steps import Steps
from app.workflows.scoring.work import Work


class Silences:
    """`power_db` is the sound's levels from take time 0, LEVELS_A_SECOND of them a second.

    A voice in `takes` is never silence, whether or not it was understood.
    """

    def __init__(
        self,
        cameras: Sequence[Steps],
        words: Sequence[Word],
        power_db: FloatArray,
        takes: Sequence[TakeSpeech],
    ) -> None:
        below_loud_db = weights.BELOW_LOUD_WITH_WORDS_DB if words else weights.BELOW_LOUD_DB
        self._live = live = np.zeros(len(power_db), bool)
        for first, end in runs(has_sound(power_db, below_loud_db=below_loud_db)):
            live[first:end] = end - first >= weights.SHORTEST_SOUND_LEVELS
        for stretch in [*((word.start, word.end) for word in words), *(s for t in takes for s in t.voiced())]:
            live[slice(*(max(round(time * LEVELS_A_SECOND), 0) for time in stretch))] = True
        self._work = [Work(steps, words) for steps in cameras]

    def dead_air(self) -> tuple[Stretch, ...]:
        live = self._live.copy()
        for work in self._work:
            live |= np.repeat(work.in_steps(), STEP_SECONDS * LEVELS_A_SECOND)
        take_end, handle = len(live) / LEVELS_A_SECOND, weights.DEAD_AIR_HANDLE_SECONDS
        return tuple(
            (round(start + handle * (start > 0), 2), round(end - handle * (end < take_end), 2))
            for start, end in (runs(~live) / LEVELS_A_SECOND).tolist()
            if end - start >= weights.SHORTEST_DEAD_AIR_SECONDS
        )

    def long_pauses(self, take: TakeSpeech) -> Iterator[Cleanup]:
        """A take in which nobody speaks has none."""
        first, last = (round(time * LEVELS_A_SECOND) for time in (take.start, take.end))
        for start, end in ((runs(~self._live[first:last]) + first) / LEVELS_A_SECOND).tolist():
            if end - start >= speech_weights.LONG_PAUSE_SECONDS and take.has_speech:
                yield from (_shortened(idle, take) for idle in self._idle(start, end))

    def _idle(self, start: float, end: float) -> Iterator[Stretch]:
        """The parts of a silence with no work in them. Reaching for a tool is part of the work."""
        is_brief = end - start < weights.SHORTEST_DEAD_AIR_SECONDS
        busy = sorted(one for work in self._work for one in work.during(start, end, only_close=is_brief))
        for low, high in [*busy, (end, end)]:
            if not busy or low - start >= weights.SHORTEST_DEAD_AIR_SECONDS:
                yield start, low
            start = max(start, high)


def _shortened(pause: Stretch, take: TakeSpeech) -> Cleanup:
    (start, end), slack = pause, 1 / LEVELS_A_SECOND
    opens, closes = start <= take.start + slack, end >= take.end - slack
    room = (take.start if opens else start, take.end if closes else end)
    first = room[0] + speech_weights.PAUSE_AFTER_SPEECH_SECONDS * (not opens)
    last = room[1] - speech_weights.PAUSE_BEFORE_SPEECH_SECONDS * (not closes)
    quarter = (last - first) / 4
    reason = f"A pause of {end - start:.1f} s, shortened."
    return Cleanup.rounded(Blemish.PAUSE, reason, (first, last), (first + quarter, last - quarter), room)

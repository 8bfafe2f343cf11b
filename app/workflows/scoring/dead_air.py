"""The stretches of a take with neither speech nor work."""

from collections.abc import Sequence

import numpy as np

from app.base.arrays import FloatArray, runs
from app.edit.curves import STEP_SECONDS
from app.edit.moments import Stretch
from app.edit.project import Word
from app.edit.take import Role
from app.media.audio.levels import LEVELS_A_SECOND
from app.workflows.scoring.steps import Steps
from inference.highlight.cues import shows_work
from inference.highlight.sound import heard

_SHORTEST_SECONDS = 2.5  # A shorter pause belongs to the telling.
_BREATH_SECONDS = 0.4  # Left at each end.
# Without words, any voice must be found by its level. With them, only loud work is, and not soft music.
_HEARD_WITHIN_DB, _HEARD_BESIDE_WORDS_DB = 25, 8
_SHORTEST_SOUND_LEVELS = 3
_LULL_STEPS = 2  # Reaching for a tool is part of the work.


def dead_air(cameras: Sequence[Steps], words: Sequence[Word], power_db: FloatArray) -> tuple[Stretch, ...]:
    sounding = heard(power_db, within_db=_HEARD_BESIDE_WORDS_DB if words else _HEARD_WITHIN_DB)
    live = np.zeros(len(power_db), bool)
    for first, end in runs(sounding):
        live[first:end] = end - first >= _SHORTEST_SOUND_LEVELS
    for word in words:
        live[slice(*(max(round(time * LEVELS_A_SECOND), 0) for time in (word.start, word.end)))] = True
    for steps in cameras:
        working = (
            steps.of(shows_work(steps.pictures, is_worn=steps.camera.role is Role.EGO).astype(float)) > 0.25
        )
        for first, end in runs(~working):
            working[first:end] = end - first <= _LULL_STEPS
        live |= np.repeat(working, STEP_SECONDS * LEVELS_A_SECOND)
    take_end = len(live) / LEVELS_A_SECOND
    return tuple(
        (round(start + _BREATH_SECONDS * (start > 0), 2), round(end - _BREATH_SECONDS * (end < take_end), 2))
        for start, end in (runs(~live) / LEVELS_A_SECOND).tolist()
        if end - start >= _SHORTEST_SECONDS
    )

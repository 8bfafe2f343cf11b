"""The stretches of a take with neither speech nor work."""

from collections.abc import Sequence

import numpy as np

from app.base.arrays import FloatArray, runs
from app.edit.curves import STEP_SECONDS
from app.edit.moments import Stretch
from app.edit.project import Word
from app.edit.take import Role
from app.edit.weights import highlights as weights
from app.media.audio.levels import LEVELS_A_SECOND
from app.workflows.scoring.highlight_motion import shows_work
from app.workflows.scoring.highlight_sound import has_sound
from app.workflows.scoring.steps import Steps


def dead_air(cameras: Sequence[Steps], words: Sequence[Word], power_db: FloatArray) -> tuple[Stretch, ...]:
    """`power_db` is the sound's levels from take time 0, LEVELS_A_SECOND of them a second."""
    below_loud_db = weights.BELOW_LOUD_WITH_WORDS_DB if words else weights.BELOW_LOUD_DB
    live = np.zeros(len(power_db), bool)
    for first, end in runs(has_sound(power_db, below_loud_db=below_loud_db)):
        live[first:end] = end - first >= weights.SHORTEST_SOUND_LEVELS
    for word in words:
        live[slice(*(max(round(time * LEVELS_A_SECOND), 0) for time in (word.start, word.end)))] = True
    for steps in cameras:
        at_samples = shows_work(steps.pictures, is_ego=steps.camera.role is Role.EGO)
        working = steps.resample(at_samples.astype(float)) > weights.WORK_SHARE_OF_STEP
        for first, end in runs(~working):
            working[first:end] = end - first <= weights.LONGEST_LULL_STEPS
        live |= np.repeat(working, STEP_SECONDS * LEVELS_A_SECOND)
    take_end, handle = len(live) / LEVELS_A_SECOND, weights.DEAD_AIR_HANDLE_SECONDS
    return tuple(
        (round(start + handle * (start > 0), 2), round(end - handle * (end < take_end), 2))
        for start, end in (runs(~live) / LEVELS_A_SECOND).tolist()
        if end - start >= weights.SHORTEST_DEAD_AIR_SECONDS
    )

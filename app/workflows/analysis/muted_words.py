"""Noticing words that were muted in a source after a project was saved without that source's digest."""

import math
from fractions import Fraction

import numpy as np

from app.base.arrays import runs
from app.edit.project import Project
from app.edit.take import MediaFile
from app.media.audio.levels import LEVELS_A_SECOND, SILENCE_DB
from app.workflows.analysis import sound

_SAME_PAUSE_SECONDS = 0.1
_PAUSE_MARGIN_SECONDS = 0.3  # A pause is recorded this far inside a long quiet stretch.


def muted_file(project: Project) -> MediaFile | None:
    """A file of the master sound that is now digital silence under a word, where it had no such pause.

    Projects of 0.1.0 hold no digests, but they do hold the sound's pauses. Silence that was always there,
    as behind a noise gate, has the same pauses now as then.
    """
    if not (project.words and project.sound and project.curves.pauses):
        return None
    master, seconds = project.camera(project.sound[0].camera), math.ceil(project.take_duration)
    heard = [clip.media for source in project.sound for clip in project.camera(source.camera).clips]
    if all(clip.media.digest for clip in master.clips) or not all(media.path.is_file() for media in heard):
        return None
    peaks = sound.camera_levels(master, project.sound[0].track, seconds * LEVELS_A_SECOND)[:, 1]
    middles = np.array([(word.start + word.end) / 2 for word in project.words])
    then, now = (
        np.array(project.curves.pauses),
        np.array(sound.pauses(sound.take_levels(project, seconds)[:, 0])),
    )
    for start, end in (runs(peaks <= SILENCE_DB + 1) / LEVELS_A_SECOND).tolist():
        if ((start < middles) & (middles < end)).any():
            nearby = now[(start - _PAUSE_MARGIN_SECONDS <= now) & (now <= end + _PAUSE_MARGIN_SECONDS)]
            if any(np.abs(then - pause).min() > _SAME_PAUSE_SECONDS for pause in nearby):
                return master.clip_at(Fraction((start + end) / 2)).media
    return None

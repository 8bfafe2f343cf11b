"""The take's highlight score, from all of its cameras and its sound."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from app.base.arrays import FloatArray
from app.base.progress import Notice, OnProgress
from app.base.time import ZERO, Span, merged
from app.edit.curves import STEP_SECONDS, Fault, Score, Term
from app.edit.moments import Moments, Stretch
from app.edit.project import Project
from app.media.audio.levels import LEVELS_A_SECOND
from app.media.reading.hilights import hilight_times
from app.workflows.scoring.dead_air import dead_air
from app.workflows.scoring.highlight_model import HighlightModel
from app.workflows.scoring.query import query_matches
from app.workflows.scoring.steps import Steps, cues
from inference.arrays import smoothed
from inference.highlight.cues import action, fumbling, has_subject, sudden, waiting
from inference.highlight.likeness import among_their_like, look_numbers, shot_changes
from inference.highlight.ranker import rank, shipped
from inference.highlight.sound import bursts

# The most that each adds or takes away, in standard deviations of the ranker's score.
_ACTION, _SOUND, _WAITING, _FUMBLING, _HILIGHT, _MATCH = 0.75, 0.8, 0.9, 0.8, 3.0, 5.0
_SUDDEN = 2.0  # Smoothing halves it.
_TASTE = 3.0  # A taught ranker spreads new footage a third as far as the examples that set its scale.
_BESIDE_A_QUERY = 0.4  # What is left of the other terms.
_BEFORE_HILIGHT_SECONDS, _AFTER_HILIGHT_SECONDS = 3, 2
_WELL_WORTH_SEEING = -0.5  # A picture ranked above this is soft or dim, and not spoiled.

_Terms = list[tuple[str, FloatArray]]


def highlight_curves(
    project: Project, cameras: Sequence[Steps], levels: FloatArray, on_progress: OnProgress, *, draft: bool
) -> tuple[Score, Moments]:
    """Centred on the whole take, so that its files compare. `levels` is from `sound.take_levels`.

    A draft is scored while analysis still runs: quickly, and on the footage seen so far.
    """
    reel = project.reel_taste
    looks = [rank(shipped(), steps.pictures.embeddings) for steps in cameras]
    faults = [_faults(steps, look) for steps, look in zip(cameras, looks, strict=True)]
    views = _Views(cameras, faults)
    subjects = list(map(has_subject, looks))
    moving = [action(steps.pictures) / 3 * seen for steps, seen in zip(cameras, subjects, strict=True)]
    count = len(cameras[0].seen)
    noises = bursts(*levels.T.reshape(2, count, LEVELS_A_SECOND * STEP_SECONDS))
    subject = views.mean(subjects)
    likes = [among_their_like(look, s.pictures.embeddings) for s, look in zip(cameras, looks, strict=True)]
    spoilers = [
        _FUMBLING * fumbling(steps.pictures) + _WAITING * waiting(like.seconds)
        for steps, like in zip(cameras, likes, strict=True)
    ]
    stirs = views.mean_of_steps([steps.most(motion) for steps, motion in zip(cameras, moving, strict=True)])
    terms = [
        ("Looks like a highlight.", views.centred([like.steadied for like in likes])),
        ("Lively action.", _ACTION * views.centred(moving)),
        ("Unlike the rest of the footage.", -views.centred(spoilers)),
        ("A burst of sound.", _SOUND * smoothed(noises) * subject),
        (
            "Something sudden happens.",
            _SUDDEN * smoothed(np.maximum(sudden(noises * subject), sudden(stirs))),
        ),
    ]
    if draft:
        return Score(cues(terms), _shared_faults(cameras, faults)), Moments()

    if reel.model:
        terms = _with_taste(terms, HighlightModel.named(reel.model), views, on_progress)
    if hilights := _hilights(project):
        terms.append(("You pressed HiLight here.", _HILIGHT * _around(hilights, count)))
    matches: FloatArray = np.zeros(0)
    if reel.query.strip():
        matches, hilights = query_matches(reel.query, cameras, on_progress), ()
        terms = [*_scaled(terms, _BESIDE_A_QUERY), (f'Matches "{reel.query.strip()}".', _MATCH * matches)]
    moments = Moments(
        matches=tuple(matches.astype(float).round(3).tolist()),
        looks=_looks(cameras),
        changes=_changes(cameras[0]) if len(cameras) == 1 else (),
        dead_air=dead_air(cameras, project.words, levels[:, 0]) if reel.tighten else (),
        hilights=hilights,
    )
    return Score(cues(terms), _shared_faults(cameras, faults)), moments


class _Views:
    """Joins what the cameras say of each step. One that is spoiled has no say while another is not."""

    def __init__(self, cameras: Sequence[Steps], faults: Sequence[tuple[Fault, ...]]) -> None:
        self.cameras = cameras
        seen = np.array([steps.seen for steps in cameras])
        flat = (Term("", (0.0,) * seen.shape[1]),)
        usable = seen & np.array([Score(flat, found).fault_counts() == 0 for found in faults])
        self._counted = np.where(usable.any(axis=0), usable, seen)

    def mean(self, by_camera: Sequence[FloatArray]) -> FloatArray:
        return self.mean_of_steps([s.of(found) for s, found in zip(self.cameras, by_camera, strict=True)])

    def mean_of_steps(self, by_camera: Sequence[FloatArray]) -> FloatArray:
        return np.asarray(
            (np.array(by_camera) * self._counted).sum(axis=0) / np.maximum(self._counted.sum(axis=0), 1)
        )

    def centred(self, by_camera: Sequence[FloatArray]) -> FloatArray:
        """Each camera about its own mean, or the score would jump wherever one starts or stops."""
        return smoothed(self.mean([values - values.mean() for values in by_camera]))


def _with_taste(terms: _Terms, taste: HighlightModel, views: _Views, on_progress: OnProgress) -> _Terms:
    if not taste.weight:
        on_progress(Notice(f'"{taste.name}" did no better than chance, so it has no say. Teach it more.'))
        return terms
    liked = views.centred([taste.scores(steps, on_progress) for steps in views.cameras])
    return [
        *_scaled(terms, 1 - taste.weight),
        (f'Like what you taught "{taste.name}".', _TASTE * taste.weight * liked),
    ]


def _scaled(terms: _Terms, by: float) -> _Terms:
    return [(reason, by * values) for reason, values in terms]


def _hilights(project: Project) -> tuple[float, ...]:
    clips = (clip for camera in project.picture_cameras for clip in camera.clips)
    times = {float(clip.to_take_time(Fraction(time))) for clip in clips for time in hilight_times(clip.media)}
    return tuple(sorted(round(time, 3) for time in times if time >= 0))


def _around(hilights: Sequence[float], count: int) -> FloatArray:
    marked = np.zeros(count)
    for time in hilights:
        first = max(int((time - _BEFORE_HILIGHT_SECONDS) / STEP_SECONDS), 0)
        marked[first : int((time + _AFTER_HILIGHT_SECONDS) / STEP_SECONDS) + 1] = 1
    return smoothed(marked)


def _looks(cameras: Sequence[Steps]) -> tuple[int, ...]:
    """By the camera that sees most variety, since a tripod's picture always looks the same."""
    numbers, steps = max(
        ((look_numbers(s.pictures.embeddings), s) for s in cameras), key=lambda n: n[0].max()
    )
    nearest = np.rint(steps.of(np.arange(len(numbers), dtype=float))).astype(int)
    return tuple(np.where(steps.seen, numbers[nearest] + 1, 0).tolist())


def _changes(steps: Steps) -> tuple[Stretch, ...]:
    times, (plain, possible), changes = steps.pictures.times, shot_changes(steps.pictures), {}
    for index in np.flatnonzero(plain).tolist():
        changes[index] = float(times[index]), float(times[index + 1])
    # Between two files the very frame is known. Chapters of one recording show no change there.
    changed = plain | possible
    for clip in steps.camera.clips[1:]:
        index = bisect_right(times, float(clip.offset) - 1e-6) - 1
        if 0 <= index < len(changed) and changed[index]:
            changes[index] = (min(float(clip.offset), float(times[index + 1])),) * 2
    # Where chapters overlap by a frame, times can run backwards.
    ordered = np.maximum.accumulate(np.ravel([changes[index] for index in sorted(changes)]).clip(0).round(4))
    return tuple((before, after) for before, after in ordered.reshape(-1, 2).tolist())


def _faults(steps: Steps, looks: FloatArray) -> tuple[Fault, ...]:
    """Blur and dimness are judged against the camera's best, unfairly to fast action or a softer file."""
    times = steps.pictures.times

    def is_spoiled(fault: Fault) -> bool:
        within = looks[
            slice(*np.searchsorted(times, [float(fault.span.start) - 0.01, float(fault.span.end)]))
        ]
        return fault.state == "black" or not len(within) or bool(np.median(within) < _WELL_WORTH_SEEING)

    return tuple(filter(is_spoiled, steps.faults()))


def _shared_faults(cameras: Sequence[Steps], faults: Sequence[tuple[Fault, ...]]) -> tuple[Fault, ...]:
    """Where no camera has a usable picture."""
    if len(cameras) == 1:
        return faults[0]
    usable = merged(
        part
        for steps, found in zip(cameras, faults, strict=True)
        for clip in steps.camera.clips
        for part in clip.span.without(fault.span for fault in found)
    )
    unusable = Span(ZERO, Fraction(len(cameras[0].seen) * STEP_SECONDS)).without(usable)
    return tuple(
        Fault(part, fault.state)
        for found in faults
        for fault in found
        for part in filter(None, map(fault.span.overlap, unusable))
    )

"""The take's highlight score and its moments, from all of its cameras and its sound."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from app.base.arrays import FloatArray
from app.base.progress import Notice, OnProgress
from app.base.time import ZERO, Span, merged
from app.edit.curves import STEP_SECONDS, Fault, Score
from app.edit.moments import Cleanup, Moments, ReelTaste, Stretch
from app.edit.project import Project
from app.edit.weights import highlights as weights
from app.media.audio.levels import LEVELS_A_SECOND
from app.media.reading.hilights import hilight_times
from app.workflows.analysis.narration import words_of
from app.workflows.analysis.shot_changes import shot_changes
from app.workflows.cleaning.evidence import SpeechEvidence, speech_evidence
from app.workflows.scoring.cue import as_terms
from app.workflows.scoring.dead_air import Silences
from app.workflows.scoring.highlight_cues import highlight_terms
from app.workflows.scoring.highlight_evidence import CameraScores, HighlightEvidence
from app.workflows.scoring.highlight_model import HighlightModel
from app.workflows.scoring.query import query_matches
from app.workflows.scoring.steps import Steps
from inference.highlight.ranker import rank, shipped
from inference.highlight.similarity import clusters


def highlight_curves(
    project: Project, cameras: Sequence[Steps], levels: FloatArray, on_progress: OnProgress, *, draft: bool
) -> tuple[Score, Moments]:
    """Centred on the whole take, so that its files compare. `levels` is from `sound.take_levels`.

    A draft is scored while analysis still runs: quickly, and on the footage seen so far.
    """
    taste = project.reel_taste
    power_db, peak_db = levels.T.reshape(2, -1, LEVELS_A_SECOND * STEP_SECONDS)
    evidence = HighlightEvidence(
        cameras=tuple(CameraScores(steps, rank(shipped(), steps.pictures.embeddings)) for steps in cameras),
        power_db=power_db,
        peak_db=peak_db,
        words=project.words,
    )
    if draft:
        return highlight_score(evidence, taste), Moments()
    if taste.model:
        evidence = _with_model(evidence, HighlightModel.named(taste.model), on_progress)
    matches = query_matches(taste.query, cameras, on_progress) if taste.query.strip() else None
    evidence = replace(evidence, hilights=_hilights(project), matches=matches)
    return highlight_score(evidence, taste), moments_of(
        evidence, taste, speech_evidence(project, on_progress)
    )


def highlight_score(evidence: HighlightEvidence, taste: ReelTaste) -> Score:
    terms = as_terms(highlight_terms(evidence), query=taste.query.strip(), model=taste.model)
    return Score(terms, _shared_faults(evidence))


def moments_of(evidence: HighlightEvidence, taste: ReelTaste, speech: SpeechEvidence) -> Moments:
    cameras, matches = [camera.steps for camera in evidence.cameras], evidence.matches
    dead_air, cleanups = _unwanted(evidence, taste, speech)
    return Moments(
        matches=() if matches is None else tuple(matches.astype(float).round(3).tolist()),
        looks=_view_clusters(cameras),
        changes=_changes(cameras[0]) if len(cameras) == 1 else (),
        dead_air=dead_air,
        cleanups=cleanups,
        # These get a keep each. With a query, HiLight marks only raise the score.
        hilights=evidence.hilights if matches is None else (),
    )


def _unwanted(
    evidence: HighlightEvidence, taste: ReelTaste, speech: SpeechEvidence
) -> tuple[tuple[Stretch, ...], tuple[Cleanup, ...] | None]:
    """The dead air, and what cleaning proposes."""
    if not taste.tighten and speech.cleanups is None:
        return (), None
    words = words_of(speech.takes) or evidence.words
    cameras = [camera.steps for camera in evidence.cameras]
    silences = Silences(cameras, words, evidence.power_db.ravel(), speech.takes)
    dead_air = silences.dead_air() if taste.tighten else ()
    if speech.cleanups is None:
        return dead_air, None
    pauses = (pause for take in speech.takes for pause in silences.long_pauses(take))
    return dead_air, tuple(sorted([*speech.cleanups, *pauses], key=lambda cleanup: cleanup.span))


def _with_model(
    evidence: HighlightEvidence, model: HighlightModel, on_progress: OnProgress
) -> HighlightEvidence:
    if not model.weight:
        on_progress(Notice(f'"{model.name}" did no better than chance, so it has no say. Teach it more.'))
        return evidence
    cameras = (replace(c, taught_scores=model.scores(c.steps, on_progress)) for c in evidence.cameras)
    return replace(evidence, cameras=tuple(cameras), taught_weight=model.weight)


def _hilights(project: Project) -> tuple[float, ...]:
    clips = (clip for camera in project.picture_cameras for clip in camera.clips)
    times = {float(clip.to_take_time(Fraction(time))) for clip in clips for time in hilight_times(clip.media)}
    return tuple(sorted(round(time, 3) for time in times if time >= 0))


def _view_clusters(cameras: Sequence[Steps]) -> tuple[int, ...]:
    """For each step, by the camera that sees most variety, since a tripod's picture always looks the same."""
    by_camera = ((clusters(s.pictures.embeddings, weights.SAME_VIEW_DISTANCE), s) for s in cameras)
    numbers, steps = max(by_camera, key=lambda found: found[0].max())
    nearest = np.rint(steps.resample(np.arange(len(numbers), dtype=float))).astype(int)
    return tuple(np.where(steps.seen, numbers[nearest] + 1, 0).tolist())


def _changes(steps: Steps) -> tuple[Stretch, ...]:
    times, (certain, possible), changes = steps.pictures.times, shot_changes(steps.pictures), {}
    for index in np.flatnonzero(certain).tolist():
        changes[index] = float(times[index]), float(times[index + 1])
    # A change between two files is known to the frame. Chapters of one recording show no change there.
    changed = certain | possible
    for clip in steps.camera.clips[1:]:
        index = bisect_right(times, float(clip.offset) - 1e-6) - 1
        if 0 <= index < len(changed) and changed[index]:
            changes[index] = (min(float(clip.offset), float(times[index + 1])),) * 2
    # Where chapters overlap by a frame, times can run backwards.
    ordered = np.maximum.accumulate(np.ravel([changes[index] for index in sorted(changes)]).clip(0).round(4))
    return tuple((before, after) for before, after in ordered.reshape(-1, 2).tolist())


def _shared_faults(evidence: HighlightEvidence) -> tuple[Fault, ...]:
    """Where no camera has a usable picture."""
    if len(cameras := evidence.cameras) == 1:
        return cameras[0].faults
    usable = merged(
        part
        for camera in cameras
        for clip in camera.steps.camera.clips
        for part in clip.span.without(fault.span for fault in camera.faults)
    )
    unusable = Span(ZERO, Fraction(evidence.step_count * STEP_SECONDS)).without(usable)
    return tuple(
        Fault(part, fault.state)
        for camera in cameras
        for fault in camera.faults
        for part in filter(None, map(fault.span.overlap, unusable))
    )

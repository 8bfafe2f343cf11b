"""The cues of the highlight score.

To add one, write a function from the evidence to a value for each step, list it in `FOOTAGE_CUES`, and give
its id a weight in app/edit/weights/highlights.py.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from app.base.arrays import FloatArray
from app.edit.curves import STEP_SECONDS
from app.edit.weights import highlights as weights
from app.workflows.scoring.cue import Cue, weighted
from app.workflows.scoring.highlight_evidence import CameraScores, HighlightEvidence
from app.workflows.scoring.highlight_motion import camera_swing
from inference.arrays import smoothed

type HighlightCue = Cue[HighlightEvidence]


def _ranker(evidence: HighlightEvidence) -> FloatArray:
    """One picture's score is noisy, so it is pulled towards the scores of similar pictures."""
    return evidence.centred(
        lambda camera: camera.ranker_scores + weights.PULL_TO_SIMILAR * camera.similar.score_gap
    )


def _action(evidence: HighlightEvidence) -> FloatArray:
    return evidence.centred(lambda camera: camera.action)


def _unusual(evidence: HighlightEvidence) -> FloatArray:
    """Against a view that the camera shows for long, and against a camera that is swung about."""

    def penalty(camera: CameraScores) -> FloatArray:
        brief, long = weights.BRIEF_VIEW_SECONDS, weights.LONG_VIEW_SECONDS
        seconds = np.minimum(camera.similar.counts, long)  # There is about one sample a second.
        long_view: FloatArray = np.log1p(seconds / brief) / np.log1p(long / brief)
        return weights.SWING_PENALTY * camera_swing(camera.pictures) + weights.LONG_VIEW_PENALTY * long_view

    return -evidence.centred(penalty)


def _sound_burst(evidence: HighlightEvidence) -> FloatArray:
    return smoothed(evidence.bursts) * evidence.has_subject


def _sudden(evidence: HighlightEvidence) -> FloatArray:
    """A lone bang or movement, which the smoothing of the other cues would bury."""
    motion = evidence.mean(lambda camera: camera.steps.maximum(camera.action))
    sound = evidence.bursts * evidence.has_subject
    return smoothed(np.maximum(_above_surroundings(sound), _above_surroundings(motion)))


def _above_surroundings(values: FloatArray) -> FloatArray:
    """How far each step exceeds all others nearby, but for its two neighbours, which may share its event."""
    within = weights.SUDDEN_WITHIN_STEPS
    around = sliding_window_view(np.pad(values, within), 2 * within + 1)
    others = np.abs(np.arange(-within, within + 1)) > 1
    return np.asarray(np.maximum(values - around.max(axis=1, where=others, initial=0), 0))


def _taught(evidence: HighlightEvidence) -> FloatArray | None:
    def scores(camera: CameraScores) -> FloatArray:
        assert camera.taught_scores is not None
        return camera.taught_scores

    return evidence.taught_weight * evidence.centred(scores) if evidence.taught_weight else None


def _hilight(evidence: HighlightEvidence) -> FloatArray | None:
    if not evidence.hilights:
        return None
    marked = np.zeros(evidence.step_count)
    for time in evidence.hilights:
        first = max(int((time - weights.BEFORE_HILIGHT_SECONDS) / STEP_SECONDS), 0)
        marked[first : int((time + weights.AFTER_HILIGHT_SECONDS) / STEP_SECONDS) + 1] = 1
    return smoothed(marked)


def _query(evidence: HighlightEvidence) -> FloatArray | None:
    return evidence.matches


# What Cutaway itself makes of the footage.
FOOTAGE_CUES: tuple[HighlightCue, ...] = (
    Cue("ranker", "Looks like a highlight.", _ranker),
    Cue("action", "Lively action.", _action),
    Cue("unusual", "Unlike the rest of the footage.", _unusual),
    Cue("sound_burst", "A burst of sound.", _sound_burst),
    Cue("sudden", "Something sudden happens.", _sudden),
)
# What the user has taught, marked or asked for.
_QUERY: HighlightCue = Cue("query", 'Matches "{query}".', _query)
CUES: tuple[HighlightCue, ...] = (
    *FOOTAGE_CUES,
    Cue("taught", 'Like what you taught "{model}".', _taught),
    Cue("hilight", "You pressed HiLight here.", _hilight),
    _QUERY,
)


def highlight_terms(evidence: HighlightEvidence) -> dict[HighlightCue, FloatArray]:
    """What each cue adds at each step. Footage cues give way to a highlight model, and all to a query."""
    terms = weighted(CUES, weights.CUE_WEIGHTS, evidence)
    for cue in terms:
        if cue in FOOTAGE_CUES:
            terms[cue] *= 1 - evidence.taught_weight
        if _QUERY in terms and cue is not _QUERY:
            terms[cue] *= weights.SHARE_BESIDE_QUERY
    return terms

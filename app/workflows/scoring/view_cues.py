"""The cues that choose the camera.

To add one, write a function of the evidence that gives a value from 0 to 1 for each step, list it below, and
give its id a weight in app/edit/weights/views.py.
"""

import numpy as np

from app.base.arrays import FloatArray
from app.edit.weights import views as weights
from app.workflows.scoring.cue import Cue
from app.workflows.scoring.tripod_measures import frontness, subject_wholeness
from app.workflows.scoring.view_evidence import CameraEvidence, TakeEvidence
from app.workflows.scoring.view_measures import clarity


def _hands_at_work(take: TakeEvidence) -> FloatArray:
    return _left_to_pictures(take) * np.maximum(2 * take.hand_activity - 1, 0)


def _no_close_work(take: TakeEvidence) -> FloatArray:
    return _left_to_pictures(take) * np.maximum(1 - 2 * take.hand_activity, 0)


def _left_to_pictures(take: TakeEvidence) -> FloatArray:
    """The share of the choice that the narration leaves: all of it in silence, little in a clear sentence."""
    return 1 - weights.NARRATION_OVERRULES * np.minimum(np.abs(take.topic) / weights.CLEAR_TOPIC, 1)


def _narration_about_work(take: TakeEvidence) -> FloatArray | None:
    return np.maximum(take.topic, 0) if take.topic.any() else None


def _narration_to_viewer(take: TakeEvidence) -> FloatArray | None:
    return np.maximum(-take.topic, 0) if take.topic.any() else None


def _style_close(take: TakeEvidence) -> FloatArray | None:
    return None if take.style_preference is None else take.style_share * (take.style_preference > 0)


def _style_wide(take: TakeEvidence) -> FloatArray | None:
    return None if take.style_preference is None else take.style_share * (take.style_preference < 0)


def _best_view_of_hands(camera: CameraEvidence) -> FloatArray:
    return camera.hand_activity


def _clear_picture(camera: CameraEvidence) -> FloatArray:
    return camera.steps.averaged(clarity(camera.steps.pictures), weights.SPREAD_SECONDS)


def _fills_frame(camera: CameraEvidence) -> FloatArray:
    return np.full(len(camera.steps.middles), camera.frame_share)


def _presenter_front(camera: CameraEvidence) -> FloatArray | None:
    if camera.subject is None:
        return None
    # The model often scores a distant or half-hidden figure as facing the camera, and it is a poor view even
    # when that is true. So a small subject earns less.
    front = frontness(camera.steps.pictures, camera.subject) * np.sqrt(camera.subject_size)
    return camera.steps.averaged(front, weights.SPREAD_SECONDS)


def _presenter_large(camera: CameraEvidence) -> FloatArray | None:
    return camera.steps.averaged(camera.subject_size, weights.SPREAD_SECONDS) if camera.subject else None


def _presenter_whole(camera: CameraEvidence) -> FloatArray | None:
    if camera.subject is None:
        return None
    whole = subject_wholeness(camera.steps.pictures, camera.subject) * camera.presence
    return camera.steps.averaged(whole, weights.SPREAD_SECONDS)


# Ego against exo. Each adds to the score of every camera of its kind.
FOR_EGO: tuple[Cue[TakeEvidence], ...] = (
    Cue("hands_at_work", "The hands are at work.", _hands_at_work),
    Cue("narration_about_work", "The narration is about the work in hand.", _narration_about_work),
)
FOR_EXO: tuple[Cue[TakeEvidence], ...] = (
    Cue("no_close_work", "No close work to show, so the wider view.", _no_close_work),
    Cue("narration_to_viewer", "The presenter is talking to the viewer.", _narration_to_viewer),
)

# The style's share of the choice is taken from the cues above, and given to these.
STYLE_FOR_EGO = Cue("style_close", "{style} goes close here.", _style_close)
STYLE_FOR_EXO = Cue("style_wide", "{style} goes wide here.", _style_wide)

# Among cameras of one kind. These never favour one kind over the other.
AMONG_EGOS: tuple[Cue[CameraEvidence], ...] = (
    Cue("best_view_of_hands", "Sees the hands best.", _best_view_of_hands),
)
AMONG_EXOS: tuple[Cue[CameraEvidence], ...] = (
    Cue("clear_picture", "Has the clearest picture.", _clear_picture),
    Cue("fills_frame", "Fills more of the frame.", _fills_frame),
    Cue("presenter_front", "Sees the presenter from the front.", _presenter_front),
    Cue("presenter_large", "Sees the presenter larger and less hidden.", _presenter_large),
    Cue("presenter_whole", "Keeps the presenter well inside the frame.", _presenter_whole),
)

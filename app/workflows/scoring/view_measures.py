"""What the choice of camera measures in pictures and narration, on the scales that its cues use."""

import cv2
import numpy as np

from app.base.arrays import FloatArray, Image
from app.edit.weights import views as weights
from app.workflows.scoring.faults import light
from app.workflows.scoring.steps import Steps, nearest_samples
from inference.heads import head_scores
from inference.measures import Pictures
from inference.view_switch.windows import Narration

_COMPARED_SAMPLES = 200


def signs_of_work(ego: Steps) -> dict[str, FloatArray]:
    """For each step, the signs that the camera shows hands at work. `WORK_WEIGHTS` weighs them."""
    hands = ego.averaged(head_scores("hands", ego.pictures.embeddings), weights.SPREAD_SECONDS)
    motion = ego.pictures.measure("camera_motion")
    return {
        "always": np.ones(len(hands)),
        "hands": hands,
        # Lenses and rooms differ, so the camera's own usual score says part of what its score means.
        "usual_hands": np.full(len(hands), np.median(hands[ego.seen] if ego.seen.any() else hands)),
        "restless": ego.averaged(motion / (motion + weights.HALF_RESTLESS_MOTION), weights.SPREAD_SECONDS),
    }


def clarity(exo: Pictures) -> FloatArray:
    """For each sample, from 0 to 1. It is 1 for any picture that is sharp, well exposed and steady."""
    return np.asarray(
        np.interp(exo.measure("sharpness"), *weights.CLARITY_BY_SHARPNESS)
        * np.interp(light(exo), weights.DIM_TO_LIT, (0, 1))
        * np.interp(exo.measure("blown"), weights.EXPOSED_TO_BLOWN, (1, 0))
        * np.interp(exo.measure("camera_motion"), weights.STEADY_TO_SHAKY, (1, 0))
    )


def about_the_work(narration: Narration, seconds: FloatArray) -> FloatArray:
    """At each time: 1 while the narration is about the work, -1 while it is talk, and 0 in a long silence."""
    if not len(narration.times):
        return np.zeros(len(seconds))
    topic = np.tanh(head_scores("work", narration.vectors) / weights.TOPIC_LOG_ODDS)
    topic *= np.abs(topic)  # Squared, so that an ambiguous sentence leaves the choice to the pictures.
    starts, ends = narration.times.T
    # An ambiguous sentence probably has the topic of the sentences around it.
    adjoins = np.concatenate([[0], starts[1:] - ends[:-1] < weights.NEIGHBOUR_GAP_SECONDS, [0]])
    neighbours = (np.roll(topic, 1) * adjoins[:-1] + np.roll(topic, -1) * adjoins[1:]) / 2
    topic += weights.TOPIC_FROM_NEIGHBOURS * (1 - np.abs(topic)) * neighbours
    latest = np.searchsorted(starts - weights.TOPIC_LEAD_IN_SECONDS, seconds, "right") - 1
    lingers = np.where(topic > 0, weights.WORK_LINGERS_SECONDS, weights.TALK_LINGERS_SECONDS)[latest]
    fade = np.clip((1 - (seconds - ends[latest]) / lingers) / weights.TOPIC_FADE_SHARE, 0, 1)
    return np.asarray(topic[latest] * fade * (latest >= 0))


def picture_similarity(one: Pictures, other: Pictures) -> float:
    """From 0 to 1: whether two cameras show so nearly the same picture that a cut between them would jump."""
    rows = np.flatnonzero((one.times >= other.times[0]) & (one.times <= other.times[-1]))
    if not len(rows):
        return 0.0
    rows = rows[:: len(rows) // _COMPARED_SAMPLES + 1]
    other_rows = nearest_samples(other, one.times[rows])
    pairs = zip(one.thumbnails[rows], other.thumbnails[other_rows], strict=True)
    layout = np.median([max(_correlation(a, b), _correlation(b, a)) for a, b in pairs])
    a, b = one.embeddings[rows].astype(np.float32), other.embeddings[other_rows].astype(np.float32)
    content = np.median((a * b).sum(1) / (np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1) + 1e-6))
    # Both must agree. Any two plain walls have the same layout, and two sides of a room the same content.
    same_layout = np.interp(layout, weights.SIMILAR_LAYOUT, (0, 1))
    return float(same_layout * np.interp(content, weights.SIMILAR_CONTENT, (0, 1)))


def _correlation(picture: Image, other: Image) -> float:
    """At the best alignment, allowing for a small shift or a little zoom."""
    (down, across), zoom = weights.SIMILAR_SHIFT_PIXELS, weights.SIMILAR_ZOOM
    templates = (
        other[down:-down, across:-across],
        cv2.resize(other, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA),
    )
    return max(float(cv2.matchTemplate(picture, part, cv2.TM_CCOEFF_NORMED).max()) for part in templates)

"""What the choice of camera measures in pictures and narration, on the scales that its cues use."""

import cv2
import numpy as np

from app.base.arrays import FloatArray, Image
from app.edit.weights import views as weights
from app.workflows.scoring.steps import nearest_samples
from inference.arrays import sigmoid, smoothed
from inference.heads import head_scores
from inference.measures import Pictures
from inference.view_switch.windows import Narration

_COMPARED_SAMPLES = 200


def hands_visible(ego: Pictures) -> FloatArray:
    """From 0 to 1. Judged mostly against the camera's own median, since lenses and rooms differ."""
    hands = head_scores("hands", ego.embeddings)
    median = np.median(hands)
    relative = hands - median + weights.HANDS_MEDIAN_BIAS * np.tanh(median)
    return smoothed(sigmoid(weights.HANDS_SLOPE * relative))


def steadiness(pictures: Pictures) -> FloatArray:
    """1 on a tripod, falling towards 0 in a swing of the head. A camera that always moves is allowed more."""
    motion = pictures.measure("camera_motion")
    unsteady = max(weights.UNSTEADY_MOTION, weights.UNSTEADY_TIMES_MEDIAN * float(np.median(motion)))
    return smoothed(1 / (1 + (motion / unsteady) ** 2))


def subject_size(exo: Pictures, boxes: FloatArray) -> FloatArray:
    """From 0 to 1, by the height of the subject's box. A subject behind furniture has a shorter box."""
    left, top, right, bottom = boxes.T
    size = np.minimum((bottom - top) / weights.FULL_SUBJECT_HEIGHT, 1)
    size = size * np.where((left == 0) | (right == 1), weights.AT_EDGE_SIZE_FACTOR, 1)
    # Boxes are found by motion, so they mean nothing while the camera itself moves.
    camera_moves = exo.measure("camera_motion") > weights.BOX_MOTION_LIMIT
    return smoothed(np.where(camera_moves, weights.UNKNOWN_SUBJECT_SIZE, size))


def frontness(facing_scores: FloatArray) -> FloatArray:
    """From 0 for a subject seen from behind, to 1 for one who faces the camera."""
    return sigmoid((facing_scores - weights.SIDE_ON_FACING) / weights.FACING_PER_LOG_ODDS)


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

"""Which cameras are first-person, from their pictures alone."""

from collections.abc import Sequence

import numpy as np

from app.edit.weights import views as weights
from inference.heads import head_scores
from inference.measures import Pictures


def are_first_person(cameras: Sequence[Pictures]) -> list[bool]:
    """The threshold is zero, unless the cameras fall clearly into two groups. Then it lies between them."""
    evidence = np.array([_first_person_evidence(pictures) for pictures in cameras])
    ordered = np.sort(evidence)
    gaps, middles = np.diff(ordered), (ordered[1:] + ordered[:-1]) / 2
    clarity = gaps - weights.ROLE_OFF_CENTRE_PENALTY * np.abs(middles)
    threshold = middles[clarity.argmax()] if len(gaps) and clarity.max() > weights.ROLE_CLEAR_GAP else 0.0
    return [bool(value > threshold) for value in evidence]


def _first_person_evidence(pictures: Pictures) -> float:
    """Above zero for a head or close-up camera."""
    appearance = float(np.median(head_scores("first_person", pictures.embeddings)))
    moving_share = float(np.mean(pictures.measure("camera_motion") > weights.ROLE_MOVING_MOTION))
    return appearance + weights.ROLE_MOTION_EVIDENCE * (2 * moving_share - 1)

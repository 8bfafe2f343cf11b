"""The pace that a user cuts at, from the shots to which they gave a length."""

import math

import numpy as np

from app.edit.decisions import Status
from app.edit.project import Project
from app.edit.weights import learning as weights
from app.edit.weights.views import MIN_SHOT_SECONDS, SLOWEST_PACE_SECONDS


def learned_pace(project: Project) -> float | None:
    """In seconds a shot. None unless it clearly differs from the pace that was asked for."""
    asked, angles = project.view_taste.shot_seconds, project.angles
    # The logarithms of the shots' lengths, over the pace that was asked for.
    timed: list[float] = []
    alone: list[float] = []
    accepted: list[float] = []
    for index, angle in enumerate(angles):
        if not (angle.status.locked and angle.teaches):
            continue
        log_ratio = math.log((float(angle.span.end) - float(angle.span.start)) / asked)
        if not angle.timed_at_pace:
            accepted.append(log_ratio)
        elif angle.timed_at_pace == asked:  # Setting the pace outright supersedes the shots timed before.
            # A short shot by itself is a cutaway, or the rest of a shot whose cut was put right.
            beside = (*angles[max(index - 1, 0) : index], *angles[index + 1 : index + 2])
            is_alone = log_ratio < 0 and not any(other.status is Status.OVERRIDDEN for other in beside)
            if log_ratio < math.log(weights.LONGEST_SHOT_PACES):
                (alone if is_alone else timed).append(log_ratio)
    if len(timed) < weights.LEAST_TIMED_SHOTS:
        return None
    if sum(timed) > 0:  # They ask for no quicker pace, but they do speak against a slower one.
        timed += alone
    usual, spread = float(np.mean(timed)), max(float(np.std(timed)), weights.LENGTH_SPREAD)
    if abs(usual) * math.sqrt(len(timed)) < weights.PACE_STANDARD_ERRORS * spread:
        return None
    # A proposed shot may be long because only one camera is good, so accepting it only holds the pace back.
    held = np.clip(accepted, min(usual, 0), max(usual, 0))
    shots = len(timed) + weights.ACCEPTED_COUNTS * len(held) + weights.PACE_PRIOR_SHOTS
    change = (sum(timed) + weights.ACCEPTED_COUNTS * float(held.sum())) / shots
    if abs(change) < math.log(weights.LEAST_PACE_CHANGE):
        return None
    pace = asked * weights.PACE_STEP ** round(change / math.log(weights.PACE_STEP))
    return min(max(round(2 * pace) / 2, MIN_SHOT_SECONDS), SLOWEST_PACE_SECONDS)

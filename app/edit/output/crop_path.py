"""Moving a crop as a camera operator would: still while it can be, and otherwise in eased pans."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.base.arrays import FloatArray
from app.edit.finish import Person, Sighting
from app.edit.output.crop_geometry import Pair
from app.edit.output.sightings import Seen, is_hands, prominence, reaches_from

# Set by eye. Distances are in crop widths or heights, and costs in seconds of losing the subject.
_CENTRE_CHOICES = 65
_DEAD_ZONE = 0.25  # How far a moving thing may be from the crop's centre at no cost.
_START_COST, _TRAVEL_COST = 0.3, 0.2  # Of starting a pan, and of each crop width that it travels.
_PAN_SECONDS = 2.0
_PATH_STEPS_A_SECOND = 20
_HEAD_MARGIN = 0.1  # Between a head and the crop's edge, at no cost.
_LOST_WITHIN = 0.15  # This much nearer to the edge, the head counts as lost.
_LARGEST_HEAD = 0.23  # As a radius. A close shot would otherwise follow every sway.
_OFF_CENTRE_COST = 0.2
_HEADROOM = 0.1  # Above a person who is taller than the crop.
_MOVEMENT_WEIGHT = 0.6  # Against a person's 1, in a shot with nobody in it.


class CropPath(NamedTuple):
    take_times: FloatArray
    across: FloatArray
    down: FloatArray

    def at(self, take_time: float) -> Pair:
        across, down = (round(float(np.interp(take_time, self.take_times, axis)), 5) for axis in self[1:])
        return across, down


class _Aim(NamedTuple):
    """Along one axis of the picture."""

    place: float  # Of the head, the hands or the thing that moves.
    radius: float
    best_centre: float


def path_after_movement(seen: Sequence[Seen], shares: Pair, haste: float) -> CropPath:
    """As in format 1. A shot that plays `haste` times faster than life pans no more often and no faster."""
    *axes, certainty = np.array([sighting[1:4] for _, sighting in seen]).T
    held = []
    for places, share in zip(axes, shares, strict=True):
        away = _distances(places, share)
        # The loss is capped, so that one wrong sighting cannot justify a pan there and back.
        lost = np.clip((away - _DEAD_ZONE) * 2, 0, 0.6) + 0.1 * np.minimum(away, 1) ** 2
        held.append(_centres(share)[_steadiest((certainty / haste)[:, None] * lost, share)])
    return _eased(seen, held, haste)


def path_after_people(
    seen: Sequence[Seen], shares: Pair, haste: float, *, aspect: float, is_close_up: bool
) -> CropPath:
    """Everyone pulls the crop, the most prominent by far the most. With nobody, it follows movement."""
    rows, weights, aims = _pulls([sighting for _, sighting in seen], shares, aspect, is_close_up)
    held = []
    for axis, share in enumerate(shares):
        places, radii, best_centres = np.array([aim[axis] for aim in aims]).T
        away = np.abs(places[:, None] - _centres(share)) / share
        over = away + np.minimum(radii / share, _LARGEST_HEAD)[:, None] + _HEAD_MARGIN - 0.5
        # A head at the picture's edge cannot have its margin, and is not lost for that.
        lost = np.clip((over - over.min(axis=1, keepdims=True).clip(0)) / _LOST_WITHIN, 0, 1)
        off_centre = _OFF_CENTRE_COST * np.minimum(_distances(best_centres, share), 0.5) ** 2
        costs = np.zeros((len(seen), _CENTRE_CHOICES))
        np.add.at(costs, rows, (weights / haste)[:, None] * (lost + off_centre))
        chosen = _steadiest(costs, share)
        held.append(_centres(share)[chosen])
        # Whoever is outside the crop has no say in its height.
        weights = weights * (1 - lost[np.arange(len(rows)), chosen[rows]])
    return _eased(seen, held, haste)


def _pulls(
    sightings: Sequence[Sighting], shares: Pair, aspect: float, is_close_up: bool
) -> tuple[np.ndarray, FloatArray, list[tuple[_Aim, _Aim]]]:
    """For each thing to keep in view: the index of its sighting, its weight, and its aim on each axis."""
    ranks = [[prominence(one, s, is_close_up=is_close_up) for one in s.people or ()] for s in sightings]
    best = [max(found) for found in ranks if found]
    usual, empty_share = float(np.median(best)) if best else 0.0, 1 - len(best) / len(sightings)
    pulls = []
    for row, (sighting, found) in enumerate(zip(sightings, ranks, strict=True)):
        for person, rank in zip(sighting.people or (), found, strict=True):
            # Against half the usual too, so that a bystander counts little while the subject is missed.
            weight = (rank / max(*found, usual / 2, 1e-6)) ** 3
            pulls.append((row, weight, _aims_at(person, shares, aspect, is_close_up)))
        if not found:
            weight = _MOVEMENT_WEIGHT * sighting.certainty * empty_share
            pulls.append((row, weight, _aims_at_point((sighting.across, sighting.down), shares)))
    rows, weights, aims = zip(*pulls, strict=True)
    return np.array(rows), np.array(weights), list(aims)


def _aims_at(person: Person, shares: Pair, aspect: float, is_close_up: bool) -> tuple[_Aim, _Aim]:
    width, height = person.right - person.left, person.bottom - person.top
    middle = (person.left + person.right) / 2
    if is_hands(person, is_close_up=is_close_up):  # They are at the far end of an arm that reaches in.
        return _aims_at_point((middle - reaches_from(person) * width / 4, person.top + height / 3), shares)
    head_width = min(0.45 * width, 0.5 * height / aspect)
    head_height = 1.3 * head_width * aspect
    # Someone who bends or lies may have their head at either end, so the whole body is kept in if it fits.
    is_lying = width * aspect > height and width < shares[0] * 1.3
    across = (
        _Aim(middle, width / 2, middle)
        if is_lying
        else _Aim(person.head, head_width / 2, (2 * person.head + middle) / 3)
    )
    best_down = min(person.top + height / 2, person.top + (0.5 - _HEADROOM) * shares[1])
    return across, _Aim(person.top + head_height / 2, head_height / 2, best_down)


def _aims_at_point(point: Pair, shares: Pair) -> tuple[_Aim, _Aim]:
    radius = 0.5 - _HEAD_MARGIN - _DEAD_ZONE
    across, down = (_Aim(place, radius * share, place) for place, share in zip(point, shares, strict=True))
    return across, down


def _centres(share: float) -> FloatArray:
    return np.linspace(share / 2, 1 - share / 2, _CENTRE_CHOICES)


def _distances(places: FloatArray, share: float) -> FloatArray:
    """(places, centres). What is at the picture's edge is as central as it can be with the crop there."""
    centres = _centres(share)
    return np.asarray(np.abs(np.clip(places, centres[0], centres[-1])[:, None] - centres) / share)


def _steadiest(costs: FloatArray, share: float) -> np.ndarray:
    """The index of the crop's centre at each sighting, by the Viterbi algorithm.

    It moves only if that is worth the cost.
    """
    centres = _centres(share)
    costs = costs + 1e-4 * np.abs(centres - 0.5)
    travel = np.abs(centres[:, None] - centres) / share
    moves = np.where(travel > 0, _START_COST + _TRAVEL_COST * travel, 0)
    total, came_from = costs[0], []
    for cost in costs[1:]:
        came_from.append((total + moves).argmin(axis=1))
        total = (total + moves).min(axis=1) + cost
    chosen = [int(total.argmin())]
    for earlier in reversed(came_from):
        chosen.append(int(earlier[chosen[-1]]))
    return np.array(chosen[::-1])


def _eased(seen: Sequence[Seen], held: Sequence[FloatArray], haste: float) -> CropPath:
    seen_at, pan_seconds = np.array([time for time, _ in seen]), _PAN_SECONDS * haste
    times = np.arange(seen_at[0] - pan_seconds, seen_at[-1] + pan_seconds, haste / _PATH_STEPS_A_SECOND)
    ease = np.hanning(round(_PAN_SECONDS * _PATH_STEPS_A_SECOND) + 1)
    across, down = (
        np.convolve(
            np.pad(np.interp(times, seen_at, axis), len(ease) // 2, "edge"), ease / ease.sum(), "valid"
        )
        for axis in held
    )
    return CropPath(times, across, down)

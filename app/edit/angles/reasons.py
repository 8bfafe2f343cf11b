"""Why each shot has its camera: the terms by which it beat the others, the runner-up, and by how much."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from app.base.time import Span
from app.edit.angles.terms import ViewTerms
from app.edit.decisions import Angle
from app.edit.weights import views as weights


class Run(NamedTuple):
    """A stretch on one camera."""

    start: int  # In timeline frames.
    end: int
    camera: int


class _Rival(NamedTuple):
    camera: int
    margin: float  # By how much the chosen camera scored higher.
    deciding: str  # The reason of the term that gave most of that.
    hindered: bool  # By a fault, or by not rolling for all of the shot.
    same_kind: bool


def angles_with_reasons(runs: Sequence[Run], terms: ViewTerms, opening: int | None) -> Iterator[Angle]:
    for row, (run, rivals) in enumerate(zip(runs, _rivals(runs, terms), strict=True)):
        usable = [rival for rival in rivals if not rival.hindered]
        neighbours = {other.camera for other in runs[max(row - 1, 0) : row + 2]}
        opens_wide = run.start == opening and bool(terms.is_wide[run.camera])
        yield Angle(
            Span(*(Fraction(frame * terms.rate.denominator, terms.rate.numerator) for frame in run[:2])),
            terms.names[run.camera],
            _reason(terms, run, rivals, neighbours, opens_wide) if rivals else "No other camera is rolling.",
            runner_up=terms.names[(usable or rivals)[0].camera] if rivals else None,
            confidence=round(math.tanh(max(usable[0].margin, 0) / weights.CLEAR_LEAD), 2) if usable else 1.0,
        )


def _reason(terms: ViewTerms, run: Run, rivals: list[_Rival], neighbours: set[int], opens_wide: bool) -> str:
    """Why this kind of camera, and then why this one of its kind. At most one sentence names a rival."""
    sentences: list[str] = []
    named_a_rival = False
    for same_kind in (False, True):
        of_kind = [rival for rival in rivals if rival.same_kind == same_kind]
        usable = next((rival for rival in of_kind if not rival.hindered), None)
        if not usable and of_kind and of_kind[0].margin > weights.LEAD_OVER_FAULT:
            # It would have lost even without its fault, so the deciding cue is the more useful reason.
            usable, of_kind = of_kind[0], []
        if opens_wide and not same_kind and not (usable and usable.margin > weights.CLEAR_LEAD):
            sentences.append("Opens on a wide shot.")
        elif of_kind and of_kind[0].hindered and (of_kind[0].margin < 0 or not (usable or sentences)):
            sentences += [] if named_a_rival else [_hindrance(terms, of_kind[0].camera, run)]
            named_a_rival = True
        elif usable and usable.margin > weights.SMALLEST_LEAD:
            sentences.append(usable.deciding)
        elif usable and usable.margin < -weights.SMALLEST_LEAD and not named_a_rival:
            name, changes = terms.names[usable.camera], usable.camera in neighbours
            sentences.append(
                f"A change from {name}, to keep the pace."
                if changes
                else f"Cuts more smoothly than {name} would."
            )
            named_a_rival = True
    return " ".join(dict.fromkeys(filter(None, sentences))) or "No other camera is better here."


def _rivals(runs: Sequence[Run], terms: ViewTerms) -> Iterator[list[_Rival]]:
    """For each run, the other cameras that roll during it, best scored first."""
    starts, ends, chosen = np.array(runs, np.int64).reshape(-1, 3).T
    rows, frames = np.arange(len(runs)), (ends - starts)[:, None]
    means = (terms.terms_until(ends) - terms.terms_until(starts)) * (float(terms.rate) / frames[..., None])
    leads = means[rows, chosen, None] - means
    deciding = np.where(terms.applies[chosen, None], leads, -np.inf).argmax(axis=2).tolist()
    faulty = terms.fault_cost_until(ends) - terms.fault_cost_until(starts)
    absent = terms.absent_until(ends) - terms.absent_until(starts)
    # A camera that starts or stops a moment apart from the others still counts as usable.
    missing = absent > frames * weights.TOLERATED_ABSENCE
    hindered = (missing | (faulty > faulty[rows, chosen, None] + 1e-3)).tolist()
    is_wide, rolls = terms.is_wide.tolist(), (absent < frames).tolist()
    for row, margins in enumerate(leads.sum(axis=2).tolist()):
        own = runs[row].camera
        yield [
            _Rival(
                other,
                margins[other],
                terms.reasons[deciding[row][other]],
                hindered[row][other],
                is_wide[other] == is_wide[own],
            )
            for other in sorted(range(len(margins)), key=margins.__getitem__)
            if other != own and rolls[row][other]
        ]


def _hindrance(terms: ViewTerms, camera: int, run: Run) -> str:
    overlaps = np.diff(terms.faults[camera].clip(run.start, run.end))[:, 0]
    if not overlaps.any():
        return f"{terms.names[camera]} is not rolling for all of it."
    extent = " for part of it" if 2 * overlaps.max() < run.end - run.start else ""
    return f"{terms.names[camera]} is {terms.states[camera][overlaps.argmax()]}{extent}."

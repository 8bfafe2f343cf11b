"""Why each shot has its camera: the terms by which it beat the others, the runner-up, and by how much."""

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from app.base.time import Span
from app.edit.angles.cut_points import Frames
from app.edit.angles.pace import Pace
from app.edit.angles.terms import ViewTerms, frames_within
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
    useless: bool  # By a fault, for most of the shot.
    same_kind: bool


class _Setting(NamedTuple):
    """What a shot's reason depends on, besides the cameras' scores."""

    neighbours: set[int]  # The cameras before and after it.
    opens_wide: bool
    is_held: bool  # For far longer than the pace.
    is_calm: bool
    is_deserted: bool


def angles_with_reasons(
    runs: Sequence[Run], terms: ViewTerms, pace: Pace, keeps: Frames, take_starts: Container[int]
) -> dict[int, Angle]:
    """By their first frames. No run may cross the edge of a keep or a take.

    A reason is true of the kept part that shows it. So runs on one camera become one angle only where they
    have the same reason, or where one of them is not kept.
    """
    starts, ends, _ = np.array(runs, np.int64).reshape(-1, 3).T
    is_kept = (frames_within(ends, keeps) > frames_within(starts, keeps)).tolist()
    settings = _settings(runs, terms, pace, int(keeps[0, 0]) if len(keeps) else None)
    angles: dict[int, Angle] = {}
    first, end, shown = -1, -1, False  # Of the latest angle: its frames, and whether any of it is kept.
    for run, rivals, setting, kept in zip(runs, _rivals(runs, terms), settings, is_kept, strict=True):
        angle = _angle(terms, run, rivals, setting)
        last = angles[first] if run.start == end and run.start not in take_starts else None
        if last and last.camera == angle.camera and not (kept and shown and last.reason != angle.reason):
            angles[first] = replace(angle if kept and not shown else last, span=last.span.union(angle.span))
            shown |= kept
        else:
            first, shown = run.start, kept
            angles[first] = angle
        end = run.end
    return angles


def _settings(runs: Sequence[Run], terms: ViewTerms, pace: Pace, opening: int | None) -> Iterator[_Setting]:
    starts, ends, cameras = np.array(runs, np.int64).reshape(-1, 3).T
    flags = (
        (starts == opening) & terms.is_wide[cameras],
        ends - starts > weights.HELD_PACES * pace.frames,
        pace.calm((starts + ends) // 2) > 0.5,
        pace.is_deserted(starts, ends),
    )
    for row, of_run in enumerate(np.transpose(flags).tolist()):
        yield _Setting({other.camera for other in runs[max(row - 1, 0) : row + 2]}, *of_run)


def _angle(terms: ViewTerms, run: Run, rivals: list[_Rival], setting: _Setting) -> Angle:
    span = Span(*(Fraction(frame * terms.rate.denominator, terms.rate.numerator) for frame in run[:2]))
    if not rivals:
        return Angle(span, terms.names[run.camera], "No other camera is rolling.")
    usable = next((rival for rival in rivals if not rival.hindered), None)
    sentences = [*_why_this_camera(terms, run, rivals, setting), _why_held(usable, setting)]
    return Angle(
        span,
        terms.names[run.camera],
        " ".join(dict.fromkeys(filter(None, sentences))) or "No other camera is better here.",
        runner_up=terms.names[(usable or rivals[0]).camera],
        confidence=round(math.tanh(max(usable.margin, 0) / weights.CLEAR_LEAD), 2) if usable else 1.0,
    )


def _why_this_camera(terms: ViewTerms, run: Run, rivals: list[_Rival], setting: _Setting) -> list[str]:
    """Why this kind of camera, and then why this one of its kind. At most one sentence names a rival."""
    sentences: list[str] = []
    named_a_rival = False
    for same_kind in (False, True):
        of_kind = [rival for rival in rivals if rival.same_kind == same_kind]
        usable = next((rival for rival in of_kind if not rival.hindered), None)
        if not usable and of_kind and of_kind[0].margin > weights.LEAD_OVER_FAULT and not of_kind[0].useless:
            # It would have lost even without its brief fault, so the deciding cue is the more useful reason.
            usable, of_kind = of_kind[0], []
        was_close = usable.margin <= weights.CLEAR_LEAD if usable else not of_kind
        if setting.opens_wide and not same_kind and was_close:
            sentences.append("Opens on a wide shot.")
        elif of_kind and of_kind[0].hindered and (of_kind[0].margin < 0 or not usable):
            sentences += [] if named_a_rival else [_hindrance(terms, of_kind[0].camera, run)]
            named_a_rival = True
        elif usable and usable.margin > weights.SMALLEST_LEAD:
            sentences.append(usable.deciding)
        elif usable and usable.margin < -weights.SMALLEST_LEAD and not named_a_rival:
            sentences.append(_why_passed_over(terms.names[usable.camera], usable.camera, setting))
            named_a_rival = True
    return sentences


def _why_passed_over(name: str, camera: int, setting: _Setting) -> str:
    if setting.is_calm:
        return f"{name} is not worth another cut."
    if camera in setting.neighbours:
        return f"A change from {name}, to keep the pace."
    return f"Cuts more smoothly than {name} would."


def _why_held(best_usable: _Rival | None, setting: _Setting) -> str:
    if setting.is_deserted:
        return "Nobody is in view, so the cut is calm." if setting.is_calm else "Nobody is in view."
    if not setting.is_held:
        return ""
    if not best_usable:
        return "It is held, since no other camera is usable throughout."
    if best_usable.margin > weights.NEARLY_AS_GOOD:
        return "It is held, since no other camera is nearly as good."
    return "While nobody speaks, the cut is calm." if setting.is_calm else ""


def _rivals(runs: Sequence[Run], terms: ViewTerms) -> Iterator[list[_Rival]]:
    """For each run, the other cameras that roll during it, best scored first."""
    starts, ends, chosen = np.array(runs, np.int64).reshape(-1, 3).T
    rows, frames = np.arange(len(runs)), (ends - starts)[:, None]
    means = (terms.terms_until(ends) - terms.terms_until(starts)) * (float(terms.rate) / frames[..., None])
    leads = means[rows, chosen, None] - means
    # The style's term is seldom the largest. It still decides where the other terms prefer the rival.
    by_style = (leads @ terms.is_style > 0) & (leads @ ~terms.is_style <= 0)
    may_decide = terms.applies[chosen, None] & (terms.is_style | ~by_style[..., None])
    deciding = np.where(may_decide, leads, -np.inf).argmax(axis=2).tolist()
    faulty = terms.fault_cost_until(ends) - terms.fault_cost_until(starts)
    absent = terms.absent_until(ends) - terms.absent_until(starts)
    # A camera that starts or stops a moment apart from the others still counts as usable.
    missing = absent > frames * weights.TOLERATED_ABSENCE
    hindered = (missing | (faulty > faulty[rows, chosen, None] + 1e-3)).tolist()
    # The certain part of a fault counts twice, so this is a fault that lasts for about half of the run.
    useless = (faulty > weights.FAULT_COST_PER_SECOND * frames / float(terms.rate)).tolist()
    is_wide, rolls = terms.is_wide.tolist(), (absent < frames).tolist()
    for row, margins in enumerate(leads.sum(axis=2).tolist()):
        own = runs[row].camera
        yield [
            _Rival(
                other,
                margins[other],
                terms.reasons[deciding[row][other]],
                hindered[row][other],
                useless[row][other],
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

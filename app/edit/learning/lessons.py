"""What a cut's locked angles teach, and choosing cameras by it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.curves import STEP_SECONDS, Term
from app.edit.decisions import Angle, Status
from app.edit.habit import Habit
from app.edit.learning.fit import Choices, Options, fitted_strengths
from app.edit.learning.habits import Evidence, described, means
from app.edit.learning.pace import learned_pace
from app.edit.project import Project
from app.edit.weights import learning as weights

LEARNED, IN_STYLE = "Learned from your choices", "From your style"


@dataclass(frozen=True)
class Lessons:
    habits: tuple[Habit, ...] = ()
    shot_seconds: float | None = None

    def __bool__(self) -> bool:
        return bool(self.habits or self.shot_seconds)

    def described(self, project: Project) -> str:
        """As sentences. Empty if there is nothing to say."""
        said = [described(habit, project) for habit in self.habits]
        said += [_at_pace(self.shot_seconds)] if self.shot_seconds else []
        return " ".join(f"You {one}." for one in said)


def lessons_of(project: Project, evidence: Evidence | None = None) -> Lessons:
    """It depends on the locked angles and the evidence alone, and never on an earlier proposal."""
    if not may_have_lessons(project):
        return Lessons()
    return Lessons(_learned_habits(project, evidence or Evidence(project)), learned_pace(project))


def chosen_by_lessons(
    project: Project, choose: Callable[[Project], Project], lessons: Lessons | None, evidence: Evidence | None
) -> Project:
    """With the angles that `choose` gives once the kept and the learned habits are in the scores."""
    taste = project.view_taste
    if len(project.picture_cameras) < 2 or not (taste.habits or lessons or may_have_lessons(project)):
        return choose(project)
    evidence = evidence or Evidence(project)
    lessons = lessons_of(project, evidence) if lessons is None else lessons
    if not (taste.habits or lessons):
        return choose(project)
    added: dict[str, FloatArray] = {}  # By the reason that it gives.
    for source, habits in ((IN_STYLE, taste.habits), (LEARNED, lessons.habits)):
        for habit in habits:
            reason = f"{source}: you {described(habit, project)}."
            added[reason] = added.get(reason, 0) + evidence.added_by(habit)
    views = {
        name: replace(
            project.curves.views[name],
            cues=project.curves.views[name].cues
            + tuple(Term(reason, tuple(values[row].tolist())) for reason, values in added.items()),
        )
        for row, name in enumerate(evidence.names)
    }
    taught = replace(
        project,
        curves=replace(project.curves, views=frozendict(views)),
        view_taste=replace(taste, shot_seconds=lessons.shot_seconds or taste.shot_seconds),
    )
    angles = choose(taught).angles
    return replace(project, angles=_with_reasons(angles, evidence, added, lessons.shot_seconds))


def may_have_lessons(project: Project) -> bool:
    overrides = sum(angle.status is Status.OVERRIDDEN and angle.teaches for angle in project.angles)
    return (
        project.view_taste.learns
        and overrides >= weights.LEAST_OVERRIDES
        and len(project.picture_cameras) > 1
    )


def _learned_habits(project: Project, evidence: Evidence) -> tuple[Habit, ...]:
    names = evidence.names
    locked = [angle for angle in project.angles if angle.status.locked and angle.teaches]
    overrides = [angle for angle in locked if angle.replaced in names][-weights.MOST_LOCKS :]
    if len(overrides) < weights.LEAST_OVERRIDES:
        return ()
    locked = overrides + [angle for angle in locked if angle.replaced not in names][-weights.MOST_LOCKS :]
    chosen = np.array([names.index(angle.camera) for angle in locked])
    replaced = np.array([names.index(a.replaced if a.replaced in names else a.camera) for a in locked])
    steps = evidence.steps_of(angle.span for angle in locked)
    lengths = steps[1] - steps[0]
    passed = _seconds_passed(project, evidence, steps[:, : len(overrides)])[steps[0]]
    steps = np.hstack([steps, _sampled_steps(evidence, lengths[: len(overrides)])])
    candidates = evidence.candidates(steps[:, : len(overrides)])

    usable, count = means(evidence.usable, steps) > 0.5, len(locked)
    usable[chosen, np.arange(count)] = usable[replaced, np.arange(count)] = True
    usable |= ~usable.any(axis=0)
    scores = means(evidence.scores, steps) + evidence.mean_added(project.view_taste.habits, steps).sum(axis=0)
    scores, features = np.where(usable, scores, -np.inf), evidence.mean_added(list(candidates), steps)
    strengths = fitted_strengths(
        Choices(scores[:, :count], features[..., :count], chosen, replaced, passed),
        Options(scores[:, count:], features[..., count:]),
        np.array(list(candidates.values())),
    )
    return tuple(
        replace(habit, weight=round(habit.weight * strength, 2))
        for habit, strength in zip(candidates, strengths.tolist(), strict=True)
        if strength
    )


def _seconds_passed(project: Project, evidence: Evidence, overridden: NDArray[np.intp]) -> FloatArray:
    """For each step: how much of the film, up to there, the user did not override."""
    is_passed = evidence.during((keep.span.start, keep.span.end) for keep in project.keeps)
    is_passed *= 1 - evidence.during((overridden.T * STEP_SECONDS).tolist())
    return is_passed.cumsum() * STEP_SECONDS


def _sampled_steps(evidence: Evidence, lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """Spans of these lengths, evenly spread over the time in which there is a choice of camera."""
    has_a_choice = evidence.usable.sum(axis=0) > 1
    steps = np.flatnonzero(has_a_choice | ~has_a_choice.any())
    # Multiples of the golden ratio are spread evenly, and fall in step with no rhythm of the footage.
    first = steps[(np.arange(weights.SAMPLED_MOMENTS) * (5**0.5 - 1) / 2 % 1 * len(steps)).astype(np.intp)]
    return np.array([first, np.minimum(first + np.resize(lengths, len(first)), evidence.steps)])


def _with_reasons(
    angles: Sequence[Angle], evidence: Evidence, added: dict[str, FloatArray], pace: float | None
) -> tuple[Angle, ...]:
    """A habit decided a shot if it put the shot's camera ahead of the one that the cues favour."""
    steps, shots = evidence.steps_of(angle.span for angle in angles), np.arange(len(angles))
    shown = np.array([evidence.names.index(angle.camera) for angle in angles], np.intp)
    by_habit = np.array([np.zeros_like(evidence.scores), *added.values()])
    of_favourite = by_habit[:, evidence.favourite, np.arange(evidence.steps)]
    leads = means(by_habit, steps)[:, shown, shots] - means(of_favourite, steps)
    leads[0] = weights.DECIDING_LEAD
    reasons, of_pace = ["", *added], f"{LEARNED}: you {_at_pace(pace)}." if pace else ""

    def explained(angle: Angle, reason: str) -> Angle:
        if angle.status.locked or not (reason or of_pace):
            return angle
        return replace(angle, reason=reason or f"{angle.reason} {of_pace}")

    return tuple(
        explained(a, reasons[best]) for a, best in zip(angles, leads.argmax(0).tolist(), strict=True)
    )


def _at_pace(seconds: float) -> str:
    return f"cut about every {seconds:g} s"

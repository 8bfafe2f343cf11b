"""Each camera's score through the take."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from app.base.arrays import FloatArray
from app.base.progress import OnProgress
from app.edit.curves import Fault, Score
from app.edit.project import Project
from app.edit.switching import Switching
from app.edit.take import Role
from app.workflows.analysis.meaning import understood
from app.workflows.scoring.steps import Steps, cues
from app.workflows.scoring.styles import Style, leanings, load_style, take_track
from app.workflows.scoring.tripods import front_and_size
from inference.faults import blocked, flawed, spoiled
from inference.view_switch.cues import about_the_work, hands_at_work, likeness, steadiness

# A score runs from about 0 to 1.
_HANDS, _NARRATION = 0.8, 0.9
_NARRATION_OVERRULES = 0.8  # How much of the pictures' say a clear sentence takes away.
_FRONT, _LARGE, _STEADY = 0.55, 0.35, 0.3
_MOST_RELUCTANCE = 2.0
_STYLE_VOTES = 3  # A weight is already a lead over the cues, so from a quarter it outvotes them.

Terms = dict[str, FloatArray]  # By what a high value means.


def view_curves(
    project: Project, cameras: Sequence[Steps], on_progress: OnProgress, *, draft: bool
) -> tuple[dict[str, Score], Switching]:
    """A draft is scored while analysis still runs: quickly, and on the cameras seen so far."""
    egos = [steps for steps in cameras if steps.camera.role is Role.EGO]
    exos = [steps for steps in cameras if steps.camera.role is not Role.EGO]
    terms = _among_egos(egos) | _among_exos(exos, on_progress, draft=draft)
    reluctance = np.zeros(0)
    if egos and exos:
        for_ego, for_exo = kind_terms(project, egos, on_progress, draft=draft)
        if not draft and (style := _style(project)).weight:
            among = {steps.camera.name: np.sum(list(terms[steps].values()), axis=0) for steps in cameras}
            track = take_track(cameras, among, understood(project.words, on_progress, style.encoder))
            after_exo, after_ego = leanings(style, track, on_progress)
            # What both answers share is a liking for a view. What parts them is a liking for holding it.
            liking = style.weight * np.tanh((after_ego + after_exo) / 3)
            holding = style.weight * (after_ego - after_exo) / 2
            reluctance = np.clip(holding - holding.mean(), -_MOST_RELUCTANCE, _MOST_RELUCTANCE)
            for_ego = _with_style(for_ego, liking, "The style goes close here.")
            for_exo = _with_style(for_exo, -liking, "The style goes wide here.")
        for steps in cameras:
            terms[steps] = (for_ego if steps in egos else for_exo) | terms[steps]
    scores = {
        steps.camera.name: Score(
            cues([(reason, values * steps.seen) for reason, values in terms[steps].items()]),
            _faults(steps),
        )
        for steps in cameras
    }
    return scores, Switching(
        frozendict() if draft else _alike(cameras), tuple(reluctance.astype(float).round(2).tolist())
    )


def kind_terms(
    project: Project, egos: Sequence[Steps], on_progress: OnProgress, *, draft: bool
) -> tuple[Terms, Terms]:
    """What speaks for a head or close-up camera, and what for a tripod."""
    work = np.max([_work(steps) for steps in egos], axis=0)
    said = about_the_work(understood(() if draft else project.words, on_progress), egos[0].middles)
    pictures_say = _HANDS * (1 - _NARRATION_OVERRULES * np.abs(said))
    for_ego = {"The hands are at work.": pictures_say * work}
    for_exo = {"No close work to show, so the wider view.": pictures_say * (1 - work)}
    if said.any():
        for_ego["The narration is about the work in hand."] = _NARRATION * np.maximum(said, 0)
        for_exo["The presenter is talking to the viewer."] = _NARRATION * np.maximum(-said, 0)
    return for_ego, for_exo


def _faults(steps: Steps) -> tuple[Fault, ...]:
    """Hands are meant to fill a close-up, so only a tripod can be blocked."""
    in_the_way = {} if steps.camera.role is Role.EGO else {"blocked": blocked(steps.pictures)}
    return steps.faults_in(flawed(steps.pictures) | in_the_way)


def _style(project: Project) -> Style:
    """A taught style that has earned no weight leaves the cut as it would have been."""
    chosen = load_style(project.view_taste.style)
    return chosen if chosen.weight else load_style("")


def _with_style(terms: Terms, liking: FloatArray, reason: str) -> Terms:
    """The style displaces the cues as far as it is both trusted and sure."""
    say = _STYLE_VOTES * np.abs(liking) / (_STYLE_VOTES * np.abs(liking) + 1 - np.abs(liking))
    return {named: values * (1 - say) for named, values in terms.items()} | {reason: say * (liking > 0)}


def _work(ego: Steps) -> FloatArray:
    fit = ~np.any(list(spoiled(ego.pictures).values()), axis=0)
    return ego.of(hands_at_work(ego.pictures) * (0.3 + 0.7 * steadiness(ego.pictures)) * fit)


def _among_egos(egos: Sequence[Steps]) -> dict[Steps, Terms]:
    return _behind_the_best({steps: {"Sees the hands best.": _HANDS * _work(steps)} for steps in egos})


def _among_exos(exos: Sequence[Steps], on_progress: OnProgress, *, draft: bool) -> dict[Steps, Terms]:
    terms = {steps: {"The steadiest view.": _STEADY * steps.of(steadiness(steps.pictures))} for steps in exos}
    if len(exos) > 1:
        for steps, (front, large) in zip(exos, front_and_size(exos, on_progress, draft=draft), strict=True):
            terms[steps]["Sees the presenter from the front."] = _FRONT * front
            terms[steps]["Sees the presenter larger and less hidden."] = _LARGE * large
    return _behind_the_best(terms)


def _behind_the_best(terms: dict[Steps, Terms]) -> dict[Steps, Terms]:
    """Measured from the best camera of the kind at each step, so that they never tip ego against exo."""
    if not terms:
        return {}
    values = np.array([list(named.values()) for named in terms.values()])  # (cameras, terms, steps)
    best = np.take_along_axis(values, values.sum(axis=1).argmax(axis=0)[None, None], axis=0)
    return {
        steps: dict(zip(terms[steps], rows, strict=True))
        for steps, rows in zip(terms, values - best, strict=True)
    }


def _alike(cameras: Sequence[Steps]) -> frozendict[str, frozendict[str, float]]:
    alike: dict[str, dict[str, float]] = {}
    for one, other in combinations(cameras, 2):
        if amount := round(likeness(one.pictures, other.pictures), 2):
            alike.setdefault(one.camera.name, {})[other.camera.name] = amount
    return frozendict({name: frozendict(others) for name, others in alike.items()})

"""Each camera's score through the take: the evidence is gathered, and the cues are weighted and added."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray, runs
from app.base.progress import OnProgress
from app.base.time import Span
from app.edit.curves import STEP_SECONDS, Score
from app.edit.project import Project, Word
from app.edit.switching import Likeness, Switching
from app.edit.take import Role
from app.edit.weights import views as weights
from app.workflows.analysis.meaning import embed_narration
from app.workflows.scoring import view_cues
from app.workflows.scoring.cue import Cue, as_terms, weighted
from app.workflows.scoring.faults import Mask
from app.workflows.scoring.steps import Steps
from app.workflows.scoring.styles import Style, load_style, log_odds_after_each_kind, take_track
from app.workflows.scoring.tripods import find_subjects
from app.workflows.scoring.unsynced import unsynced
from app.workflows.scoring.view_evidence import CameraEvidence, TakeEvidence
from app.workflows.scoring.view_measures import picture_similarity
from inference.view_switch.windows import Narration

Terms = dict[Cue[Any], FloatArray]  # What each cue adds to a score, at each step.


def view_curves(
    project: Project, cameras: Sequence[Steps], on_progress: OnProgress, *, draft: bool
) -> tuple[dict[str, Score], Switching]:
    """A draft is scored while analysis still runs: with no further model, on the cameras analysed so far.

    Each take is scored by itself, since between takes a camera may be moved, lit anew or left out.
    """
    count = len(cameras[0].middles) if cameras else 0
    terms: dict[str, Terms] = {steps.camera.name: {} for steps in cameras}
    faults = {name: unsynced(project, name) for name in terms}
    reluctance, is_deserted = np.zeros(count), np.zeros(count, bool)
    has_both_kinds = len({steps.camera.role is Role.EGO for steps in cameras}) == 2
    style = _style(project) if has_both_kinds and not draft else Style({}, {}, 0)
    takes = evidence_by_take(project, cameras, on_progress, draft=draft)
    for number, evidence in takes.items():
        first, middles = evidence[0].steps.first, evidence[0].steps.middles
        # A step that two takes share goes to the one that holds its middle.
        own = np.flatnonzero((middles >= float(project.takes[number].start)) | (first == 0))
        of_take, reluctance_in_take = _terms(project, evidence, style, on_progress)
        reluctance[first + own], is_deserted[first + own] = (
            reluctance_in_take[own],
            _is_deserted(evidence)[own],
        )
        for camera, added in of_take.items():
            steps = camera.steps
            faults[steps.camera.name] += steps.faults_in(camera.faults)
            for values in terms[steps.camera.name].values():
                values[first + own] = 0
            for cue, values in added.items():
                whole = terms[steps.camera.name].setdefault(cue, np.zeros(count))
                whole[first + own] = (values * steps.seen)[own]
    scores = {
        name: Score(as_terms(terms[name], style=style.in_reasons), tuple(faults[name])) for name in terms
    }
    deserted = tuple(Span(*map(Fraction, run)) for run in (runs(is_deserted) * STEP_SECONDS).tolist())
    costs = tuple(reluctance.round(2).tolist()) if reluctance.any() else ()
    return scores, Switching(frozendict() if draft else _similar_pairs(takes), costs, deserted)


def evidence_by_take(
    project: Project, cameras: Sequence[Steps], on_progress: OnProgress, *, draft: bool
) -> dict[int, list[CameraEvidence]]:
    """In the order of the clock. The cameras are in the order of their names, which settles any tie."""
    takes: dict[int, list[Steps]] = {number: [] for number in project.takes}
    for whole in sorted(cameras, key=lambda steps: steps.camera.name):
        for number, part in whole.by_take(project.takes).items():
            takes[number].append(part)
    exos = {n: [steps for steps in take if steps.camera.role is not Role.EGO] for n, take in takes.items()}
    subjects = find_subjects(
        [s for take in exos.values() if len(take) > 1 for s in take], on_progress, draft=draft
    )
    has_both_kinds = any(0 < len(exos[number]) < len(take) for number, take in takes.items())
    narration = embed_narration(project.words if has_both_kinds and not draft else (), on_progress)

    def of_take(take: Sequence[Steps]) -> list[CameraEvidence]:
        shares = _frame_shares({steps: subjects[steps].size for steps in take if steps in subjects})
        return [
            CameraEvidence(
                steps,
                project.words,
                narration,
                subjects.get(steps),
                [other.pictures for other in take if other is not steps],
                shares.get(steps, 1),
            )
            for steps in take
        ]

    return {number: of_take(take) for number, take in takes.items() if take}


def _frame_shares(sizes: Mapping[Steps, tuple[int, int]]) -> dict[Steps, float]:
    """The share of the film's frame that each picture fills. The largest gives the film its shape."""
    if not sizes:
        return {}
    width, height = max(sizes.values(), key=lambda size: (size[0] * size[1], size[0]))
    ratios = {steps: across * height / (down * width) for steps, (across, down) in sizes.items()}
    return {steps: min(ratio, 1 / ratio) for steps, ratio in ratios.items()}


def _terms(
    project: Project, cameras: Sequence[CameraEvidence], style: Style, on_progress: OnProgress
) -> tuple[dict[CameraEvidence, Terms], FloatArray]:
    """For one take: each camera's terms, and the style's reluctance to change the kind of camera."""
    terms, reluctance = _within_kinds(cameras), np.zeros(len(cameras[0].steps.middles))
    if len({camera.is_ego for camera in cameras}) == 1:
        return terms, reluctance
    take = take_evidence(cameras, project.words, cameras[0].narration)
    if style.weight:
        preference, reluctance = _consult_style(style, terms, project.words, on_progress)
        take = replace(take, style_preference=preference)
    for_ego, for_exo = kind_terms(take)
    return {camera: (for_ego if camera.is_ego else for_exo) | terms[camera] for camera in cameras}, reluctance


def take_evidence(
    cameras: Sequence[CameraEvidence], words: Sequence[Word], narration: Narration
) -> TakeEvidence:
    egos = [camera for camera in cameras if camera.is_ego]
    return TakeEvidence(egos, [camera for camera in cameras if not camera.is_ego], words, narration)


def kind_terms(take: TakeEvidence) -> tuple[Terms, Terms]:
    """The terms that every ego camera gets, and those that every exo camera gets."""

    def terms(cues: Sequence[Cue[TakeEvidence]], style_cue: Cue[TakeEvidence]) -> Terms:
        built_in = weighted(cues, weights.CUE_WEIGHTS, take)
        reduced = {cue: values * (1 - take.style_share) for cue, values in built_in.items()}
        return reduced | weighted([style_cue], weights.CUE_WEIGHTS, take)

    return (
        terms(view_cues.FOR_EGO, view_cues.STYLE_FOR_EGO),
        terms(view_cues.FOR_EXO, view_cues.STYLE_FOR_EXO),
    )


def _within_kinds(cameras: Sequence[CameraEvidence]) -> dict[CameraEvidence, Terms]:
    """The terms that choose among the ego cameras, and among the exo cameras."""
    terms: dict[CameraEvidence, Terms] = {}
    for is_ego, cues in ((True, view_cues.AMONG_EGOS), (False, view_cues.AMONG_EXOS)):
        if kind := [camera for camera in cameras if camera.is_ego == is_ego]:
            found = [weighted(cues, weights.CUE_WEIGHTS, camera) for camera in kind]
            usable = np.array([camera.usable for camera in kind])
            terms |= zip(kind, _relative_to_best(found, usable), strict=True)
    return terms


def _relative_to_best(cameras: Sequence[Terms], usable: Mask) -> list[Terms]:
    """Subtracts the best usable camera's terms at each step, so that these favour neither kind of camera."""
    cues = list(dict.fromkeys(cue for terms in cameras for cue in terms))
    values = np.zeros((len(cameras), len(cues), usable.shape[1]))
    for rows, terms in zip(values, cameras, strict=True):
        for cue, added in terms.items():
            rows[cues.index(cue)] = added
    totals = np.where(usable | ~usable.any(axis=0), values.sum(axis=1), -np.inf)
    best = np.take_along_axis(values, totals.argmax(axis=0)[None, None], axis=0)
    return [dict(zip(cues, rows, strict=True)) for rows in values - best]


def _style(project: Project) -> Style:
    """The chosen style, or the shipped one if the chosen one has earned no weight."""
    chosen = load_style(project.view_taste.style)
    return chosen if chosen.weight else load_style("")


def _consult_style(
    style: Style, within_kinds: Mapping[CameraEvidence, Terms], words: Sequence[Word], on_progress: OnProgress
) -> tuple[FloatArray, NDArray[np.float64]]:
    """For each step: the style's preference for ego, and its reluctance to change the kind of camera."""
    scores = {c.steps.camera.name: np.sum(list(terms.values()), axis=0) for c, terms in within_kinds.items()}
    narration = embed_narration(words, on_progress, style.encoder)
    track = take_track([camera.steps for camera in within_kinds], scores, narration)
    after_exo, after_ego = log_odds_after_each_kind(style, track, on_progress)
    # The mean of the two answers is a preference for ego, whatever is on screen. Half of their difference
    # is a preference for whatever is on screen.
    preference = style.weight * np.tanh((after_ego + after_exo) / (2 * weights.STYLE_LOG_ODDS))
    holding = style.weight * (after_ego - after_exo) / 2
    return preference, np.clip(holding - holding.mean(), -weights.MOST_RELUCTANCE, weights.MOST_RELUCTANCE)


def _is_deserted(cameras: Sequence[CameraEvidence]) -> Mask:
    """For each step. Only several tripods are looked at for a person, and a head camera has one behind it."""
    is_empty = np.ones(len(cameras[0].steps.middles), bool)
    for camera in cameras:
        if camera.subject and len(camera.subject.looked_at):
            is_empty &= (
                camera.steps.averaged(camera.presence, weights.SPREAD_SECONDS) < weights.NOBODY_PRESENCE
            )
        else:
            is_empty &= ~camera.steps.seen
    return is_empty & np.any([camera.steps.seen for camera in cameras], axis=0)


def _similar_pairs(
    takes: Mapping[int, Sequence[CameraEvidence]],
) -> frozendict[str, frozendict[str, Likeness]]:
    similar: dict[str, dict[str, dict[int, float]]] = {}
    for number, cameras in takes.items():
        for one, other in combinations((camera.steps for camera in cameras), 2):
            if amount := round(picture_similarity(one.pictures, other.pictures), 2):
                similar.setdefault(one.camera.name, {}).setdefault(other.camera.name, {})[number] = amount
    return frozendict(
        {
            one: frozendict({b: frozendict(by_take) for b, by_take in others.items()})
            for one, others in similar.items()
        }
    )

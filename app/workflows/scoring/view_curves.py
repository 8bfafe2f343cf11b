"""Each camera's score through the take: the evidence is gathered, and the cues are weighted and added."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from app.base.arrays import FloatArray
from app.base.progress import OnProgress
from app.edit.curves import Fault, Score
from app.edit.project import Project, Word
from app.edit.switching import Switching
from app.edit.take import Role
from app.edit.weights import views as weights
from app.workflows.analysis.meaning import embed_narration
from app.workflows.scoring import view_cues
from app.workflows.scoring.cue import Cue, as_terms, weighted
from app.workflows.scoring.faults import blocked, visible_faults
from app.workflows.scoring.steps import Steps
from app.workflows.scoring.styles import Style, load_style, log_odds_after_each_kind, take_track
from app.workflows.scoring.tripods import find_subjects
from app.workflows.scoring.view_evidence import CameraEvidence, TakeEvidence
from app.workflows.scoring.view_measures import picture_similarity
from inference.view_switch.windows import Narration

Terms = dict[Cue[Any], FloatArray]  # What each cue adds to a score, at each step.


def view_curves(
    project: Project, cameras: Sequence[Steps], on_progress: OnProgress, *, draft: bool
) -> tuple[dict[str, Score], Switching]:
    """A draft is scored while analysis still runs: with no further model, on the cameras analysed so far."""
    exos = [steps for steps in cameras if steps.camera.role is not Role.EGO]
    has_both_kinds = 0 < len(exos) < len(cameras)
    subjects = find_subjects(exos, on_progress, draft=draft) if len(exos) > 1 else {}
    narration = embed_narration(project.words if has_both_kinds and not draft else (), on_progress)
    evidence = [CameraEvidence(steps, project.words, narration, subjects.get(steps)) for steps in cameras]
    terms = _within_kinds(evidence)
    reluctance: FloatArray = np.zeros(0)
    if has_both_kinds:
        take = take_evidence(evidence, project.words, narration)
        if not draft and (style := _style(project)).weight:
            preference, reluctance = _consult_style(style, terms, project.words, on_progress)
            take = replace(take, style_preference=preference)
        for_ego, for_exo = kind_terms(take)
        terms = {camera: (for_ego if camera.is_ego else for_exo) | terms[camera] for camera in evidence}
    scores = {
        camera.steps.camera.name: Score(
            as_terms({cue: values * camera.steps.seen for cue, values in terms[camera].items()}),
            _faults(camera),
        )
        for camera in evidence
    }
    alike = frozendict() if draft else _similar_pairs(cameras)
    return scores, Switching(alike, tuple(reluctance.astype(float).round(2).tolist()))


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
            terms |= zip(kind, _relative_to_best(found, len(kind[0].steps.middles)), strict=True)
    return terms


def _relative_to_best(cameras: Sequence[Terms], step_count: int) -> list[Terms]:
    """Subtracts the best camera's terms at each step, so that these never favour one kind over the other."""
    cues = list(dict.fromkeys(cue for terms in cameras for cue in terms))
    values = np.zeros((len(cameras), len(cues), step_count))
    for rows, terms in zip(values, cameras, strict=True):
        for cue, added in terms.items():
            rows[cues.index(cue)] = added
    best = np.take_along_axis(values, values.sum(axis=1).argmax(axis=0)[None, None], axis=0)
    return [dict(zip(cues, rows, strict=True)) for rows in values - best]


def _style(project: Project) -> Style:
    """The chosen style, or the shipped one if the chosen one has earned no weight."""
    chosen = load_style(project.view_taste.style)
    return chosen if chosen.weight else load_style("")


def _consult_style(
    style: Style, within_kinds: Mapping[CameraEvidence, Terms], words: Sequence[Word], on_progress: OnProgress
) -> tuple[FloatArray, FloatArray]:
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


def _faults(camera: CameraEvidence) -> tuple[Fault, ...]:
    """Hands are meant to fill a close-up, so only an exo camera can be blocked."""
    pictures = camera.steps.pictures
    in_the_way = {} if camera.is_ego else {"blocked": blocked(pictures)}
    return camera.steps.faults_in(visible_faults(pictures) | in_the_way)


def _similar_pairs(cameras: Sequence[Steps]) -> frozendict[str, frozendict[str, float]]:
    similar: dict[str, dict[str, float]] = {}
    for one, other in combinations(cameras, 2):
        if amount := round(picture_similarity(one.pictures, other.pictures), 2):
            similar.setdefault(one.camera.name, {})[other.camera.name] = amount
    return frozendict({name: frozendict(others) for name, others in similar.items()})

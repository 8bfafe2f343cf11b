"""A first cut made again without each cue, and without each cost of the search, from the same analysis."""

from collections.abc import Iterator
from dataclasses import replace
from unittest.mock import patch

from app.base.progress import ignore_progress
from app.base.time import total_duration
from app.edit.angles.choose import choose_angles
from app.edit.project import Project
from app.edit.weights import views as weights
from app.workflows.analysis.features import in_take_time, picture_features
from app.workflows.scoring.steps import Steps
from app.workflows.scoring.view_curves import view_curves

# Each of these pairs is one measure that speaks for both kinds. Dropping one half only biases the cut.
MIRRORED_CUES = (("hands_at_work", "no_close_work"), ("narration_about_work", "narration_to_viewer"))
SEARCH_COSTS = (
    "HOLD_COST",
    "SAME_KIND_COST",
    "SAME_PICTURE_COST",
    "WIDE_OPENING_BONUS",
    "FAULT_COST_PER_SECOND",
    "NO_PICTURE_COST_PER_FRAME",
    "PAUSE_BONUS",
    "SENTENCE_END_BONUS",
    "MID_PHRASE_COST",
    "MID_WORD_COST",
    "FORCED_CUT_COST",
)


def ablated(project: Project) -> Iterator[tuple[str, Project]]:
    """What was set to 0, and the cut that results. The project's files must still be in place."""
    pictures = in_take_time(project.cameras, picture_features(project.videos, ignore_progress))
    step_count = len(project.curves.highlight.total())
    cameras = [Steps(camera, pictures[camera.name], step_count) for camera in project.picture_cameras]

    def rescored(**changes: object) -> Project:
        with patch.multiple(weights, **changes):
            views, switching = view_curves(project, cameras, ignore_progress, draft=False)
        curves = replace(project.curves, views=frozendict(views), switching=switching)
        return choose_angles(replace(project, curves=curves))

    for cues in ((), *((cue,) for cue in weights.CUE_WEIGHTS), *MIRRORED_CUES):
        zeroed = {cue: weights.CUE_WEIGHTS[cue]._replace(value=0.0) for cue in cues}
        yield " and ".join(cues) or "nothing", rescored(CUE_WEIGHTS=weights.CUE_WEIGHTS | zeroed)
    yield "NARRATION_OVERRULES", rescored(NARRATION_OVERRULES=0.0)
    for cost in SEARCH_COSTS:
        with patch.object(weights, cost, 0.0):
            without = choose_angles(project)
        yield cost, without


def share_changed(before: Project, after: Project) -> float:
    """The share of the take that is on another camera."""
    changed = (
        one.span.overlap(other.span)
        for one in before.angles
        for other in after.angles
        if one.camera != other.camera
    )
    return float(total_duration(filter(None, changed)) / before.take_duration)

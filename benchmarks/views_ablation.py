"""A first cut made again without each cue, and without each cost of the search, from the same analysis."""

from collections.abc import Iterator
from unittest.mock import patch

from app.base.time import total_duration
from app.edit.angles.choose import choose_angles
from app.edit.project import Project
from app.edit.weights import views as weights
from benchmarks.views_fit import using
from benchmarks.views_ways import scored_again

# Each of these pairs is one measure that speaks for both kinds. Dropping one half only biases the cut.
MIRRORED_CUES = (("hands_at_work", "no_close_work"), ("narration_about_work", "narration_to_viewer"))
SEARCH_COSTS = (
    "HOLD_COST",
    "CALM_CUT_COST",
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
    """What was set to 0, and the cut that results."""
    for cues in ((), *((cue,) for cue in weights.CUE_WEIGHTS if not cue.startswith("style")), *MIRRORED_CUES):
        with using(dict.fromkeys(cues, 0.0)):
            without = scored_again(project)
        yield " and ".join(cues) or "nothing", without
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

"""Taking each cue out of the highlight score in turn. Footage is scored once, and a term is then dropped."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from app.base.progress import ignore_progress
from app.edit.moments import ReelTaste
from app.edit.project import Project
from app.edit.propose import propose
from app.media.reading.probe import probe
from app.workflows.first_cut import file_scores
from app.workflows.learning.evaluate_highlights import Agreement, agreement, read_ratings
from app.workflows.scoring import highlight_curves

ALL_CUES = "all cues"


def scores_without_each_cue(path: Path) -> dict[str, np.ndarray]:
    """The file's score as `cutaway score` gives it, and then less each term."""
    stored, as_terms = [], highlight_curves.as_terms

    def recording(*arguments, **names):
        stored[:] = terms = as_terms(*arguments, **names)
        return terms

    with patch.object(highlight_curves, "as_terms", recording):
        (scores,) = file_scores([probe(path)], ReelTaste(), on_progress=ignore_progress)
    return {ALL_CUES: scores} | {f"without {term.cue}": scores - term.values for term in stored}


def agreement_without_each_cue(path: Path) -> dict[str, Agreement]:
    ratings = read_ratings(path.with_suffix(".json"), float(probe(path).duration))
    return {
        name: agreement(ratings.of_steps(scores), ratings.table())
        for name, scores in scores_without_each_cue(path).items()
    }


def reels_without_each_cue(project: Project) -> dict[str, Project]:
    score, reels = project.curves.highlight, {ALL_CUES: project}
    for dropped in score.cues:
        rest = replace(score, cues=tuple(term for term in score.cues if term is not dropped))
        reels[f"without {dropped.cue}"] = propose(
            replace(project, curves=replace(project.curves, highlight=rest))
        )
    return reels


def show_changes(rows: Mapping[str, Sequence[Agreement]]) -> None:
    """The change in tau is paired by video, which makes its error far smaller than that of tau itself."""
    print(f"{'':22} tau    rho    P@5    mAP    change in tau (standard error), videos changed")
    for name, found in rows.items():
        change = np.array(found)[:, 0] - np.array(rows[ALL_CUES])[:, 0]
        error = change.std() / max(len(change) - 1, 1) ** 0.5
        means = (f"{mean:6.3f}" for mean in np.mean(found, axis=0))
        print(f"{name:22}", *means, f"{change.mean():+.4f} ({error:.4f}), {np.count_nonzero(change)}")

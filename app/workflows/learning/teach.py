"""Teaching a style or a highlight model for the window, with the outcome as a sentence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from app.base.progress import OnProgress
from app.workflows.learning.highlight_examples import Lengths
from app.workflows.learning.learn_highlights import learn_highlights
from app.workflows.learning.learn_views import learn_views
from app.workflows.scoring.highlight_model import Backbone
from app.workflows.scoring.taught_models import Kind


def teach(
    kind: Kind, paths: Sequence[Path], name: str, *, backbone: str, on_progress: OnProgress, **lengths: Any
) -> str:
    """`backbone` and the fields of `Lengths` are for highlights alone."""
    if kind == "views":
        return learn_views(paths, name, on_progress=on_progress).summary
    models = learn_highlights(paths, name, Lengths(**lengths), Backbone(backbone), on_progress=on_progress)
    return " ".join(
        f'"{model.name}" put {model.accuracy:.0%} of held-out pairs in order, '
        f"so it counts for {model.weight:.0%}."
        for model in models
    )

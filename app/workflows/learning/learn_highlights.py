"""Teaching highlight models: from the lengths of a library's videos, and from what was kept in projects."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from app.base.arrays import FloatArray
from app.base.errors import ModelError
from app.base.progress import Notice, OnProgress, Progress
from app.edit import project_file
from app.workflows.learning.highlight_examples import (
    Example,
    Lengths,
    Side,
    by_length,
    decisions,
    segments_of,
    topics,
)
from app.workflows.learning.library import videos_in
from app.workflows.runtime import cache
from app.workflows.scoring import taught_models
from app.workflows.scoring.highlight_model import VERSION, Backbone, HighlightModel
lazy from inference.highlight.cross_validation import RankedExamples, cross_validated_fit
lazy from inference.highlight.training import Weighting

GENERAL = "general"
PAPERS_LENGTHS = Lengths()
# The fewest examples on each side. Cross-validation holds out a third at a time.
_LEAST = {(Side.SHORT, Side.LONG): 3, (Side.KEPT, Side.DROPPED): 3}


@dataclass(frozen=True)
class TrainingReport:
    name: str
    short_videos: int
    long_videos: int
    keeps: int
    drops: int
    accuracy: float  # The share of held-out pairs, of videos or of decisions, that were put in order.
    weight: float  # How much it counts beside the shipped model, from 0 to 1.


def learn_highlights(
    paths: Sequence[Path],
    name: str = GENERAL,
    lengths: Lengths = PAPERS_LENGTHS,
    backbone: Backbone = Backbone.DINOV2,
    *,
    on_progress: OnProgress,
) -> list[TrainingReport]:
    """A model called `name` from everything, and then one for each topic, called as its folder is.

    `paths` are folders, videos and projects. The same call goes on from where a killed one stopped. No
    model is replaced until all have been trained.
    """
    name = taught_models.checked_name(name)
    projects = [path for path in paths if path.suffix.lower() == project_file.SUFFIX]
    folders = [path for path in paths if path not in projects]
    videos = videos_in(folders, on_progress)
    lengths = lengths.for_library(videos)

    def enough(examples: Sequence[Example]) -> list[Example]:
        """Less any kind of example that has too few. It is an error if no kind is left."""
        given = [sides for sides, source in zip(_LEAST, (folders, projects), strict=True) if source]
        shortages = [shortage for sides in given if (shortage := _shortage(examples, sides, lengths))]
        if len(shortages) == len(given):
            where = f"{paths[0]} and the rest" if len(paths) > 1 else paths[0]
            raise ModelError(f"There is too little to learn from in {where}. {' '.join(shortages)}")
        for shortage in shortages:
            on_progress(Notice(f"Left out, as too few: {shortage}"))
        usable = [side for sides in given if not _shortage(examples, sides, lengths) for side in sides]
        return [example for example in examples if example.side in usable]

    # Counted before the slow work, and again once it is known which files can be read.
    examples = enough([*by_length(videos, lengths), *decisions(projects, on_progress)])
    segments = segments_of(examples, backbone, on_progress)
    examples = enough(list(segments))
    by_model = {name: examples}
    for topic, found in topics(examples, folders).items():
        try:
            if shortage := _shortage(found, (Side.SHORT, Side.LONG), lengths):
                raise ModelError(shortage)
            if taught_models.checked_name(topic).casefold() == name.casefold() and found != examples:
                raise ModelError("The general model has that name. Rename one of them.")
            by_model.setdefault(taught_models.checked_name(topic), found)
        except ModelError as error:
            on_progress(Notice(f"No model of its own for the folder {topic}. {error}"))

    checkpoints: set[Path] = set()
    results = [_trained(*one, segments, backbone, checkpoints, on_progress) for one in by_model.items()]
    for _, model in results:
        model.save()
    for checkpoint in checkpoints:
        checkpoint.unlink(missing_ok=True)
    return [report for report, _ in results]


def _shortage(examples: Sequence[Example], sides: tuple[Side, Side], lengths: Lengths) -> str:
    higher, lower = (sum(example.side is side for example in examples) for side in sides)
    if min(higher, lower) >= _LEAST[sides]:
        return ""
    if Side.KEPT in sides:
        return (
            f"Found {higher} locked keeps and {lower} drops; {_LEAST[sides]} of each are needed. "
            "Accept or drop more shots, and save the project."
        )
    short, long = ("{:.4g}-{:.4g} s".format(*ends) for ends in (lengths.short, lengths.long))
    return (
        f"Found {higher} short videos ({short}) and {lower} long ({long}); {_LEAST[sides]} of each are "
        "needed. Add videos, or change what counts as short and long (--short, --long, --follow-library)."
    )


def _trained(
    name: str,
    examples: Sequence[Example],
    segments: Mapping[Example, FloatArray],
    backbone: Backbone,
    checkpoints: set[Path],
    on_progress: OnProgress,
) -> tuple[TrainingReport, HighlightModel]:
    # A video's length is a noisy hint. A keep or a drop is deliberate, so every such pair is valid.
    sets = [
        RankedExamples(higher, lower, weighting)
        for sides, weighting in zip(_LEAST, (Weighting.LATENT, Weighting.PLAIN), strict=True)
        for higher, lower in [[[segments[e] for e in examples if e.side is side] for side in sides]]
        if higher
    ]
    # Checkpoints are named by content, so a topic that is the whole library reuses the general model's.
    digests = [(e.side.name, hashlib.sha256(segments[e].tobytes()).hexdigest()) for e in examples]

    def checkpoint(fold: int) -> Path:
        checkpoints.add(path := cache.entry("training", VERSION, digests, fold))
        return path

    ranker, accuracy = cross_validated_fit(
        sets, checkpoint, lambda done: on_progress(Progress(f"Learning {name}", done))
    )
    weight = taught_models.earned_weight(accuracy, sum(one.size for one in sets))
    counts = Counter(example.side for example in examples)
    short, long, keeps, drops = (counts[side] for side in Side)
    report = TrainingReport(name, short, long, keeps, drops, accuracy, weight)
    return report, HighlightModel(name, ranker, weight, backbone)

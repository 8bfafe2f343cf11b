"""How well the highlight score agrees with people who rated the same videos."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from app.base.arrays import FloatArray
from app.base.errors import MediaError
from app.base.files import read_at_most
from app.base.progress import Notice, OnProgress, Progress
from app.edit.curves import STEP_SECONDS
from app.edit.moments import ReelTaste
from app.edit.take import MediaFile
from app.workflows.first_cut import file_scores
from app.workflows.learning.library import readable_features, videos_in
from inference.learning.metrics import average_precision_at, kendall_tau, precision_at, spearman_rho

_TOP = 5
_MOST_BYTES = 20 * 10**6
_RANDOM_DRAWS = _OTHER_RATERS = 5


class Agreement(NamedTuple):
    kendall_tau: float
    spearman_rho: float
    precision_at_5: float
    top_5_map: float


@dataclass(frozen=True)
class Evaluation:
    videos: int
    scorers: dict[str, Agreement]  # The mean over videos of the mean over raters.


class Ratings(BaseModel):
    """NAME.json, beside a video."""

    step: Annotated[FiniteFloat, Field(gt=0)]
    raters: Annotated[list[Annotated[list[FiniteFloat], Field(min_length=2)]], Field(min_length=1)]

    def table(self) -> FloatArray:
        """(raters, segments)"""
        return np.array([scores[: min(map(len, self.raters))] for scores in self.raters])

    def per_segment(self, times: FloatArray, values: FloatArray) -> FloatArray:
        """The mean of a curve over each rated segment."""
        within = (np.arange(self.table().shape[1])[:, None] + np.array([0.25, 0.75])) * self.step
        return np.asarray(np.interp(within, times, values).mean(axis=1))

    def of_steps(self, scores: FloatArray) -> FloatArray:
        """The same, for a curve with a value for each step."""
        return self.per_segment((np.arange(len(scores)) + 0.5) * STEP_SECONDS, scores)


def evaluate_highlights(paths: Sequence[Path], model: str = "", *, on_progress: OnProgress) -> Evaluation:
    """`paths` are videos or folders. Each video is scored alone, by `model` or else the one that ships."""
    rated = {
        media: found for media in videos_in(paths, on_progress) if (found := _ratings(media, on_progress))
    }
    features, rows = readable_features(rated, on_progress), defaultdict(list)
    if not features:
        raise MediaError(
            f"{paths[0]} holds no rated video. Beside NAME.mp4, put NAME.json, such as "
            '{"step": 2, "raters": [[1, 3, 5], [2, 2, 4]]}.'
        )

    def only_notices(event: Progress | Notice) -> None:
        """Each video's own stages would restart the progress bar. Only X-CLIP's are slow enough to show."""
        if isinstance(event, Notice) or "X-CLIP" in event.stage:
            on_progress(event)

    for done, (media, pictures) in enumerate(features.items()):
        on_progress(Progress("Comparing with the raters", done / len(features)))
        ratings, random = rated[media], np.random.default_rng(done)
        raters = ratings.table()
        (curve,) = file_scores([media], ReelTaste(model=model), on_progress=only_notices)
        motion = pictures.measure("subject_motion") + pictures.measure("camera_motion")
        count = raters.shape[1]
        scorers: dict[str, list[FloatArray]] = {
            model or "cutaway": [ratings.of_steps(curve)],
            "random": list(random.random((_RANDOM_DRAWS, count))),
            "prefer the middle": [-np.abs(np.arange(count) - (count - 1) / 2)],
            "motion": [ratings.per_segment(pictures.times, motion)],
        }
        for name, draws in scorers.items():
            rows[name].append(_mean([agreement(scores, raters) for scores in draws]))
        if others := range(1, min(len(raters), _OTHER_RATERS + 1)):
            pairs = [
                agreement(one, raters[[index - by for by in others]]) for index, one in enumerate(raters)
            ]
            rows["rater against rater"].append(_mean(pairs))
    return Evaluation(len(features), {name: _mean(row) for name, row in rows.items()})


def _mean(agreements: list[Agreement]) -> Agreement:
    return Agreement(*map(fmean, zip(*agreements, strict=True)))


def agreement(scores: FloatArray, raters: FloatArray) -> Agreement:
    """The mean over the raters. A segment is relevant to one who puts it above their own median."""
    rows = [
        (
            kendall_tau(scores, rater),
            spearman_rho(scores, rater),
            precision_at(_TOP, scores, relevant := rater > np.median(rater)),
            average_precision_at(_TOP, scores, relevant),
        )
        for rater in raters
    ]
    return Agreement(*np.mean(rows, axis=0).tolist())


def read_ratings(path: Path, seconds: float) -> Ratings:
    """`seconds` is the length of the video, which the ratings must roughly cover."""
    try:
        data = read_at_most(path, _MOST_BYTES) or b""
        ratings = Ratings.model_validate_json(data.decode(json.detect_encoding(data)))
    except OSError as error:
        raise MediaError(f"{path.name} cannot be opened ({error.strerror}).") from None
    except UnicodeError:
        raise MediaError(f"{path.name} is not Unicode text.") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join([*map(str, first["loc"]), first["msg"]])
        raise MediaError(
            f'{path.name} needs a "step" in seconds, and "raters": a list of scores for each ({cause}).'
        ) from None
    rated_seconds = ratings.step * ratings.table().shape[1]
    if not abs(rated_seconds - seconds) <= 2 * min(ratings.step, seconds) + 0.05 * seconds:
        raise MediaError(f"{path.name} rates {rated_seconds:.0f} s of its {seconds:.0f} s.")
    return ratings


def _ratings(media: MediaFile, on_progress: OnProgress) -> Ratings | None:
    try:
        return read_ratings(media.path.with_suffix(".json"), float(media.duration))
    except MediaError as error:
        on_progress(Notice(f"Left out: {media.path}, since {error}"))
        return None

"""The paper's ablation: plain ranking, EM and latent weights, over five seeds.

python -m benchmarks.highlights_ablation [features] [video] [backbones]

`features`: 64 random values a segment. A highlight is one that is shifted by 3 along a fixed direction.
Short videos hold highlights at a rate of sqrt(p), and long videos other segments at the same rate, so that
a known share p of the pairs is valid. There are 50 videos of each kind, of 6 and of 26 segments.
At p = 0.25 the two kinds are alike, and below that long videos are the better. So a last case keeps
length informative at the paper's own p of about 1/8: highlights are 14% of short videos and 3% of long.

`video`: clips cut from two TVSum videos of each topic, as someone might film them. A long clip is any 45
to 60 s. A short clip is 8 to 15 s: the best of 10 tries by the raters' mean or, for a share of them that
are careless, any. The third video of each topic is held out. The ratings build the clips, and the model
never sees them.

`backbones`: the same with each backbone, on the first 90 s of five topics' videos, since X-CLIP is slow.
"""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.base.progress import ignore_progress
from app.media.reading.probe import probe
from app.workflows.analysis.embeddings import SegmentVectors
from app.workflows.analysis.features import picture_features
from app.workflows.learning.evaluate_highlights import Ratings, agreement
from inference.highlight.ranker import rank
from inference.highlight.segments import segment_features, segment_middles
from inference.highlight.training import RankedSegments, Weighting, fit
from inference.learning.metrics import pair_accuracy

SEEDS = range(5)
VALID_SHARES = 0.9, 0.5, 0.25, 0.125
CARELESS_SHARES = 0.0, 0.5
BACKBONE_VIDEOS, BACKBONE_SECONDS = 15, 90


class Library(NamedTuple):
    short: np.ndarray
    long: np.ndarray
    short_is_highlight: np.ndarray
    long_is_highlight: np.ndarray
    measure: Callable[[dict], float]  # Of a ranker, on what was held out.


def made_up(in_short: float, in_long: float, random: np.random.Generator) -> Library:
    direction = 3 * np.eye(64)[0]

    def segments(count: int, rate: float) -> tuple[np.ndarray, np.ndarray]:
        is_highlight = random.random(count) < rate
        return (random.standard_normal((count, 64)) + is_highlight[:, None] * direction).astype(
            "f"
        ), is_highlight

    (short, good_short), (long, good_long) = segments(300, in_short), segments(1300, in_long)
    held, truth = segments(2000, 0.5)
    return Library(
        short,
        long,
        good_short,
        good_long,
        lambda f: pair_accuracy(rank(f, held[truth]), rank(f, held[~truth])),
    )


def filmed(
    videos: list[tuple[np.ndarray, np.ndarray]], careless: float, random: np.random.Generator
) -> Library:
    """`videos` are segments with their ratings, three of each topic in a row."""
    held = {3 * topic + int(random.integers(3)) for topic in range(len(videos) // 3)}
    short, long = [], []
    for segments, raters in (video for index, video in enumerate(videos) if index not in held):
        liked = raters.mean(axis=0)
        rows = np.column_stack([segments, liked > np.median(liked)])
        for _ in range(3):
            count = random.integers(4, 8)
            starts = random.integers(len(rows) - count + 1, size=1 if random.random() < careless else 10)
            start = max(starts, key=lambda at: liked[at : at + count].sum())
            short.append(rows[start : start + count])
            count = random.integers(23, 31)
            long.append(rows[(start := random.integers(len(rows) - count + 1)) : start + count])
    short, long = np.concatenate(short, dtype="f"), np.concatenate(long, dtype="f")

    def measure(ranker: dict) -> float:
        return np.mean([agreement(rank(ranker, videos[i][0]), videos[i][1]).kendall_tau for i in held])

    return Library(short[:, :-1], long[:, :-1], short[:, -1] > 0, long[:, -1] > 0, measure)


def compare(label: str, make: Callable[[np.random.Generator], Library], weightings=tuple(Weighting)) -> None:
    """Also how well h tells valid pairs from the rest, as the area under the ROC curve."""
    found, judged, shares = {weighting: [] for weighting in weightings}, [], []
    for seed in SEEDS:
        library = make(random := np.random.default_rng(seed))
        higher, lower = (random.integers(len(side), size=4000) for side in (library.short, library.long))
        valid = library.short_is_highlight[higher] & ~library.long_is_highlight[lower]
        shares.append(valid.mean())
        for weighting in weightings:
            trained = fit([RankedSegments(library.short, library.long, weighting)], seed=seed)
            found[weighting].append(library.measure(trained.ranker))
            if weighting is Weighting.LATENT:
                validity = trained.validity(library.short[higher], library.long[lower])
                judged.append(pair_accuracy(validity[valid], validity[~valid]))
    cells = [
        f"{name} {np.mean(row):.3f} ± {np.std(row, ddof=1):.3f}"
        for name, row in (found | {"h": judged}).items()
    ]
    print(f"{label:14} valid {np.mean(shares):.2f}", *cells, sep="   ", flush=True)


def tvsum(
    describe: Callable, videos_used: int = 30, seconds: int = 10**6
) -> list[tuple[np.ndarray, np.ndarray]]:
    videos = []
    for path in sorted(Path(os.environ["CUTAWAY_TEST_DATA"], "tvsum").glob("*.mp4"))[:videos_used]:
        segments = describe(probe(path))
        raters = Ratings.model_validate_json(path.with_suffix(".json").read_bytes()).table()
        count = min(len(segments), raters.shape[1], seconds // 2)
        videos.append((segments[:count], raters[:, :count]))
    return videos


def by_dinov2(media) -> np.ndarray:
    pictures = picture_features([media], ignore_progress)[media.path]
    return segment_features(pictures, segment_middles(float(media.duration)))


def features() -> None:
    print("Area under the ROC curve on new segments; chance is 0.5.")
    for share in VALID_SHARES:
        compare(f"p = {share}", lambda random, share=share: made_up(share**0.5, 1 - share**0.5, random))
    compare("rare", lambda random: made_up(0.14, 0.03, random))


def video() -> None:
    print("Kendall's tau against each rater, on held-out videos; chance is 0.")
    videos = tvsum(by_dinov2)
    for share in CARELESS_SHARES:
        compare(f"careless {share}", lambda random, share=share: filmed(videos, share, random))


def backbones() -> None:
    vectors = SegmentVectors(ignore_progress)

    def by_xclip(media) -> np.ndarray:
        duration = min(media.duration, Fraction(BACKBONE_SECONDS))
        return vectors.of(replace(media, duration=duration))

    for name, describe in (("dinov2", by_dinov2), ("xclip", by_xclip)):
        videos = tvsum(describe, BACKBONE_VIDEOS, BACKBONE_SECONDS)
        compare(name, lambda random, videos=videos: filmed(videos, 0, random))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("features", "video", "backbones"):
        print(f"\n{part}", flush=True)
        {"features": features, "video": video, "backbones": backbones}[part]()

"""What a highlight model learns from: short videos against long ones, and keeps against drops."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import numpy as np

from app.base.arrays import FloatArray
from app.base.errors import ModelError
from app.base.progress import OnProgress
from app.base.time import ZERO, Span
from app.edit.take import MediaFile
from app.workflows.analysis.embeddings import SegmentVectors
from app.workflows.learning.library import readable_features, readable_projects
from app.workflows.scoring.highlight_model import Backbone
from inference.highlight.segments import SEGMENT_SECONDS, segment_features, segment_middles

_LENGTH_SLACK_SECONDS = 0.1  # A clip of "15 s" often lasts a frame more.
_SHORTEST_DECISION_SECONDS = 1  # A shorter drop only trims an edge, and says nothing of the content.
_MOST_SEGMENTS_A_DECISION = 16  # Or dropping one long stretch would outweigh every other decision.


class Side(Enum):
    SHORT = auto()
    LONG = auto()
    KEPT = auto()
    DROPPED = auto()


@dataclass(frozen=True)
class Example:
    side: Side
    parts: tuple[tuple[MediaFile, Span], ...]  # In source time.


@dataclass(frozen=True)
class Lengths:
    """Which videos count as short and as long, in seconds. The defaults are the paper's."""

    short: tuple[float, float] = (8, 15)
    long: tuple[float, float] = (45, 60)
    follow_library: bool = False  # Take them from the videos found, in place of the two above.

    def __post_init__(self) -> None:
        if not 0 <= self.short[0] <= self.short[1] < self.long[0] <= self.long[1]:
            raise ModelError("Short videos must be shorter than long ones, as with 8-15 and 45-60 seconds.")

    def for_library(self, videos: Sequence[MediaFile]) -> Lengths:
        """With `follow_library`: two groups, with a gap between them so that long is at least twice short."""
        if not self.follow_library or not videos:
            return self
        seconds = np.array([float(media.duration) for media in videos])
        # Otsu's threshold on the log of the lengths, since a library is seldom half short and half long.
        logs = np.sort(np.log(seconds))
        below = np.arange(1, len(logs))
        gaps = logs.mean() * below - logs.cumsum()[:-1]
        split = int(np.argmax(gaps**2 / (below * (len(logs) - below)))) if len(logs) > 1 else 0
        middle = float(np.exp(logs[split : split + 2].mean()))
        return Lengths((0, middle / 2**0.5), (middle * 2**0.5, max(float(seconds.max()), 2 * middle)))


def by_length(videos: Sequence[MediaFile], lengths: Lengths) -> list[Example]:
    return [
        Example(side, ((media, Span(ZERO, media.duration)),))
        for media in videos
        for side, (least, most) in ((Side.SHORT, lengths.short), (Side.LONG, lengths.long))
        if least - _LENGTH_SLACK_SECONDS <= media.duration <= most + _LENGTH_SLACK_SECONDS
    ]


def decisions(paths: Sequence[Path], on_progress: OnProgress) -> list[Example]:
    """The locked keeps and the drops of projects, as every camera saw them."""
    examples = []
    for project in readable_projects(paths, on_progress).values():
        kept = [(Side.KEPT, keep.span) for keep in project.keeps if keep.status.locked]
        for side, span in [*kept, *((Side.DROPPED, span) for span in project.drops)]:
            parts = tuple(
                (clip.media, Span(clip.to_source_time(part.start), clip.to_source_time(part.end)))
                for camera in project.picture_cameras
                for clip in camera.clips
                if (part := clip.span.overlap(span)) and part.duration >= _SHORTEST_DECISION_SECONDS
            )
            examples += [Example(side, parts)] if parts else []
    return list(dict.fromkeys(examples))


def topics(examples: Sequence[Example], folders: Sequence[Path]) -> dict[str, list[Example]]:
    """The examples of each topic: a folder that was given or, if only one was, a folder directly in it."""
    found = defaultdict(list)
    for example in (example for example in examples if example.side in (Side.SHORT, Side.LONG)):
        path = example.parts[0][0].path.absolute()
        for folder in (folder for folder in folders if folder.absolute() in path.parents):
            inside = path.relative_to(folder.absolute()).parts
            found[inside[0] if len(inside) > 1 and len(folders) == 1 else folder.resolve().name].append(
                example
            )
    return found


def segments_of(
    examples: Sequence[Example], backbone: Backbone, on_progress: OnProgress
) -> dict[Example, FloatArray]:
    """Each example's features, a row a segment. Files that cannot be read are reported and left out."""
    files = dict.fromkeys(media for example in examples for media, _ in example.parts)
    pictures, vectors = readable_features(files, on_progress), SegmentVectors(on_progress)

    def within(media: MediaFile, span: Span) -> FloatArray:
        middles = float(span.start) + segment_middles(
            max(span.duration // SEGMENT_SECONDS, 1) * SEGMENT_SECONDS
        )
        if backbone is Backbone.DINOV2:
            return segment_features(pictures[media], middles)
        segments = (middles // SEGMENT_SECONDS).astype(int)
        return np.asarray(vectors.of(media).take(segments, axis=0, mode="clip"))

    found = {}
    for example in examples:
        if parts := [within(media, span) for media, span in example.parts if media in pictures]:
            rows = np.concatenate(parts)
            is_decision = example.side in (Side.KEPT, Side.DROPPED)
            found[example] = rows[:: -(-len(rows) // _MOST_SEGMENTS_A_DECISION)] if is_decision else rows
    return found

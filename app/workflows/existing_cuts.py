"""The cuts already in a camera's footage, looked for only where they are asked about."""

import math
from bisect import bisect_left, bisect_right
from fractions import Fraction
from operator import itemgetter
from pathlib import Path

import numpy as np

from app.base.time import Span
from app.edit.project import Project
from app.edit.take import Clip, MediaFile
from app.media.scenes import scene_cuts  # Slow to import, and cached footage never needs it.
from app.workflows import cache
from app.workflows.features import Features
from inference.highlight.likeness import shot_changes

_VERSION = 1


class ExistingCuts:
    """A `FindCuts` for a project. The cameras of a multi-camera take are unedited, and have none."""

    def __init__(self, project: Project, features: Features) -> None:
        cameras = project.picture_cameras
        self._clips = cameras[0].clips if len(cameras) == 1 else ()
        self._rate, self._features = project.timeline.rate, features
        self._suspects: dict[Path, list[tuple[float, float]]] = {}
        self._found: dict[tuple[Path, float], list[Fraction]] = {}

    def __call__(self, span: Span) -> list[Fraction]:
        frame = 1 / self._rate
        around = Span(span.start - frame, span.end + frame)
        found = set()
        first = max(bisect_right(self._clips, around.start, key=lambda clip: clip.offset) - 1, 0)
        for clip in self._clips[first : bisect_left(self._clips, around.end, key=lambda clip: clip.offset)]:
            cuts = self._within(clip.media, Span(*map(clip.to_source_time, (span.start, span.end))))
            if clip is not self._clips[0]:
                cuts.append(Fraction(0))
            found |= {self._first_timeline_frame(clip, cut) for cut in cuts}
        return sorted(cut for cut in found if span.start <= cut <= span.end)

    def _first_timeline_frame(self, clip: Clip, cut: Fraction) -> Fraction:
        """The first that is nearer to the new shot's first frame than to the frame before it."""
        assert clip.media.picture is not None
        if not cut:
            return clip.span.snapped(self._rate).start
        return (
            math.floor(clip.to_take_time(cut - 1 / (2 * clip.media.picture.rate)) * self._rate) + 1
        ) / self._rate

    def _within(self, media: MediaFile, source_span: Span) -> list[Fraction]:
        if media.path not in self._suspects:
            pictures = self._features[media.path]
            gaps = np.column_stack([pictures.times, [*pictures.times[1:], float(media.duration)]])
            self._suspects[media.path] = gaps[np.append(shot_changes(pictures).possible, True)].tolist()
        suspects, cuts = self._suspects[media.path], []
        first = bisect_left(suspects, source_span.start - 1 / self._rate, key=itemgetter(1))
        for after, up_to in suspects[first : bisect_left(suspects, source_span.end, key=itemgetter(0))]:
            if (media.path, after) not in self._found:
                between = Span(Fraction(after + 0.001), Fraction(up_to + 0.001))
                self._found[media.path, after] = cached_cuts(media, between)
            cuts += self._found[media.path, after]
        return cuts


def cached_cuts(media: MediaFile, source_span: Span) -> list[Fraction]:
    def find() -> cache.Arrays:
        cuts = scene_cuts(media, source_span)
        return {"cuts": np.array([cut.as_integer_ratio() for cut in cuts], np.int64)}

    found = cache.cached(cache.entry("cuts", media, source_span, _VERSION), find)
    return [Fraction(*ratio) for ratio in found["cuts"].tolist()]

"""Starting suggested keeps on keyframes where that costs nothing, so that they export as plain copies."""

from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction

import numpy as np

from app.base.arrays import FloatArray
from app.base.time import Span, snap
from app.edit.keeps.cleaning import wanted_cleanups
from app.edit.project import Project
from app.edit.weights import highlights as weights


def on_keyframes(project: Project) -> Project:
    """Each keep slides as a whole. One with an edge near a word, a pause, a cut or a fault stays."""
    keyframes = project.curves.moments.keyframes
    if project.length is None or not keyframes:
        return project
    keeps, most = list(project.keeps), Fraction(weights.KEYFRAME_SLIDE_SECONDS)
    for number in np.flatnonzero(_may_slide(project)).tolist():
        span = keeps[number].span
        if found := bisect_right(keyframes, float(span.start + most) + 1e-4):
            start = snap(Fraction(keyframes[found - 1]), project.timeline.rate)
            if abs(start - span.start) <= most:
                keeps[number] = replace(keeps[number], span=Span(start, start + span.duration))
    return replace(project, keeps=tuple(keeps))


def _may_slide(project: Project) -> FloatArray:
    """For each keep, whether it is unlocked and both its edges are far from anything they were placed by."""
    curves, margin = project.curves, weights.KEYFRAME_SLIDE_SECONDS + weights.SLIVER_SECONDS
    edges = _seconds([keep.span for keep in project.keeps])
    places = [float(keep.follows) for keep in project.keeps if isinstance(keep.follows, Fraction)]
    points = np.repeat([*curves.pauses, *curves.moments.cuts, *places], 2).reshape(-1, 2)
    words = np.reshape([(word.start, word.end) for word in project.words], (-1, 2))
    spans = _seconds([*project.drops, *(fault.span for fault in curves.highlight.faults)])
    cleanups = np.reshape([cleanup.span for cleanup in wanted_cleanups(project)], (-1, 2))
    obstacles = _touching(edges, margin, np.concatenate([points, words, cleanups]))
    # Less 1, because every edge is counted as touching its own keep.
    obstacles += _touching(edges, margin - 1e-6, np.concatenate([spans, edges])) - 1
    footage = _seconds(project.usable)
    within = np.maximum(np.searchsorted(footage[:, 0], edges, "right") - 1, 0)
    has_footage = (footage[within, 0] <= edges - margin) & (edges + margin <= footage[within, 1])
    is_locked = np.array([keep.has_a_lock for keep in project.keeps], bool)
    return np.asarray(((obstacles == 0) & has_footage).all(axis=1) & ~is_locked)


def _touching(times: FloatArray, margin: float, spans: FloatArray) -> FloatArray:
    """For each time, how many of the spans come within `margin` of it."""
    started = np.searchsorted(np.sort(spans[:, 0]), times + margin, "right")
    return np.asarray(started - np.searchsorted(np.sort(spans[:, 1]), times - margin, "left"))


def _seconds(spans: list[Span]) -> FloatArray:
    return np.reshape([(float(span.start), float(span.end)) for span in spans], (-1, 2))

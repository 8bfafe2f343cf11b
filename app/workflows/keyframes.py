"""Starting suggested keeps on keyframes where that costs nothing, so that they export as plain copies."""

from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import numpy as np

from app.base.arrays import FloatArray
from app.base.time import Span, snap
from app.edit.keep_edges import SLIVER_SECONDS, FindCuts
from app.edit.project import Keep, Project
from app.media.decoder import VideoDecoder

_MOST_SECONDS = Fraction(1, 2)  # The scores come once a second, so they cannot tell such places apart.


def on_keyframes(project: Project, find_cuts: FindCuts) -> Project:
    """Each keep slides as a whole. One with an edge near a word, a pause, a cut or a fault stays."""
    if project.length is None or len(project.picture_cameras) > 1:
        return project
    keeps = list(project.keeps)
    pauses = np.repeat(project.curves.pauses, 2)
    heard = np.append(pauses, [(word.start, word.end) for word in project.words]).reshape(-1, 2)
    free = [n for n, keep in enumerate(keeps) if _may_slide(project, keep, heard, find_cuts)]
    (camera,) = project.picture_cameras
    for clip in dict.fromkeys(camera.clip_at(keeps[n].span.start) for n in free):
        with closing(VideoDecoder(clip.media)) as decoder:
            for n in (n for n in free if camera.clip_at(keeps[n].span.start) is clip):
                span = keeps[n].span
                found = next(decoder.packets_from(clip.to_source_time(span.start + _MOST_SECONDS)), None)
                start = (
                    snap(clip.to_take_time(found.source_time), project.timeline.rate) if found else span.start
                )
                if abs(start - span.start) <= _MOST_SECONDS:
                    keeps[n] = replace(keeps[n], span=Span(start, start + span.duration))
    return replace(project, keeps=tuple(keeps))


def _may_slide(project: Project, keep: Keep, heard: FloatArray, find_cuts: FindCuts) -> bool:
    """`heard` has the start and end of each pause and word."""
    reach = _MOST_SECONDS + SLIVER_SECONDS
    edges = [Span(edge - reach, edge + reach) for edge in (keep.span.start, keep.span.end)]
    taken = [*project.drops, *(other.span for other in project.keeps if other is not keep)]
    taken += [fault.span for fault in project.curves.highlight.faults]
    return not keep.status.locked and all(
        any(footage.covers(edge) for footage in project.footage)
        and not any(map(edge.overlap, taken))
        and not ((heard[:, 0] <= float(edge.end)) & (float(edge.start) <= heard[:, 1])).any()
        and not find_cuts(edge)
        for edge in edges
    )

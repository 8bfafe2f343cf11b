"""Navigating a cut: its edges, the next shot to review, and what to play."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from fractions import Fraction

from app.base.time import ZERO, total_duration
from app.edit.curves import STEP_SECONDS
from app.edit.decisions import Keep, Shot
from app.edit.keeps.choose import reel_length
from app.edit.places import Place
from app.edit.project import Project
from app.edit.propose import propose


def edge_after(project: Project, take_time: Fraction) -> Fraction | None:
    """The next start or end of a shot in the take."""
    shots = project.shots_in_take_order
    index = bisect_right(shots, take_time, key=lambda shot: shot.span.end)
    edges = (edge for shot in shots[index : index + 1] for edge in (shot.span.start, shot.span.end))
    return next((edge for edge in edges if edge > take_time), None)


def edge_before(project: Project, take_time: Fraction) -> Fraction | None:
    shots = project.shots_in_take_order
    index = bisect_left(shots, take_time, key=lambda shot: shot.span.start)
    edges = (edge for shot in shots[max(index - 1, 0) : index] for edge in (shot.span.end, shot.span.start))
    return next((edge for edge in edges if edge < take_time), None)


def nearest_edge(project: Project, take_time: Fraction) -> Fraction | None:
    half_a_frame = 1 / (2 * project.timeline.rate)
    edges = edge_before(project, take_time + half_a_frame), edge_after(project, take_time)
    return min((e for e in edges if e is not None), key=lambda edge: abs(edge - take_time), default=None)


def unreviewed(project: Project) -> list[Shot]:
    return [shot for shot in project.shots if not shot.status.locked]


def locked_edges(shot: Shot) -> tuple[bool, bool]:
    """Whether no proposal can move the shot's start, and its end, even if it may change its camera."""
    keep = shot.keep
    return (
        (keep.start_locked or keep.status.locked) and shot.span.start == keep.span.start,
        (keep.end_locked or keep.status.locked) and shot.span.end == keep.span.end,
    )


def next_to_review(project: Project, place: Place, *, least_sure_first: bool) -> Shot | None:
    """The next unlocked shot in output order, from the one at `place`, wrapping round at the end."""
    waiting = unreviewed(project)
    if least_sure_first:
        return min(waiting, key=lambda shot: shot.angle.confidence, default=None)
    here = place.shot or _shot_from(project, place.take_time)
    index = bisect_left(waiting, here.frames.start, key=lambda shot: shot.frames.start) if here else 0
    return waiting[index % len(waiting)] if waiting else None


def best_moments(project: Project) -> list[Keep]:
    """The keeps of a reel, best first. For a whole take, those that a reel would have."""
    if project.length is None and (length := reel_length(total_duration(project.footage))):
        project = propose(replace(project, keeps=(), length=length))
    scores = project.curves.highlight.total()

    def mean_score(keep: Keep) -> float:
        first = min(int(keep.span.start / STEP_SECONDS), len(scores) - 1)
        return float(scores[first : max(round(keep.span.end / STEP_SECONDS), first + 1)].mean())

    return sorted(project.keeps, key=mean_score, reverse=True)


def route(project: Project, take_time: Fraction, *, skip_dropped: bool) -> tuple[Project, Fraction]:
    """A project whose cut is what to play, and the output time in it to start from.

    If the playhead is in a dropped span, the rest of that span is played first, so that the user can judge
    it.
    """
    keeps = list(project.keeps)
    if not skip_dropped:
        keeps = [Keep(span) for span in replace(project, left_out=()).usable]
    elif project.shot_at(take_time) is None:
        gaps = (
            gap for span in project.footage for gap in span.without(k.span for k in keeps if not k.repeat)
        )
        if gap := next((gap for gap in gaps if take_time in gap), None):
            place = next((i for i, keep in enumerate(keeps) if keep.span.start >= gap.end), len(keeps))
            keeps.insert(place, Keep(gap))
    played = project if tuple(keeps) == project.keeps else replace(project, keeps=tuple(keeps))
    shot = _shot_from(played, take_time)
    return played, shot.to_output_time(max(take_time, shot.span.start)) if shot else ZERO


def _shot_from(project: Project, take_time: Fraction) -> Shot | None:
    """The shot at `take_time`, or else the next in the take."""
    after = edge_after(project, take_time)
    return project.shot_at(take_time) or (None if after is None else project.shot_at(after))

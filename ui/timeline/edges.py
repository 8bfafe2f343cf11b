"""The edges that a drag or a key can move, and the edit that moves each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from app.base.time import Span
from app.edit import film
from app.edit.decisions import NORMAL_SPEED, Shot
from app.edit.operations import move_cut, trim_keep
from app.edit.project import Project
from app.edit.review import nearest_edge


@dataclass(frozen=True)
class Edge:
    time: Fraction  # On the clock of the timeline that shows it, as are the times that it moves to.
    name: str  # Of the edit that moves it.
    moved: Callable[[Project, Fraction], Project]
    take_time: Fraction
    speed: Fraction = NORMAL_SPEED  # Seconds of footage that pass it for each second that it moves.
    # For the film: the output time of the frame that shows the result, given that and where it moved to.
    seen_at: Callable[[Project, Fraction], Fraction] | None = None
    starts_shot: bool = False  # A ripple leaves such an edge where it is, and moves the shot's end.

    def step(self, rate: Fraction) -> Fraction:
        """The least move that changes both the film and the footage by a frame."""
        return math.ceil(1 / abs(self.speed)) / rate


def footage_edge(project: Project, time: float, *, keeps_only: bool = False) -> Edge | None:
    """The nearest one. Where two keeps meet, it is the edge of the one on the side of `time`."""
    if keeps_only:
        edges = (
            edge for keep in project.keeps if not keep.repeat for edge in (keep.span.start, keep.span.end)
        )
        edge = min(edges, key=lambda edge: abs(edge.numerator / edge.denominator - time), default=None)
    else:
        edge = nearest_edge(project, Fraction(time))
    if edge is None:
        return None
    after, before = project.shot_at(edge), project.shot_at(edge - 1 / project.timeline.rate)
    # Locking a shot splits its keep, so two keeps that play on into each other still meet in a cut.
    plays_on = before and after and before.frames.stop == after.frames.start and not keeps_only
    if before and after and plays_on and before.angle is not after.angle:
        return Edge(edge, "Move cut", lambda project, to: move_cut(project, edge, to=to), edge)
    if after and plays_on:
        cut, to_output = after.output_start, after.to_output_time
        return Edge(edge, "Move cut", lambda project, to: film.roll(project, cut, to=to_output(to)), edge)
    if after and (not before or time >= edge):
        starting = after.keep
        return Edge(edge, "Trim", lambda p, to: trim_keep(p, starting, to=Span(to, starting.span.end)), edge)
    if before:
        ending = before.keep
        return Edge(edge, "Trim", lambda p, to: trim_keep(p, ending, to=Span(ending.span.start, to)), edge)
    return None


def film_cut(project: Project, output_time: Fraction) -> Edge:
    """The nearest cut, which rolls. The film's own two ends can only be trimmed."""
    cut = film.nearest_cut(project, output_time)
    after = project.shot_playing(cut)
    if not 0 < cut < project.output_duration:
        return shot_edge(project, after, start=not cut)
    return Edge(
        cut,
        "Roll",
        lambda project, to: film.roll(project, cut, to=to),
        after.span.start,
        after.speed,
        lambda rolled, to: film.nearest_cut(rolled, min(to, after.output_span.end - 1 / after.rate)),
    )


def shot_edge(project: Project, shot: Shot, *, start: bool) -> Edge:
    """Trimmed with ripple."""
    span, played = shot.span, shot.output_span
    time, take_time = (played.start, span.start) if start else (played.end, span.end)
    from_the_end = project.output_duration - played.end + 1 / shot.rate

    def moved(project: Project, to: Fraction) -> Project:
        edge = take_time + (to - time) * shot.speed
        return film.trim(project, shot, to=Span(edge, span.end) if start else Span(span.start, edge))

    def seen_at(trimmed: Project, _: Fraction) -> Fraction:
        return played.start if start else trimmed.output_duration - from_the_end

    return Edge(time, "Trim", moved, take_time, shot.speed, seen_at, starts_shot=start)


def slipping(shot: Shot, watched: Fraction) -> Edge:
    """The footage follows the hand, so moving right shows earlier footage. `watched` is an output time."""
    return Edge(
        shot.output_start,
        "Slip",
        lambda project, to: film.slip(project, shot, by=(shot.output_start - to) * shot.speed),
        shot.span.start,
        -shot.speed,
        lambda *_: watched,
    )

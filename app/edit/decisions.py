"""The two layers of decisions, angles and keeps, and the shots in which they meet."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from app.base.time import Span

NORMAL_SPEED, SLOWEST, FASTEST = Fraction(1), Fraction(1, 4), Fraction(8)
CHOSEN_CAMERA = "You chose this camera."


class Status(StrEnum):
    SUGGESTED = "suggested"
    ACCEPTED = "accepted"
    OVERRIDDEN = "overridden"

    @property
    def locked(self) -> bool:
        """Proposing again never moves a locked decision."""
        return self is not Status.SUGGESTED


class FilmEdge(StrEnum):
    START = "start"
    END = "end"


@dataclass(frozen=True)
class Angle:
    """A decision to show one camera for a span of take time."""

    span: Span
    camera: str
    reason: str = ""
    status: Status = Status.SUGGESTED
    runner_up: str | None = None  # The next best camera.
    confidence: float = 1.0  # From 0, a toss-up with the runner-up, to 1.
    teaches: bool = True  # False once the user has had Cutaway forget what this lock taught it.
    confirms: bool = (
        False  # Overridden, but with the camera that was proposed, as when a shot is made longer.
    )
    timed_at_pace: float = 0.0  # If the user gave it its length: the pace that was asked for at the time.

    @property
    def replaced(self) -> str | None:
        """The camera that the user turned down for this one. Moving a cut turns none down."""
        is_chosen = self.status is Status.OVERRIDDEN and self.reason == CHOSEN_CAMERA and not self.confirms
        return self.runner_up if is_chosen else None

    def part(self, span: Span) -> Angle:
        return self if span == self.span else replace(self, span=span)


@dataclass(frozen=True)
class Keep:
    """A decision to include a span of take time in the cut."""

    span: Span
    reason: str = ""
    status: Status = Status.SUGGESTED
    # The user put this edge here. A proposal leaves it, even where it may change the rest of the keep.
    start_locked: bool = False
    end_locked: bool = False
    speed: Fraction = NORMAL_SPEED
    # Where the user put it in the film: after the frame at this take time, or at one end. None leaves it in
    # the order of the footage.
    follows: Fraction | FilmEdge | None = None
    repeat: bool = False  # A second use of the footage, which alone may overlap other keeps and drops.
    camera: str | None = None  # For a repeat: shown throughout, in place of the angles.
    turn: int = 0  # While it is set aside: how many keeps that were moved to the same place played before it.

    @property
    def is_arranged(self) -> bool:
        """Whether it plays at a speed or in a place that no proposal would give it."""
        return self.speed != 1 or self.follows is not None or self.repeat

    @property
    def has_a_lock(self) -> bool:
        return self.status.locked or self.start_locked or self.end_locked

    def part(self, span: Span) -> Keep:
        """With other edges. An edge that moves loses its lock."""
        if span == self.span:
            return self
        return replace(
            self,
            span=span,
            start_locked=self.start_locked and span.start == self.span.start,
            end_locked=self.end_locked and span.end == self.span.end,
        )

    def with_edges_locked(self, *, start: bool = False, end: bool = False) -> Keep:
        """An arranged keep is locked whole, since no proposal could build on its edge."""
        status = Status.OVERRIDDEN if self.is_arranged and not self.status.locked else self.status
        return replace(
            self, status=status, start_locked=self.start_locked or start, end_locked=self.end_locked or end
        )


class Shot(NamedTuple):
    """The overlap of an angle and a keep: one camera, played without a break."""

    span: Span  # In take time.
    frames: range  # Of the film.
    rate: Fraction
    angle: Angle
    keep: Keep
    keep_index: int
    status: Status

    @property
    def reason(self) -> str:
        return " ".join(filter(None, (self.keep.reason, self.angle.reason))) or "The whole take is kept."

    @property
    def camera(self) -> str:
        return self.angle.camera

    @property
    def speed(self) -> Fraction:
        return self.keep.speed

    @property
    def output_start(self) -> Fraction:
        return self.frames.start / self.rate

    @property
    def output_span(self) -> Span:
        return Span(self.output_start, self.frames.stop / self.rate)

    def to_take_time(self, output_time: Fraction) -> Fraction:
        return self.span.start + (output_time - self.output_start) * self.speed

    def to_output_time(self, take_time: Fraction) -> Fraction:
        return self.output_start + (take_time - self.span.start) / self.speed


def shots_of(
    keeps: Sequence[Keep], angles: Sequence[Angle], rate: Fraction, *, several_cameras: bool
) -> tuple[Shot, ...]:
    """In output order. Every edit asks again, so this counts in frames: fractions are ten times as slow."""
    frames, seconds = rate.as_integer_ratio()

    def frame(time: Fraction) -> int:
        return time.numerator * frames // (time.denominator * seconds)

    starts, ends = [frame(a.span.start) for a in angles], [frame(a.span.end) for a in angles]
    shots, played = [], 0
    for index, keep in enumerate(keeps):
        first, last = frame(keep.span.start), frame(keep.span.end)
        taken, shown = keep.speed.as_integer_ratio()
        began, end = played, played + max((2 * (last - first) * shown + taken) // (2 * taken), 1)
        if keep.camera:
            angle = Angle(keep.span, keep.camera, CHOSEN_CAMERA, Status.OVERRIDDEN)
            shots.append(Shot(keep.span, range(began, end), rate, angle, keep, index, keep.status))
            played = end
            continue
        for number in range(bisect_right(ends, first), bisect_left(starts, last)):
            angle = angles[number]
            span = angle.span
            if starts[number] < first or last < ends[number]:
                start = keep.span.start if starts[number] < first else span.start
                span = Span(start, keep.span.end if last < ends[number] else span.end)
            # Rounded on the keep's clock, so that the errors of a retimed keep's shots do not add up.
            stop = began + (2 * (ends[number] - first) * shown + taken) // (2 * taken)
            stop = end if last <= ends[number] else stop
            if stop > played:
                is_by_angle = several_cameras and keep.status is not Status.SUGGESTED
                status = angle.status if is_by_angle else keep.status
                shots.append(Shot(span, range(played, stop), rate, angle, keep, index, status))
                played = stop
    return tuple(shots)


def overlapping(angles: Sequence[Angle], span: Span) -> slice:
    """Which of the angles, in take order, share some time with the span."""
    first = bisect_right(angles, span.start, key=lambda angle: angle.span.end)
    return slice(first, bisect_left(angles, span.end, lo=first, key=lambda angle: angle.span.start))


def laid_over(angles: Sequence[Angle], new: Iterable[Angle]) -> tuple[Angle, ...]:
    """The angles, with the new ones in place of whatever they cover."""
    result = list(angles)
    for angle in new:
        under = overlapping(result, angle.span)
        rest = [old.part(piece) for old in result[under] for piece in old.span.without([angle.span])]
        result[under] = sorted([*rest, angle], key=lambda piece: piece.span.start)
    return tuple(result)

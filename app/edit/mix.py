"""The sound mix: the footage's sources, and which of them is open when. It is shared by every cut."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from app.base.time import Span

GAIN_RANGE_DB = -40.0, 24.0
NOBODY = 0  # In place of a source's number.


class Kind(StrEnum):
    """What a source turned out to be in one take."""

    OWN = "own"  # One person's microphone.
    ROOM = "room"  # It hears everyone.
    MIX = "mix"  # A sum of other tracks.
    OTHER = "other"  # Sound that no microphone hears, such as a game's.
    SILENT = "silent"
    UNSURE = "unsure"  # Its file's place on the clock is.

    @property
    def can_stand_in(self) -> bool:
        return self in (Kind.OWN, Kind.ROOM, Kind.MIX)


@dataclass(frozen=True)
class Source:
    """A device's track, or one channel of it, with the user's settings."""

    number: int  # From 1. It never changes, and as text it is the id of the person who wears this microphone.
    camera: str
    track: int = 0
    channel: int | None = None  # A channel is heard in the centre. None is the whole track, in stereo.
    chosen: bool = False  # The user asked for this track alone. Others fill in only where it is not rolling.
    muted: bool = False
    solo: bool = False
    gain_db: float = 0.0  # On top of the gains that Cutaway worked out.
    speaker: str = ""  # The name that the user gave its wearer.

    @property
    def label(self) -> str:
        track = f", track {self.track + 1}" * bool(self.track)
        return self.camera + track + ("" if self.channel is None else f", channel {self.channel + 1}")


@dataclass(frozen=True)
class Part:
    """A source's place in one take."""

    source: int
    kind: Kind
    gain_db: float = 0.0  # What brings it to the level of the mix.
    rest_db: float | None = None  # Its gain outside its turns. None is off.


class Turn(NamedTuple):
    """A source is open. Times are seconds from the take's start, so they hold wherever the take is moved."""

    start: float
    end: float
    source: int
    gain_db: float
    speaker: int = NOBODY  # The source that belongs to whoever is speaking.
    stands_in_for: int = NOBODY  # The source that has failed, or is not rolling.


@dataclass(frozen=True)
class TakeMix:
    span: Span  # In take time.
    parts: tuple[Part, ...]  # The best first.
    turns: tuple[Turn, ...]  # By their starts. They overlap where people do, but never two of one source.

    def turns_at(self, seconds: float) -> list[Turn]:
        first = bisect_right(self._latest_ends, seconds)
        end = bisect_right(self.turns, seconds, key=lambda turn: turn.start)
        return [turn for turn in self.turns[first:end] if seconds < turn.end]

    @cached_property
    def _latest_ends(self) -> list[float]:
        return list(accumulate((turn.end for turn in self.turns), max))


@dataclass(frozen=True)
class Given:
    """A range that the user gave to one source."""

    span: Span  # In take time.
    source: int


@dataclass(frozen=True)
class Mix:
    sources: tuple[Source, ...] = ()
    takes: tuple[TakeMix, ...] = ()  # In take order. A take that is not mixed yet plays `Project.sound`.
    given: tuple[Given, ...] = ()  # In take order, and never overlapping.

    def source(self, number: int) -> Source:
        return self._by_number[number]

    @cached_property
    def _by_number(self) -> dict[int, Source]:
        return {source.number: source for source in self.sources}

    def takes_in(self, span: Span) -> tuple[TakeMix, ...]:
        first = bisect_right(self.takes, span.start, key=lambda take: take.span.end)
        return self.takes[first : bisect_left(self.takes, span.end, key=lambda take: take.span.start)]

    @cached_property
    def speakers(self) -> tuple[str, ...]:
        """The ids of the people who have a microphone of their own."""
        own = {part.source for take in self.takes for part in take.parts if part.kind is Kind.OWN}
        return tuple(map(str, sorted(own)))


def speaker_at(mix: Mix | None, take_time: Fraction | float) -> str:
    """The id of whoever has the floor, or "" where the microphones do not tell."""
    index = bisect_right(mix.takes, take_time, key=lambda take: take.span.end) if mix else 0
    if not mix or index == len(mix.takes):
        return ""
    take = mix.takes[index]
    time = float(take_time - take.span.start)
    turns = [turn for turn in take.turns_at(time) if turn.speaker]
    # Where turns overlap, the time lies deepest in that of the person who was interrupted.
    deepest = max(turns, key=lambda turn: min(time - turn.start, turn.end - time), default=None)
    return str(deepest.speaker) if deepest else ""


def speaker_name(mix: Mix | None, speaker: str) -> str:
    """What to show for a speaker's id: the name that the user gave, or such as "Speaker 2"."""
    if not mix or not speaker:
        return ""
    if name := next((source.speaker for source in mix.sources if str(source.number) == speaker), ""):
        return name
    return f"Speaker {mix.speakers.index(speaker) + 1}" if speaker in mix.speakers else ""

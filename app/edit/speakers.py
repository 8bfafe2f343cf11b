"""Who speaks when, what hints at their cameras, and what the user has said about both."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

_MOST_SECONDS, _MOST_HINT = 10**9, 100


class Follow(StrEnum):
    """The way of cutting."""

    AUTO = "auto"  # The footage decides, take by take.
    SPEAKER = "speaker"
    WORK = "work"  # Between the close-up and the presenter, as in a how-to.


class Mic(NamedTuple):
    """A speaker is known by their microphone."""

    device: str  # A camera's or a recorder's name.
    track: int = 0
    channel: int | None = None  # None is the whole track.

    @property
    def label(self) -> str:
        """As the command line takes it."""
        if self.channel is not None:
            return f"{self.device}:{self.track + 1}:{self.channel + 1}"
        return self.device + f":{self.track + 1}" * bool(self.track)

    def renamed(self, old: str, new: str) -> Mic:
        return self._replace(device=new) if self.device == old else self


@dataclass(frozen=True)
class Speaker:
    """One person in one take. A hint says how much a camera seems to show them. Chance gives about 1."""

    mic: Mic
    speech: tuple[float, ...]  # Where they start and stop, alternately, in seconds from the take's start.
    by_sound: frozendict[str, float] = frozendict()
    by_movement: frozendict[str, float] = frozendict()

    def __post_init__(self) -> None:
        is_in_order = all(a <= b for a, b in pairwise((0, *self.speech, _MOST_SECONDS)))
        hints = (*self.by_sound.values(), *self.by_movement.values())
        if len(self.speech) % 2 or not is_in_order or not all(abs(hint) < _MOST_HINT for hint in hints):
            raise ValueError("a speaker's times or hints are impossible")

    @property
    def seconds(self) -> float:
        return sum(self.speech[1::2]) - sum(self.speech[::2])


@dataclass(frozen=True)
class Conversation:
    """The evidence from a take in which the microphones tell several people apart."""

    take: int
    speakers: tuple[Speaker, ...]
    moving: tuple[str, ...] = ()  # The cameras that are worn or carried.
    is_distant: bool = False  # No microphone is close to a mouth, so voices are told apart less surely.

    def with_camera_renamed(self, old: str, new: str) -> Conversation:
        def keys(hints: Mapping[str, float]) -> frozendict[str, float]:
            return frozendict({new if name == old else name: hint for name, hint in hints.items()})

        speakers = (
            Speaker(one.mic.renamed(old, new), one.speech, keys(one.by_sound), keys(one.by_movement))
            for one in self.speakers
        )
        moving = tuple(new if name == old else name for name in self.moving)
        return replace(self, speakers=tuple(speakers), moving=moving)


@dataclass(frozen=True)
class Correction:
    """The user's word on which camera shows someone."""

    mic: Mic | None  # None stands for everyone, so the camera is the wide one.
    camera: str  # Empty if no camera does.
    take: int | None = None  # None for every take that has the camera.


@dataclass(frozen=True)
class SpeakerSetup:
    """It belongs to the footage, so every cut shares it."""

    follow: Follow = Follow.AUTO
    corrections: tuple[Correction, ...] = ()  # A later one outranks an earlier one.

    def corrected(self, mic: Mic | None, camera: str | None, take: int | None = None) -> SpeakerSetup:
        """A camera of None leaves the choice to Cutaway again."""
        same = mic, mic and mic._replace(channel=None)
        kept = [one for one in self.corrections if one.mic not in same or take not in (None, one.take)]
        added = [] if camera is None else [Correction(mic, camera, take)]
        return replace(self, corrections=(*kept, *added))

    def with_camera_renamed(self, old: str, new: str) -> SpeakerSetup:
        corrections = (
            Correction(
                one.mic and one.mic.renamed(old, new), new if one.camera == old else one.camera, one.take
            )
            for one in self.corrections
        )
        return replace(self, corrections=tuple(corrections))

"""What steers the choice of camera, besides each camera's score."""

from dataclasses import dataclass

from app.base.time import Span
from app.edit.habit import Habit

# From 0 to 1, by the take's number. A project of format 1 has one take, and a single amount.
type Likeness = frozendict[int, float] | float


@dataclass(frozen=True)
class ViewTaste:
    shot_seconds: float = 6.0  # The usual length of a shot.
    # By camera: -1 shows it rarely, 0 leaves it to its score, and 1 shows it mostly.
    shares: frozendict[str, float] = frozendict()
    style: str = ""  # A taught style's name. Empty for the one that ships.
    learns: bool = False  # Whether the unlocked shots follow what the locked ones teach.
    # A style kept from another project: its name, a copy of its habits, and its pace if that was taken.
    kept_style: str = ""
    habits: tuple[Habit, ...] = ()
    style_seconds: float = 0.0

    def __post_init__(self) -> None:
        if not self.shot_seconds > 0 or not all(-1 <= share <= 1 for share in self.shares.values()):
            raise ValueError("the pace or a camera's share is impossible")


@dataclass(frozen=True)
class Switching:
    """The evidence about cuts themselves: between which cameras, and when."""

    # For pairs of cameras that show nearly the same picture, how nearly.
    alike: frozendict[str, frozendict[str, Likeness]] = frozendict()
    # At the start of each step, the style's cost for a cut between ego and exo. Below 0, it favours one.
    reluctance: tuple[float, ...] = ()
    deserted: tuple[Span, ...] = ()  # When no camera sees a person.

    def __post_init__(self) -> None:
        pairs = (likeness for others in self.alike.values() for likeness in others.values())
        amounts = [a for pair in pairs for a in (pair.values() if isinstance(pair, frozendict) else [pair])]
        if not all(0 <= amount <= 1 for amount in amounts) or not all(
            -10 <= r <= 10 for r in self.reluctance
        ):
            raise ValueError("a score for a change of camera is impossible")

    def likeness(self, one: str, other: str, take: int) -> float:
        found = self.alike.get(one, frozendict()).get(other) or self.alike.get(other, frozendict()).get(
            one, 0
        )
        return found.get(take, 0) if isinstance(found, frozendict) else found

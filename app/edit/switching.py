"""What steers the choice of camera, besides each camera's score."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ViewTaste:
    shot_seconds: float = 6.0  # The usual length of a shot.
    # By camera: -1 shows it rarely, 0 leaves it to its score, and 1 shows it mostly.
    shares: frozendict[str, float] = frozendict()
    style: str = ""  # A taught style's name. Empty for the one that ships.

    def __post_init__(self) -> None:
        if not self.shot_seconds > 0 or not all(-1 <= share <= 1 for share in self.shares.values()):
            raise ValueError("the pace or a camera's share is impossible")


@dataclass(frozen=True)
class Switching:
    """The evidence about cuts themselves: between which cameras, and when."""

    # For pairs of cameras that show nearly the same picture, how nearly: from 0 to 1.
    alike: frozendict[str, frozendict[str, float]] = frozendict()
    # At the start of each step, the style's cost for a cut between ego and exo. Below 0, it favours one.
    reluctance: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        amounts = [amount for others in self.alike.values() for amount in others.values()]
        if not all(0 <= amount <= 1 for amount in amounts) or not all(
            -10 <= r <= 10 for r in self.reluctance
        ):
            raise ValueError("a score for a change of camera is impossible")

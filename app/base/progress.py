"""How long work reports to whoever started it."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    stage: str
    fraction: float
    device: str = ""  # Set, with an empty stage, to say which device the models now run on.


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, though the work goes on."""

    message: str
    is_minor: bool = False  # The window shows it in the status bar, and not in a banner.


OnProgress = Callable[[Progress | Notice], None]


def ignore_progress(_: Progress | Notice) -> None:
    """For callers that show no progress."""

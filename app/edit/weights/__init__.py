"""The numbers behind the cut's judgement: one table for each job, which says where each number came from."""

from typing import NamedTuple

BY_HAND = "Set by hand"


class Weight(NamedTuple):
    """How much a cue counts."""

    value: float
    origin: str  # `BY_HAND`, or what it was fitted on, or the paper or standard that gives it.

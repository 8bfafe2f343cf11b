"""What the models think of each moment, in take time. The optimisers need nothing else."""

import math
from dataclasses import dataclass, field

import numpy as np

from app.base.arrays import FloatArray
from app.base.time import Span
from app.edit.habit import Sentence
from app.edit.moments import Moments
from app.edit.switching import Switching

STEP_SECONDS = 1


@dataclass(frozen=True)
class Term:
    """What one cue adds to a score. `values[i]` covers step i."""

    reason: str  # What a high value means, in the user's words.
    values: tuple[float, ...]
    cue: str = ""  # Its id. Empty in a project of 0.1.0.


@dataclass(frozen=True)
class Fault:
    """A stretch to avoid. The more faults overlap, the more certain it is that the camera is unusable."""

    span: Span
    state: str  # Completes "the camera is ...".


@dataclass(frozen=True)
class Score:
    cues: tuple[Term, ...]
    faults: tuple[Fault, ...] = ()

    def total(self) -> FloatArray:
        return np.asarray(np.sum([cue.values for cue in self.cues], axis=0))

    def fault_counts(self) -> FloatArray:
        """How many faults touch each step."""
        counts = np.zeros(len(self.cues[0].values))
        for fault in self.faults:
            first = max(math.floor(fault.span.start / STEP_SECONDS), 0)
            counts[first : math.ceil(fault.span.end / STEP_SECONDS)] += 1
        return counts

    def reason(self, span: Span) -> str:
        """The term that adds most over the span."""
        first = min(int(float(span.start) / STEP_SECONDS), len(self.cues[0].values) - 1)
        steps = slice(first, max(first + 1, round(float(span.end) / STEP_SECONDS)))
        return max(self.cues, key=lambda cue: sum(cue.values[steps])).reason


@dataclass(frozen=True)
class Curves:
    highlight: Score
    views: frozendict[str, Score]  # By camera name.
    pauses: tuple[float, ...] = ()  # Quiet moments in the sound, in seconds, where a cut is least noticed.
    switching: Switching = field(default_factory=Switching)
    moments: Moments = field(default_factory=Moments)
    sentences: tuple[Sentence, ...] = ()  # Those that are of a clear kind.

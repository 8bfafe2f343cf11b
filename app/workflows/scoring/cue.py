"""A cue: one thing that speaks for a camera or a moment."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.base.arrays import FloatArray
from app.edit.curves import Term
from app.edit.weights import Weight


@dataclass(frozen=True)
class Cue[Evidence]:
    id: str  # Names its weight in the job's table, and its term in saved projects. It never changes.
    reason: str  # The sentence shown when this cue decides.
    measure: Callable[[Evidence], FloatArray | None]  # A value for each step, or None where it has no say.


def weighted[Evidence](
    cues: Iterable[Cue[Evidence]], weights: Mapping[str, Weight], evidence: Evidence
) -> dict[Cue[Evidence], FloatArray]:
    """What each cue that has a say adds at each step."""
    measured = ((cue, cue.measure(evidence)) for cue in cues)
    return {cue: weights[cue.id].value * values for cue, values in measured if values is not None}


def as_terms(added: Mapping[Cue[Any], FloatArray], **names: str) -> tuple[Term, ...]:
    """As a project stores them. `names` fill the gaps in the reasons, such as `{query}`."""
    return tuple(
        # Adding 0 turns -0.0 into 0.0.
        Term(cue.reason.format(**names), tuple((np.round(values.astype(float), 3) + 0.0).tolist()), cue.id)
        for cue, values in added.items()
    )

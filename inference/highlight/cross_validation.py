"""Training a ranker on a user's examples, with cross-validation to find how far to trust it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inference.arrays import FloatArray
from inference.highlight.ranker import Ranker, rank
from inference.highlight.training import RankedSegments, Weighting, fit
from inference.learning.metrics import pair_accuracy

FOLDS = 3


@dataclass(frozen=True)
class RankedExamples:
    """Examples that should outrank others. Each is all the segments of one video or one decision.

    An example is held out whole, since its segments are too alike to test each other.
    """

    higher: Sequence[FloatArray]
    lower: Sequence[FloatArray]
    weighting: Weighting

    @property
    def size(self) -> int:
        """The effective number of test examples, which the smaller side limits."""
        return 2 * min(len(self.higher), len(self.lower))


def cross_validated_fit(
    sets: Sequence[RankedExamples], checkpoint: Callable[[int], Path], on_fraction: Callable[[float], None]
) -> tuple[Ranker, float]:
    """A ranker trained on everything, and the share of held-out pairs that cross-validation put in order.

    Every example is held out once, in one of three trainings before the last.
    """
    accuracies = []
    for fold in range(FOLDS + 1):
        segments = [_training_segments(examples, fold) for examples in sets]

        def report(fraction: float, fold: int = fold) -> None:
            on_fraction((fold + fraction) / (FOLDS + 1))

        ranker = fit(segments, checkpoint=checkpoint(fold), on_fraction=report).ranker
        if fold < FOLDS:
            accuracies.append([_accuracy(ranker, examples, fold) for examples in sets])
    sizes = [examples.size for examples in sets]
    return ranker, float(np.average(np.mean(accuracies, axis=0), weights=sizes))


def _training_segments(examples: RankedExamples, fold: int) -> RankedSegments:
    higher, lower = (
        np.concatenate(_part(side, fold, held_out=False)) for side in (examples.higher, examples.lower)
    )
    return RankedSegments(higher, lower, examples.weighting)


def _accuracy(ranker: Ranker, examples: RankedExamples, fold: int) -> float:
    higher, lower = (
        np.array([rank(ranker, example).mean() for example in _part(side, fold, held_out=True)])
        for side in (examples.higher, examples.lower)
    )
    return pair_accuracy(higher, lower)


def _part(examples: Sequence[FloatArray], fold: int, *, held_out: bool) -> list[FloatArray]:
    """Each fold is a run of consecutive examples, since those were often filmed together."""
    return [one for index, one in enumerate(examples) if (index * FOLDS // len(examples) == fold) == held_out]

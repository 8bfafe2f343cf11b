"""How well a model predicts the view, by the paper's measures."""

from dataclasses import dataclass

import numpy as np

from inference.arrays import FloatArray
from inference.learning.metrics import pair_accuracy
from inference.view_switch.windows import Mask, Windows

_RANDOM_DRAWS = 50


@dataclass(frozen=True)
class Figures:
    accuracy: float
    auc: float
    ap: float


def figures(log_odds: FloatArray, examples: Windows) -> Figures:
    """The mean over windows that hold the view and those that switch, so that holding scores a half."""
    groups = [group for group in (examples.switches, ~examples.switches) if group.any()]
    return Figures(
        *np.mean(
            [_figures_of_group(log_odds[group], examples.is_ego[group]) for group in groups], axis=0
        ).tolist()
    )


def baselines(examples: Windows) -> dict[str, Figures]:
    draws = np.random.default_rng(0).standard_normal((_RANDOM_DRAWS, len(examples)))
    return {
        "built-in cues": figures(examples.baseline, examples),
        "random": Figures(
            *np.mean([list(vars(figures(d, examples)).values()) for d in draws], axis=0).tolist()
        ),
        "always ego": figures(np.ones(len(examples)), examples),
        "hold the view": figures(examples.was_ego - 0.5, examples),
    }


def log_losses(log_odds: FloatArray, examples: Windows) -> FloatArray:
    """For each row, times its importance."""
    return np.asarray(examples.importance * np.logaddexp(0, np.where(examples.is_ego, -log_odds, log_odds)))


def sure_gain(gains: FloatArray) -> float:
    """The mean less a standard error, so that luck on a few examples counts for nothing."""
    return float(gains.mean() - gains.std() / np.sqrt(len(gains)))


def _figures_of_group(log_odds: FloatArray, is_ego: Mask) -> tuple[float, float, float]:
    accuracy = float(np.mean(np.where(log_odds == 0, 0.5, (log_odds > 0) == is_ego)))
    if is_ego.all() or not is_ego.any():
        return accuracy, 0.5, 0.5
    precision = (_average_precision(log_odds, is_ego) + _average_precision(-log_odds, ~is_ego)) / 2
    return accuracy, pair_accuracy(log_odds[is_ego], log_odds[~is_ego]), precision


def _average_precision(scores: FloatArray, is_positive: Mask) -> float:
    """Tied scores share one rank, so that the order of the windows cannot affect the result."""
    found = np.sort(scores[is_positive])
    at_least = len(scores) - np.searchsorted(np.sort(scores), found)
    return float(np.mean((len(found) - np.searchsorted(found, found)) / at_least))

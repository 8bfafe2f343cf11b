"""Which of some candidate habits explain a user's choices among options, and how strong each is.

It knows nothing of cameras. The options could as well be keeping a moment and dropping it.

The user is taken to want each option with a probability that is a softmax of its score, and a habit adds a
multiple of one feature to that score. An ordinary regression would learn from random overrides that the
scores are upside down, since every override goes against them. So the likelihood is of where the overrides
fall and what they choose, given their number. A habit must beat the account that they are whims.
"""

import math
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.weights import learning as weights

_NEVER, _TINY = 0.01, 1e-12  # Probabilities.
_LEAST_RATE = 0.08  # Or a habit that almost never applies would explain one override arbitrarily well.


@dataclass(frozen=True)
class Options:
    """What there was to choose from, at each of some moments."""

    scores: FloatArray  # (options, moments). Minus infinity for an option that is not to be had.
    features: FloatArray  # (habits, options, moments): what each habit adds at a strength of 1.

    def with_habit(self, habit: int, strength: float) -> Self:
        return replace(self, scores=self.scores + strength * self.features[habit])

    def wanted(self) -> FloatArray:
        """(options, moments): the probability that the user wants each."""
        odds = np.exp((self.scores - self.scores.max(axis=0)) / weights.CHOICE_NOISE)
        return np.asarray(odds / odds.sum(axis=0))

    def wanted_with(self, habits: NDArray[np.intp]) -> FloatArray:
        """(strengths, habits, options, moments): the same, with each of these habits in turn."""
        added = np.multiply.outer(np.float32(weights.STRENGTHS), self.features[habits].astype(np.float32))
        scores = added + self.scores.astype(np.float32)
        odds = np.exp((scores - scores.max(axis=2, keepdims=True)) / weights.CHOICE_NOISE)
        return np.asarray(odds / odds.sum(axis=2, keepdims=True))


@dataclass(frozen=True)
class Choices(Options):
    """In the order in which the user is likely to have made them."""

    chosen: NDArray[np.intp]
    replaced: NDArray[np.intp]  # What was proposed. Where that was accepted, it is the chosen option.
    seconds: FloatArray  # How much footage with no choice in it lies before each.

    def at(self, moments: NDArray[np.bool_]) -> Choices:
        return Choices(*(getattr(self, field.name)[..., moments] for field in fields(self)))

    def of_chosen(self, values: FloatArray) -> FloatArray:
        """From (..., options, moments) to (..., moments)."""
        return values[..., self.chosen, np.arange(len(self.chosen))]

    def of_replaced(self, values: FloatArray) -> FloatArray:
        return values[..., self.replaced, np.arange(len(self.chosen))]

    def support(self) -> FloatArray:
        """(habits, moments): how much more each habit gives the chosen option than the one it replaced."""
        return self.of_chosen(self.features) - self.of_replaced(self.features)


def fitted_strengths(choices: Choices, sample: Options, priors: FloatArray) -> FloatArray:
    """A strength for each habit, and most are 0.

    `sample` is moments from all over the footage, and `priors` is each habit's probability beforehand.
    """
    strengths = np.zeros(len(priors))
    is_unexplained = choices.chosen != choices.replaced
    counts = np.where(is_unexplained, 1.0, weights.ACCEPTED_COUNTS)
    is_for = choices.support() > weights.LEAST_DIFFERENCE
    for _ in range(weights.MOST_HABITS):
        habits = np.flatnonzero((is_for & is_unexplained).sum(axis=1) >= weights.LEAST_OVERRIDES)
        if not len(habits):
            break
        log_odds = _log_odds_by_overrides(choices.at(is_unexplained), sample, habits, priors[habits])
        log_odds += _log_odds_of_wanting(choices.at(~is_unexplained), habits) @ counts[~is_unexplained]
        step, best = np.unravel_index(log_odds.argmax(), log_odds.shape)
        if log_odds[step, best] < math.log(weights.LEAST_ODDS):
            break
        habit, strength = int(habits[best]), weights.STRENGTHS[step]
        strengths[habit] += strength
        choices, sample = choices.with_habit(habit, strength), sample.with_habit(habit, strength)
        # What this habit explains needs no other, and from now on only has to stay explained.
        wanted = choices.wanted()
        is_unexplained &= ~(is_for[habit] & (choices.of_chosen(wanted) > choices.of_replaced(wanted)))
    return strengths


def _log_odds_by_overrides(
    overrides: Choices, sample: Options, habits: NDArray[np.intp], priors: FloatArray
) -> FloatArray:
    """(strengths, habits): for adding that habit, against adding none."""
    proposed = sample.wanted()
    # A user goes by shots, and an option that is held for long has fewer than its share of the time suggests.
    visits = (proposed / np.sqrt(np.maximum(proposed.mean(axis=1, keepdims=True), _NEVER))).sum(axis=0)

    def rate(by_option: FloatArray) -> FloatArray:
        """The share of all moments at which the user would override."""
        return np.asarray(
            np.maximum(by_option.sum(axis=-2) @ (visits / visits.sum()), _LEAST_RATE)[..., None]
        )

    # Each likelihood is relative to that of a whim: any other option, at any moment.
    now, then = overrides.wanted(), overrides.wanted_with(habits)
    others = np.isfinite(overrides.scores).sum(axis=0) - 1
    close_call = others * overrides.of_chosen(now) / rate(proposed * (1 - proposed))
    without_habit = 1 + weights.CLOSE_CALL_SHARE * (close_call - 1)
    # A habit turns the user away from the proposed option, and towards those that it raises.
    turned = np.maximum(1 - (overrides.of_replaced(then) + _TINY) / (overrides.of_replaced(now) + _TINY), 0)
    raised = np.maximum(then - now, 0)
    towards = overrides.of_chosen(raised) / (raised.sum(axis=2) + _TINY)
    how_often = rate(np.maximum(sample.wanted_with(habits) - proposed, 0))
    # A faint habit would account for the same overrides, and bring none of them about.
    chosen, replaced = overrides.of_chosen(then), overrides.of_replaced(then)
    wins = chosen / (chosen + replaced * math.exp(weights.WINNING_LEAD / weights.CHOICE_NOISE) + _TINY)
    by_habit = others * turned * towards * wins / how_often
    gains = np.log(weights.SLIP_SHARE + (1 - weights.SLIP_SHARE) * by_habit / without_habit)

    support = overrides.support()[habits]
    of_wanting = _log_odds_of_wanting(overrides, habits)
    gains += np.minimum(of_wanting, 0) * (support < -weights.LEAST_DIFFERENCE)
    # To turn down what the scores would never propose is to take back something that was learned too eagerly.
    is_taken_back = (overrides.of_replaced(now) < _NEVER) & (overrides.of_chosen(now) > 1 / len(now))
    gains[..., is_taken_back] = of_wanting[..., is_taken_back]

    beforehand = np.log(priors) - (np.array(weights.STRENGTHS)[:, None] / weights.STRENGTH_SPREAD) ** 2 / 2
    beforehand += _log_odds_by_gaps(overrides.seconds, support > weights.LEAST_DIFFERENCE, how_often[..., 0])
    # Once a habit is followed, the user has no more cause to show it. So from there on, it is no evidence
    # against the habit that they override other things.
    best_before = np.maximum.accumulate(gains.cumsum(axis=2) - gains, axis=2) + beforehand[..., None]
    is_followed = best_before > math.log(weights.LEAST_ODDS)
    gains[is_followed & (np.abs(support) <= weights.LEAST_DIFFERENCE)] = 0
    exception = np.minimum(gains * is_followed, 0).min(axis=2)  # One exception does not undo a habit.
    return np.asarray(beforehand + gains.sum(axis=2) - exception)


def _log_odds_by_gaps(seconds: FloatArray, is_for: NDArray[np.bool_], how_often: FloatArray) -> FloatArray:
    """Against a habit that would change much that the user passed over, between the overrides that show it.

    It is never decisive, since some users skip about.
    """
    gaps = np.array([np.median(np.diff(seconds[row])[: weights.LEAST_OVERRIDES]) for row in is_for])
    went_in_order = np.exp(-gaps * how_often / weights.PASSED_OVER_SECONDS)
    return np.asarray(np.log(weights.SKIPPING_SHARE + (1 - weights.SKIPPING_SHARE) * went_in_order))


def _log_odds_of_wanting(choices: Choices, habits: NDArray[np.intp]) -> FloatArray:
    """(strengths, habits, moments): how much likelier the habit makes each of these choices."""
    by_slip = weights.SLIP_SHARE / (1 - weights.SLIP_SHARE) / np.isfinite(choices.scores).sum(axis=0)
    now, then = choices.of_chosen(choices.wanted()), choices.of_chosen(choices.wanted_with(habits))
    return np.asarray(np.log((by_slip + then) / (by_slip + now)))

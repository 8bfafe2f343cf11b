"""How well one ranking agrees with another. Tied scores are ordered at random."""

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from inference.arrays import FloatArray

_TIE_BREAKS = 32


def kendall_tau(scores: FloatArray, truth: FloatArray) -> float:
    """Tau-b. It is 0 where either side is flat."""
    return float(stats.kendalltau(scores, truth).statistic) if _both_vary(scores, truth) else 0.0


def spearman_rho(scores: FloatArray, truth: FloatArray) -> float:
    return float(stats.spearmanr(scores, truth).statistic) if _both_vary(scores, truth) else 0.0


def precision_at(count: int, scores: FloatArray, relevant: NDArray[np.bool_]) -> float:
    """The share of the `count` best scored that are relevant."""
    return float(_best(count, scores, relevant).mean())


def average_precision_at(count: int, scores: FloatArray, relevant: NDArray[np.bool_]) -> float:
    """The precisions at each relevant one of the `count` best, summed, over min(count, all relevant)."""
    hits = _best(count, scores, relevant)
    precisions = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    return float((precisions * hits).sum(axis=1).mean() / max(min(count, int(relevant.sum())), 1))


def pair_accuracy(higher: FloatArray, lower: FloatArray) -> float:
    """The share of all pairs, one from each, that are in the right order: the area under the ROC curve."""
    ranks = stats.rankdata(np.concatenate([higher, lower]))[: len(higher)]
    return float((ranks.mean() - (len(higher) + 1) / 2) / len(lower))


def _best(count: int, scores: FloatArray, relevant: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """(ways to break ties, count): whether each of the best is relevant. Ties are broken at random."""
    breaks = np.random.default_rng(0).random((_TIE_BREAKS, len(scores)))
    order = np.lexsort((breaks, np.broadcast_to(-scores, breaks.shape)))
    return np.asarray(relevant[order[:, :count]])


def _both_vary(one: FloatArray, other: FloatArray) -> bool:
    return bool(np.ptp(one) and np.ptp(other))

"""Matching a query against footage, with as few frames through the slow model as will do."""

from collections.abc import Callable

import numpy as np

from app.base.arrays import FloatArray
from app.edit.weights import highlights as weights
from inference.highlight.similarity import FarthestPoints

_DUPLICATE_DISTANCE = 1e-3

# Gives the similarity of these samples to the query. The flag is true after the first round.
Compare = Callable[[list[int], bool], FloatArray]


def similarities(embeddings: FloatArray, compare: Compare) -> FloatArray:
    """For every sample, the similarity of the nearest one that was compared with the query.

    The first round is spread over all that the footage shows, however briefly, since the fast embeddings
    already say which samples are alike. Later rounds go where the best matches are so far.
    """
    count, compared = len(embeddings), FarthestPoints(embeddings)
    found = np.zeros(count, np.float32)
    rows = compared.add(weights.COARSE_FRAMES + count // weights.SAMPLES_PER_COARSE_FRAME)
    found[rows] = compare(rows, False)
    fine = weights.FINE_FRAMES + count // weights.SAMPLES_PER_FINE_FRAME
    for _ in range(weights.FINE_ROUNDS):
        # The further a sample is from the nearest one compared, the more it may beat that one's similarity.
        at_best = found[compared.nearest] + weights.MATCH_LEAD * compared.distance
        at_best[compared.distance <= _DUPLICATE_DISTANCE] = -np.inf
        candidates = np.argsort(-at_best, kind="stable")[: weights.CANDIDATES_PER_FINE_FRAME * fine]
        if rows := compared.add(fine, among=candidates):
            found[rows] = compare(rows, True)
    return np.asarray(found[compared.nearest])


def as_matches(similarity: FloatArray) -> FloatArray:
    """From 0, for what is unrelated, to 1 for a best match that clearly leads."""
    best, least, lead = float(similarity.max()), float(similarity.min()), weights.MATCH_LEAD
    # Most of the footage is unrelated as a rule, but nearly all of it may match.
    typical = float(np.quantile(similarity, weights.UNRELATED_QUANTILE))
    unrelated = max(min(typical, best - lead), least, weights.UNRELATED_SIMILARITY)
    share = np.clip((similarity - unrelated) / max(best - unrelated, lead), 0, 1)
    return np.asarray(share**weights.MATCH_EXPONENT)

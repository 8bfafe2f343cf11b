"""Matching a query against footage, with as few looks through a slow model as will do."""

from collections.abc import Callable

import numpy as np

from inference.arrays import FloatArray
from inference.highlight.likeness import Cover

_CLOSE_ROUNDS = 2
_CANDIDATES_A_LOOK = 3
_CLEAR_LEAD = 0.05  # In SigLIP2's similarity: what a match has over an unrelated picture, at the least.
_UNRELATED, NO_MATCH_BELOW = 0.03, 0.07

Look = Callable[[list[int], bool], FloatArray]  # The similarity of these samples; True when looking closely.


def similarities(embeddings: FloatArray, look: Look) -> FloatArray:
    """For every sample, that of the nearest one that was looked at.

    The first looks are spread over all that the footage shows, however briefly, since the fast embeddings
    already say which samples are alike. The rest go where the first found most.
    """
    count, cover = len(embeddings), Cover(embeddings)
    seen = np.zeros(count, np.float32)
    coarse, close = 48 + count // 30, 16 + count // 120
    rows = cover.add(coarse)
    seen[rows] = look(rows, False)
    for _ in range(_CLOSE_ROUNDS):
        # A sample far from its stand-in may match better than that does.
        hope = np.where(cover.distance > 1e-3, seen[cover.nearest] + _CLEAR_LEAD * cover.distance, -np.inf)
        if rows := cover.add(close, among=np.argsort(-hope, kind="stable")[: _CANDIDATES_A_LOOK * close]):
            seen[rows] = look(rows, True)
    return np.asarray(seen[cover.nearest])


def as_matches(similarity: FloatArray) -> FloatArray:
    """From 0, for what is unrelated, to 1 for a best match that clearly leads."""
    best, least = float(similarity.max()), float(similarity.min())
    # Most of the footage is unrelated as a rule, but nearly all of it may match.
    unrelated = max(min(float(np.quantile(similarity, 0.3)), best - _CLEAR_LEAD), least, _UNRELATED)
    return np.asarray(np.clip((similarity - unrelated) / max(best - unrelated, _CLEAR_LEAD), 0, 1) ** 2)

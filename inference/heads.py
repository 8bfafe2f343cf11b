"""The small heads that ship with Cutaway. They run in NumPy, so that cached footage needs no torch."""

from functools import cache

import numpy as np
from safetensors.numpy import load_file

from inference.arrays import FloatArray
from resources import HEADS

LINEAR_HEADS = HEADS / "linear.safetensors"
MEANING_HEAD = HEADS / "view_meaning.safetensors"


def head_scores(name: str, embeddings: FloatArray) -> FloatArray:
    """One score for each row of a backbone's features.

    first_person, hands: of DINOv2's, in standard deviations of the training pictures.
    facing: of SigLIP2's, in hundredths of a cosine. work: of a sentence's, as log-odds.
    """
    weights = _weights()
    return np.asarray(
        np.asarray(embeddings, np.float32) @ weights[f"{name}/weight"] + weights[f"{name}/bias"]
    )


@cache
def _weights() -> dict[str, np.ndarray]:
    return dict(load_file(LINEAR_HEADS) | load_file(MEANING_HEAD))

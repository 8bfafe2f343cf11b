"""The linear heads that ship with Cutaway. They run in NumPy, so that cached footage needs no torch."""

from functools import cache

import numpy as np
from safetensors.numpy import load_file

from inference.arrays import FloatArray
from resources import HEADS

LINEAR_HEADS = HEADS / "linear.safetensors"
MEANING_HEAD = HEADS / "view_meaning.safetensors"
CARD_HEAD = HEADS / "view_cards.safetensors"


def head_scores(name: str, embeddings: FloatArray) -> FloatArray:
    """One score for each row of a backbone's features.

    `first_person` and `hands` take DINOv2's, and give standard deviations of the training pictures' scores.
    `card` takes the same, and gives the log-odds of a title card, a slide or a blank picture.
    `facing` takes SigLIP2's, and gives hundredths of a cosine.
    `work` takes a sentence's, and gives the log-odds that it is about the work in hand.
    """
    tensors = _tensors()
    return np.asarray(
        np.asarray(embeddings, np.float32) @ tensors[f"{name}/weight"] + tensors[f"{name}/bias"]
    )


@cache
def _tensors() -> dict[str, np.ndarray]:
    return dict(load_file(LINEAR_HEADS) | load_file(MEANING_HEAD) | load_file(CARD_HEAD))

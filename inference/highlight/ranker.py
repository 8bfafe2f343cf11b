"""The ranker (the paper's f), as it is stored and run: in NumPy, so that cached footage needs no torch."""

from functools import cache

import numpy as np
from safetensors.numpy import load_file

from inference.arrays import FloatArray
from resources import HEADS

SHIPPED = HEADS / "highlight.safetensors"
LAYERS = 4  # Three hidden, and the score.

Ranker = dict[str, FloatArray]  # "0.weight", "0.bias" and so on.


def rank(ranker: Ranker, features: FloatArray) -> FloatArray:
    """A score for each row, in standard deviations of the rows that the ranker was trained on."""
    values: FloatArray = np.asarray(features, np.float32)
    for layer in range(LAYERS):
        values = (np.maximum(values, 0) if layer else values) @ ranker[f"{layer}.weight"].T
        values += ranker[f"{layer}.bias"]
    return np.asarray(values[:, 0])


@cache
def shipped() -> Ranker:
    """Its input is one picture's DINOv2 embedding."""
    return dict(load_file(SHIPPED))

"""Logistic regression, for models with few weights or few examples. NumPy only."""

import numpy as np

from inference.arrays import FloatArray, sigmoid

_NEWTON_STEPS = 12


def fit_logistic(
    inputs: FloatArray,
    labels: np.ndarray,
    *,
    ridge: float,
    importance: FloatArray | float = 1.0,
    prior: FloatArray | float = 0.0,
) -> FloatArray:
    """A weight for each column of `inputs`. For a bias, give it a column of ones.

    `ridge` holds the weights near `prior`. `importance` is how much each row counts.
    """
    # Starting from zero, where the curvature is greatest, keeps Newton's first steps from overshooting.
    weight = np.zeros(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        probability = sigmoid(inputs @ weight)
        gradient = inputs.T @ (importance * (probability - labels)) + ridge * (weight - prior)
        hessian = inputs.T * (importance * probability * (1 - probability)) @ inputs
        weight -= np.linalg.solve(hessian + ridge * np.eye(len(weight)), gradient)
    return weight.astype(np.float32)

"""Splitting a batch that does not fit in the device's memory."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
lazy import torch

Method = TypeVar("Method", bound=Callable[[Any, Any], Any])


def halving[Method: Callable[[Any, Any], Any]](method: Method) -> Method:
    """For a model's method that gives a row for each item. A batch too large for the device is halved."""

    @wraps(method)
    def halved(model: Any, items: Sequence[Any]) -> Any:
        if len(items) < getattr(model, "failed_batch_size", len(items) + 1):
            try:
                return method(model, items)
            except RuntimeError as error:
                if len(items) == 1 or not _is_out_of_memory(error):
                    raise
                model.failed_batch_size = len(items)
        one, other = halved(model, items[: len(items) // 2]), halved(model, items[len(items) // 2 :])
        return np.concatenate([one, other]) if isinstance(one, np.ndarray) else one + other

    return cast(Method, halved)


def _is_out_of_memory(error: RuntimeError) -> bool:
    """Apple's GPU raises a plain RuntimeError, and so do cuBLAS and cuDNN when they cannot allocate."""
    signs = "out of memory", "ALLOC_FAILED", "Invalid buffer size"
    return isinstance(error, torch.OutOfMemoryError) or any(sign in str(error) for sign in signs)

"""Making do with less memory than a batch needs."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

Method = TypeVar("Method", bound=Callable[[Any, Any], Any])


def halving[Method: Callable[[Any, Any], Any]](method: Method) -> Method:
    """For a model's method that gives a row for each item. A batch too large for the device is halved."""

    @wraps(method)
    def halved(model: Any, items: Sequence[Any]) -> Any:
        import torch

        if len(items) < getattr(model, "too_many", len(items) + 1):
            try:
                return method(model, items)
            except torch.OutOfMemoryError:
                if len(items) == 1:
                    raise
                model.too_many = len(items)
        one, other = halved(model, items[: len(items) // 2]), halved(model, items[len(items) // 2 :])
        return np.concatenate([one, other]) if isinstance(one, np.ndarray) else one + other

    return cast(Method, halved)

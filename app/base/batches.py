"""Items a few at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice


def in_batches[Item](items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    left = iter(items)
    return iter(lambda: list(islice(left, size)), [])

"""Keeping the most recently used readers open, since opening a file is slow and a card holds hundreds."""

from collections.abc import Callable
from typing import Protocol


class _Reader(Protocol):
    def close(self) -> None: ...


class OpenFiles[Key, Reader: _Reader]:
    """Holds at most `limit` readers, and closes the least recently used. For one thread at a time."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._readers: dict[Key, Reader] = {}  # The most recently used is last.

    def get(self, key: Key, open_reader: Callable[[], Reader]) -> Reader:
        reader = self._readers[key] = self._readers.pop(key, None) or open_reader()
        if len(self._readers) > self._limit:
            self._readers.pop(next(iter(self._readers))).close()
        return reader

    def close(self) -> None:
        while self._readers:
            self._readers.popitem()[1].close()

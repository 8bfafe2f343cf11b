"""What a worker is in the middle of, in memory that outlasts it: the files that it reads and writes."""

import ctypes
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path

SLOTS = 64
PATIENCE_SECONDS = 60  # For one call of a decoder, which usually takes a few thousandths of one.
_SLOWEST_BYTES_A_SECOND = 5 * 10**6


class Slot(ctypes.Structure):
    _fields_ = (
        ("turn", ctypes.c_uint64),  # Differs for each call. 0 while the slot is free.
        ("patience_seconds", ctypes.c_double),  # 0 for a file that is being written.
        ("path", ctypes.c_char * 4096),
    )


_free: list[Slot] = []
_turns = count(1)


def post_on(board: Iterable[Slot]) -> None:
    """Until this is called, as in a process that nobody watches, nothing is posted."""
    _free[:] = board


def decoding(path: Path, scanned_bytes: int = 0) -> AbstractContextManager[None]:
    """Around one call into FFmpeg. One that may have to read through the file gets the time for that."""
    return _Posted(path, PATIENCE_SECONDS + scanned_bytes / _SLOWEST_BYTES_A_SECOND)


def writing(partial: Path) -> AbstractContextManager[None]:
    """Around the life of a temporary file, which is removed if the worker dies."""
    return _Posted(partial, 0)


class _Posted:
    """One thread can enter it again and again, which is quick enough for every packet of sound."""

    def __init__(self, path: Path, patience_seconds: float) -> None:
        self._path, self._patience_seconds = os.fsencode(path)[:4096], patience_seconds

    def __enter__(self) -> None:
        try:
            self._slot = slot = _free.pop()
        except IndexError:
            self._slot = slot = Slot()  # Nobody sees this one.
        slot.path, slot.patience_seconds, slot.turn = self._path, self._patience_seconds, next(_turns)

    def __exit__(self, *_: object) -> None:
        self._slot.turn = 0
        _free.append(self._slot)

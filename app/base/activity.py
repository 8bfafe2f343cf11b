"""Which files a worker is decoding or writing, recorded in memory that it shares with its parent.

From this record the parent can tell that a decoder has hung, name the file that crashed one, and remove the
temporary files of a worker that has died.
"""

import ctypes
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path

SLOT_COUNT = 64
TIMEOUT_SECONDS = 60  # For one call into FFmpeg, which usually takes a few milliseconds.
_SLOWEST_BYTES_A_SECOND = 5 * 10**6
_MOST_PATH_BYTES = 4096


class Slot(ctypes.Structure):
    """One activity that is under way."""

    _fields_ = (
        ("serial", ctypes.c_uint64),  # Differs for each activity. 0 while the slot is free.
        ("timeout_seconds", ctypes.c_double),  # 0 for a file that is being written.
        ("path", ctypes.c_char * _MOST_PATH_BYTES),
    )


class _Recorder:
    def __init__(self) -> None:
        self.free_slots: list[Slot] = []
        self.serials = count(1)


# One for each process: a process has one parent to report to, and any of its threads may open a file.
_RECORDER = _Recorder()


def record_in(shared_slots: Iterable[Slot]) -> None:
    """A worker calls this as it starts. In any other process, activities are recorded in private memory."""
    _RECORDER.free_slots[:] = shared_slots


def decoding(path: Path, scanned_bytes: int = 0) -> AbstractContextManager[None]:
    """Wraps one call into FFmpeg. A call that may have to read `scanned_bytes` is allowed time for that."""
    return _Activity(path, TIMEOUT_SECONDS + scanned_bytes / _SLOWEST_BYTES_A_SECOND)


def writing(partial: Path) -> AbstractContextManager[None]:
    """Wraps the life of a temporary file, which is removed if the worker dies."""
    return _Activity(partial, 0)


class _Activity:
    """One thread can enter it repeatedly, which is quick enough to do for every packet of sound."""

    def __init__(self, path: Path, timeout_seconds: float) -> None:
        self._path, self._timeout_seconds = os.fsencode(path)[:_MOST_PATH_BYTES], timeout_seconds

    def __enter__(self) -> None:
        try:
            self._slot = slot = _RECORDER.free_slots.pop()
        except IndexError:
            self._slot = slot = Slot()  # Not shared, so the parent does not see this activity.
        slot.path, slot.timeout_seconds = self._path, self._timeout_seconds
        slot.serial = next(_RECORDER.serials)

    def __exit__(self, *_: object) -> None:
        self._slot.serial = 0
        _RECORDER.free_slots.append(self._slot)

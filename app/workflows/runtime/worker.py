"""A process to work in, watched so that a decoder which crashes or hangs takes down nothing else."""

import ctypes
import mmap
import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from app.base.activity import SLOTS, Slot, post_on
from app.base.duplicate_classes import hide_libavdevice_warning
from app.base.log import note, start_log

LOOK_EVERY_SECONDS = 0.5
_REMEDY = "Copy it from the camera again, convert it to H.264 or ProRes, or leave it out."


class WorkerProcess:
    """`forked` starts at once, with what is imported. It is safe only on Linux, and before any thread."""

    def __init__(self, target: Callable[..., object], *args: object, forked: bool = False) -> None:
        context: Any = multiprocessing.get_context("fork" if forked else "spawn")
        self._board: Iterable[Slot] = (
            (Slot * SLOTS).from_buffer(mmap.mmap(-1, SLOTS * ctypes.sizeof(Slot)))
            if forked
            else context.RawArray(Slot, SLOTS)
        )
        self._looks: Counter[int] = Counter()
        self._stuck_on: Path | None = None
        self._process = context.Process(target=_run, args=(self._board, target, args), daemon=True)
        self._process.start()

    def look(self) -> None:
        """Call it every `LOOK_EVERY_SECONDS`. It kills a worker that is stuck in one call of a decoder.

        Looks are counted, where a clock would also count the time for which the machine slept.
        """
        calls = {slot.turn: slot for slot in self._board if slot.turn and slot.patience_seconds}
        self._looks = Counter({turn: self._looks[turn] + 1 for turn in calls})
        for turn, slot in calls.items():
            if (self._looks[turn] - 1) * LOOK_EVERY_SECONDS > slot.patience_seconds > 0:
                self._stuck_on = Path(os.fsdecode(slot.path))
                self.kill()

    def wait(self) -> int:
        """The exit code, once it has ended."""
        while self._process.exitcode is None:
            self._process.join(LOOK_EVERY_SECONDS)
            self.look()
        return int(self._process.exitcode)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        """End it, and remove its temporary files."""
        self.kill()
        self._process.join()
        _remove_partials(self._board)

    @property
    def suspects(self) -> list[Path]:
        """The files that a worker which has died was decoding."""
        if self._stuck_on:
            return [self._stuck_on]
        return sorted({Path(os.fsdecode(s.path)) for s in self._board if s.turn and s.patience_seconds})

    def last_words(self) -> str:
        """Why it died, for the user. This is logged too."""
        names = " or ".join(map(str, self.suspects))
        note(f"A worker {'hung' if self._stuck_on else 'died'}, with code {self._process.exitcode}", names)
        if self._stuck_on:
            return f"{names} stopped answering. It may be damaged, or its drive may be failing. {_REMEDY}"
        if names:
            return f"The work stopped unexpectedly while reading {names}, which may be damaged. {_REMEDY}"
        return "The work stopped unexpectedly. Memory may have run out, or a file may be damaged."


def _run(board: Iterable[Slot], target: Callable[..., object], args: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Whoever started it decides when it ends.
    start_log("a worker")
    hide_libavdevice_warning()
    post_on(board)
    threading.Thread(target=_end_with_parent, args=(board,), daemon=True).start()
    target(*args)


def _end_with_parent(board: Iterable[Slot]) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _remove_partials(board)
        os._exit(1)


def _remove_partials(board: Iterable[Slot]) -> None:
    for slot in board:
        if slot.turn and not slot.patience_seconds:
            with suppress(OSError):
                Path(os.fsdecode(slot.path)).unlink()

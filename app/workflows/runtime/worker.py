"""Starting, watching and killing a worker: a process whose crash or hang takes down nothing else.

A command of the command line, a job of the window and the window's decoders each run in one.
"""

import ctypes
import mmap
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any
lazy from concurrent.futures import ThreadPoolExecutor

from app.base.activity import SLOT_COUNT, Slot, record_in
from app.base.duplicate_classes import hide_libavdevice_warning
from app.base.log import note, start_log
from app.workflows.runtime.channel import CHECK_EVERY_SECONDS, Channel

_REMEDY = "Copy it from the camera again, convert it to H.264 or ProRes, or leave it out."
_PR_SET_PDEATHSIG = 1


class Worker:
    """Runs `target` in a new process, with the worker's end of each channel as its arguments.

    Whoever waits for a worker, in `wait` or on a channel, also watches it: one that is stuck in a call into
    FFmpeg is killed. If the parent dies, the worker removes its temporary files and exits.
    """

    def __init__(
        self,
        target: Callable[..., object],
        *,
        channel_count: int = 0,
        forked: bool = False,
        killed_with_parent: bool = False,
    ) -> None:
        """A `forked` worker starts at once, with the parent's imports. That is safe only on Linux, and before
        any thread has started.

        `killed_with_parent` has Linux kill it when the parent dies. That ends even a frozen worker, but gives
        it no time to remove its temporary files.
        """
        context: Any = multiprocessing.get_context("fork" if forked else "spawn")
        self._activities: Iterable[Slot] = (
            (Slot * SLOT_COUNT).from_buffer(mmap.mmap(-1, SLOT_COUNT * ctypes.sizeof(Slot)))
            if forked
            else context.RawArray(Slot, SLOT_COUNT)
        )
        self._checks_seen_in: Counter[int] = Counter()  # For each call into FFmpeg, by its serial.
        self._next_check, self._checking = 0.0, threading.Lock()
        self.stuck_on: Path | None = None  # The file on which it hung, if it was killed for that.
        pairs = [socket.socketpair() for _ in range(channel_count)]
        # Whoever takes a channel from this list closes it, or puts it back.
        self.free_channels = [Channel(ours, self._kill_if_stuck) for ours, _ in pairs]
        workers_ends = [theirs for _, theirs in pairs]
        arguments = target, workers_ends, self._activities, killed_with_parent
        self._process = context.Process(target=_run, args=arguments, daemon=True)
        # To Linux the parent is the thread that started the process, so that thread must last until `close`.
        self._parent_thread = ThreadPoolExecutor(1, "worker's parent") if killed_with_parent else None
        if self._parent_thread:
            self._parent_thread.submit(self._process.start).result()
        else:
            self._process.start()
        for end in workers_ends:
            end.close()

    @property
    def has_died(self) -> bool:
        return bool(wait([self._process.sentinel], 0))

    def wait(self) -> int:
        """The exit code, once it has ended."""
        while self._process.exitcode is None:
            self._process.join(CHECK_EVERY_SECONDS)
            self._kill_if_stuck()
        return int(self._process.exitcode)

    def kill(self) -> None:
        """Returns at once. Whoever waits on one of its channels gets `ChannelLost`."""
        self._process.kill()

    def close(self) -> None:
        """Kill it, wait for it to end, and remove its temporary files."""
        self.kill()
        self._process.join()
        _remove_temporary_files(self._activities)
        with suppress(IndexError):  # Another thread may be closing it too.
            while True:
                self.free_channels.pop().close()
        if self._parent_thread:
            self._parent_thread.shutdown(wait=False)

    @property
    def suspect_files(self) -> list[Path]:
        """The files that it was decoding when it died."""
        if self.stuck_on:
            return [self.stuck_on]
        return sorted({_path_of(slot) for slot in self._decoding().values()})

    def explain_death(self) -> str:
        """A message for the user. The cause is logged too."""
        names = " or ".join(map(str, self.suspect_files))
        note(f"A worker {'hung' if self.stuck_on else 'died'}, with code {self._process.exitcode}", names)
        if self.stuck_on:
            return f"{names} stopped answering. It may be damaged, or its drive may be failing. {_REMEDY}"
        if names:
            return f"The work stopped unexpectedly while reading {names}, which may be damaged. {_REMEDY}"
        return "The work stopped unexpectedly. Memory may have run out, or a file may be damaged."

    def _decoding(self) -> dict[int, Slot]:
        return {slot.serial: slot for slot in self._activities if slot.serial and slot.timeout_seconds}

    def _kill_if_stuck(self) -> None:
        """A call is timed by counting checks, since a clock may run on while the machine sleeps."""
        with self._checking:
            if time.monotonic() < self._next_check:  # Several threads may wait, each on its own channel.
                return
            self._next_check = time.monotonic() + 0.95 * CHECK_EVERY_SECONDS
            calls = self._decoding()
            self._checks_seen_in = Counter({serial: self._checks_seen_in[serial] + 1 for serial in calls})
            for serial, slot in calls.items():
                if (self._checks_seen_in[serial] - 1) * CHECK_EVERY_SECONDS > slot.timeout_seconds > 0:
                    self.stuck_on = _path_of(slot)
                    self.kill()


def _run(
    target: Callable[..., object],
    sockets: Sequence[socket.socket],
    activities: Iterable[Slot],
    killed_with_parent: bool,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which ends the worker.
    if killed_with_parent and sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    start_log("a worker")
    hide_libavdevice_warning()
    record_in(activities)
    threading.Thread(target=_exit_with_parent, args=(activities,), daemon=True).start()
    target(*map(Channel, sockets))


def _exit_with_parent(activities: Iterable[Slot]) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _remove_temporary_files(activities)
        os._exit(1)


def _remove_temporary_files(activities: Iterable[Slot]) -> None:
    for slot in activities:
        if slot.serial and not slot.timeout_seconds:
            with suppress(OSError):
                _path_of(slot).unlink()


def _path_of(slot: Slot) -> Path:
    return Path(os.fsdecode(slot.path))

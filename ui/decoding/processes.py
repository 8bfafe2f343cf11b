"""The decoding processes. Each has a few lines, and answers the calls on each line in a thread of its own."""

import ctypes
import pickle
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait
from typing import Any

from app.base.errors import CutawayError
from app.base.log import note_error
from app.workflows.runtime.worker import WorkerProcess
from ui.memory import keep_trimming

# Each Qt or NumPy call hands Python to a busy thread for this long, which is 5 ms by default.
SWITCH_SECONDS = 0.0002
_SHARED_LINES = 16
_PR_SET_PDEATHSIG = 1


class Process:
    def __init__(self, line_count: int) -> None:
        ours, theirs = zip(*(socket.socketpair() for _ in range(line_count)), strict=True)
        self.free_lines: list[socket.socket] = list(ours)
        self.worker = _launcher.submit(WorkerProcess, _serve, theirs).result()
        for line in theirs:
            line.close()

    def end(self) -> None:
        with _lock:
            _running.discard(self)
            while self.free_lines:
                self.free_lines.pop().close()
        self.worker.close()


# Linux ends a process with the thread that started it, so that thread lasts as long as the window.
_launcher = ThreadPoolExecutor(1, "launcher")
_lock = threading.RLock()
_running: set[Process] = set()
stopped = threading.Event()


def warm_up() -> None:
    """Start a process now, so that it loads its libraries while the window loads its own."""
    _running.add(Process(_SHARED_LINES))


def take_line(*, alone: bool) -> tuple[Process, socket.socket]:
    with _lock:
        for process in [process for process in _running if any(map(is_dead, process.free_lines[:1]))]:
            process.end()
        roomy = (process for process in _running if process.free_lines)
        process = Process(1) if alone else next(roomy, None) or Process(_SHARED_LINES)
        _running.add(process)
        return process, process.free_lines.pop()


def is_dead(idle_line: socket.socket) -> bool:
    return bool(wait([idle_line], 0))


def stop() -> None:
    """For good. Whoever waits for an answer stops waiting, and so cannot hold up the exit."""
    stopped.set()
    for process in list(_running):
        process.worker.kill()


def _serve(lines: tuple[socket.socket, ...]) -> None:
    if sys.platform == "linux":  # A process that is frozen cannot end itself.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    sys.setswitchinterval(SWITCH_SECONDS)
    import_module("ui.decoding.readers")
    keep_trimming()
    for line in lines[1:]:
        threading.Thread(target=_answer, args=(line,), daemon=True).start()
    _answer(lines[0])


def _answer(line: socket.socket) -> None:
    """A call is what makes the line's readers, a method of theirs, and its arguments. None closes them.

    The answer is None if the method failed in a way that nothing foresaw.
    """
    readers: Any = None
    with suppress(EOFError, OSError), line, line.makefile("rwb") as stream:
        while True:
            if call := pickle.load(stream):
                make, method, arguments = call
                readers = readers or make()
                try:
                    answer = method(readers, *arguments)
                except Exception as error:
                    if not isinstance(answer := error, CutawayError):
                        note_error(error)
                        answer = None
                    readers.close()  # So that the next call opens its files afresh.
                pickle.dump(answer, stream, pickle.HIGHEST_PROTOCOL)
                stream.flush()
                del answer
            elif readers:
                readers.close()
                readers = None

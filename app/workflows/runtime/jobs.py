"""Running a workflow in a process of its own, which can be killed at any moment."""

import multiprocessing
import os
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

from app.base.errors import CutawayError
from app.base.log import note, note_error
from app.workflows.runtime.worker import LOOK_EVERY_SECONDS, WorkerProcess
lazy from app.workflows.runtime.preloading import import_models_beside

_WARM_NICENESS = 5  # That of the most urgent job, since a process cannot take its priority back.


@dataclass(frozen=True)
class Call:
    """A workflow by name, so that the caller need not import what only the worker uses."""

    function: str  # Such as "app.workflows.export.export".
    args: tuple[Any, ...]
    options: dict[str, Any] | None = None
    callbacks: tuple[str, ...] = ("on_progress",)  # What is passed to these comes back as events.
    niceness: int = 10  # The window comes first.
    uses_models: bool = False  # It is then given the warm worker, if there is one.


@dataclass(frozen=True)
class Finished:
    result: Any


@dataclass(frozen=True)
class Failed:
    message: str
    details: str = ""  # A traceback, where the fault is Cutaway's own.


class IdleWorker:
    """A process that waits for its one job. A `warm` one imports the models' libraries meanwhile."""

    def __init__(self, *, warm: bool = False) -> None:
        self.connection, workers_end = multiprocessing.Pipe()
        self.process = WorkerProcess(_work, workers_end, warm)
        workers_end.close()

    @property
    def has_died(self) -> bool:
        """It says nothing before it has a job, so there is something to read only once its end is closed."""
        try:
            return self.connection.poll()
        except OSError:  # As Windows reports a closed pipe.
            return True

    def close(self) -> None:
        self.process.close()
        self.connection.close()


class Job:
    def __init__(self, call: Call, worker: IdleWorker | None = None) -> None:
        worker = worker or IdleWorker()
        self._call, self._cancelled = call, False
        self._connection, self._worker = worker.connection, worker.process

    def events(self) -> Iterator[object]:
        """Blocks. Ends with `Finished` or `Failed`, unless the job was cancelled."""
        last = None
        try:
            self._connection.send(self._call)
            while not isinstance(event := self._next_event(), Finished | Failed):
                yield event
            last = event
        except EOFError, OSError:
            pass
        finally:
            self._worker.close()
            self._connection.close()
        if not self._cancelled:
            yield last or Failed(self._worker.last_words())

    def cancel(self) -> None:
        self._cancelled = True
        self._worker.kill()

    def _next_event(self) -> object:
        while not self._connection.poll(LOOK_EVERY_SECONDS):
            self._worker.look()
        return self._connection.recv()


def _work(connection: Connection, warm: bool) -> None:
    if warm:
        _lower_priority(_WARM_NICENESS)
        import_module("app.workflows.first_cut")
        import_models_beside()
    try:
        call: Call = connection.recv()
    except EOFError:  # The window has gone.
        return
    note(f"Running {call.function}")
    _lower_priority(call.niceness - _WARM_NICENESS * warm)
    lock = threading.Lock()

    def send(event: object) -> None:
        with lock, suppress(OSError):
            connection.send(event)

    try:
        module, _, name = call.function.rpartition(".")
        function: Callable[..., object] = getattr(import_module(module), name)
        send(Finished(function(*call.args, **(call.options or {}), **dict.fromkeys(call.callbacks, send))))
    except CutawayError as error:
        note_error(error)
        send(Failed(str(error)))
    except Exception as error:
        note_error(error)
        send(
            Failed(
                f"Cutaway met a fault of its own ({error}). Your edit is unharmed.", traceback.format_exc()
            )
        )


def _lower_priority(steps: int) -> None:
    if hasattr(os, "nice") and steps > 0:
        os.nice(steps)

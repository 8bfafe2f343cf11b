"""A job: one task, run in a worker of its own, which can be killed at any moment."""

import os
import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import ClassVar, Never

from app.base.errors import CutawayError, unexpected_error_message
from app.base.log import note, note_error
from app.base.progress import Notice, Progress
from app.workflows.runtime.channel import Channel, ChannelLost
from app.workflows.runtime.worker import Worker
lazy from app.workflows.runtime.preloading import import_models_beside

_WARM_NICENESS = 5  # That of the most urgent task, since a process cannot raise its priority again.

type Send[Interim] = Callable[[Progress | Notice | Interim], None]


class Task[Result, Interim = Never](ABC):
    """What a job is to do. A subclass is a dataclass of the arguments, and is pickled to reach the worker.

    `Interim` is the type of what it hands over before it has finished, such as drafts.
    """

    niceness: ClassVar[int] = 10  # So that the window gets the processor first.
    uses_models: ClassVar[bool] = False  # It is then given the warm worker, if there is one.

    @abstractmethod
    def run(self, send: Send[Interim]) -> Result:
        """Called in the worker. Whatever it passes to `send` becomes one of the job's events."""


@dataclass(frozen=True)
class Finished[Result]:
    result: Result


@dataclass(frozen=True)
class Failed:
    message: str
    details: str = ""  # A traceback, where the fault is Cutaway's own.


def idle_worker(*, warm: bool = False) -> Worker:
    """A worker that waits for one task. A `warm` one imports the models' libraries meanwhile."""
    return Worker(partial(_run_one_task, warm=warm), channel_count=1)


class Job[Result, Interim]:
    def __init__(self, task: Task[Result, Interim], worker: Worker | None = None) -> None:
        """`worker` comes from `idle_worker`."""
        self._task, self._worker, self._cancelled = task, worker or idle_worker(), False

    def events(self) -> Iterator[Progress | Notice | Interim | Finished[Result] | Failed]:
        """Blocks. Ends with `Finished` or `Failed`, unless the job was cancelled."""
        channel, last = self._worker.free_channels.pop(), None
        try:
            with suppress(ChannelLost):
                channel.send(self._task)
                while not isinstance(event := channel.receive(), Finished | Failed):
                    yield event
                last = event
        finally:
            self._worker.close()
            channel.close()
        if not self._cancelled:
            yield last or Failed(self._worker.explain_death())

    def cancel(self) -> None:
        self._cancelled = True
        self._worker.kill()


def _run_one_task(channel: Channel, *, warm: bool) -> None:
    if warm:
        _lower_priority(_WARM_NICENESS)
        import_module("app.workflows.first_cut")  # Only to load it early. It is a layer above this module.
        import_models_beside()
    try:
        task: Task[object, object] = channel.receive()
    except ChannelLost:  # The window has gone.
        return
    note(f"Running {type(task).__name__}")
    _lower_priority(task.niceness - _WARM_NICENESS * warm)
    lock = threading.Lock()

    def send(event: object) -> None:
        with lock, suppress(ChannelLost):
            channel.send(event)

    try:
        send(Finished(task.run(send)))
    except CutawayError as error:
        note_error(error)
        send(Failed(str(error)))
    except Exception as error:
        note_error(error)
        send(Failed(unexpected_error_message(error), traceback.format_exc()))


def _lower_priority(steps: int) -> None:
    if hasattr(os, "nice") and steps > 0:
        os.nice(steps)

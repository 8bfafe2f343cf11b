"""Calls into a decoding process, and what happens when it crashes or hangs."""

import io
import pickle
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from app.base.errors import CutawayError, MediaError
from app.base.log import note
from app.edit.project import Project
from app.edit.take import Camera
from ui.decoding import processes
from ui.decoding.readers import Readers

PATIENCE_SECONDS = 8.0, 40.0  # In a shared process, and then alone, when a drive may still be waking.
ALONE_SECONDS = 30.0  # A process of one's own costs 70 MB, so it is given up once all is well.
_NEAR_SECONDS = 5
_MOST_PLACES_IN_A_FILE = 3
_SHUNNED_SECONDS = 180


class Place(NamedTuple):
    path: Path
    source_seconds: float

    @classmethod
    def of(cls, camera: Camera, take_time: Fraction) -> Place:
        clip = camera.clip_at(take_time)
        return cls(clip.media.path, float(clip.to_source_time(take_time)))


class _Loss(NamedTuple):
    place: Place
    when: float
    message: str


_losses: list[_Loss] = []


def forgive() -> None:
    """Try every file again."""
    _losses.clear()


class Decoder:
    """One set of readers in a decoding process. For one thread at a time.

    A shared process may be lost through anyone's file, so a call that it leaves unanswered is made again in
    a process of its own. If that is lost too, the fault is here, and this place is left alone for a while.
    """

    def __init__(self, open_files: int = 8) -> None:
        self._make = partial(Readers, open_files)
        self._line: tuple[processes.Process, socket.socket] | None = None
        self._sent: dict[object, object] = {}
        self._is_alone, self._alone_until = False, 0.0

    def call[Answer](
        self, place: Place, method: Callable[..., Answer], *arguments: object, slow: int = 1
    ) -> Answer:
        """Raises only a `CutawayError`. A `slow` call is given so many times as long."""
        _refuse_if_shunned(place)
        if self._is_alone and time.monotonic() > self._alone_until:
            self.close()
        while True:
            began = time.monotonic()
            try:
                answer = self._exchange(method, arguments, slow)
                if time.monotonic() > began + PATIENCE_SECONDS[0] / 2:
                    self._alone_until = time.monotonic() + ALONE_SECONDS
                break
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                if processes.stopped.is_set():
                    raise MediaError("Cutaway is closing.") from None
                fate = "hung" if isinstance(error, TimeoutError) else "crashed"
                note(f"The window's decoder {fate}", f"{place.path}, at {place.source_seconds:.1f} s")
                was_alone, self._is_alone = self._is_alone, True
                self._alone_until = time.monotonic() + ALONE_SECONDS + was_alone * _SHUNNED_SECONDS
                self._hang_up(kill=True)
                if was_alone:
                    message = (
                        f"The decoder {fate} on {place.path}, and your edit is unharmed. "
                        "Check its drive, or copy it from the camera again."
                    )
                    _losses.append(_Loss(place, time.monotonic(), message))
                    raise MediaError(message) from None
        if isinstance(answer, CutawayError):
            raise answer
        if answer is None:
            raise MediaError(f"{place.path} cannot be read here. Copy it from the camera again.")
        return answer

    def close(self) -> None:
        """Close the files. They open again when they are needed."""
        self._hang_up(kill=self._is_alone)
        self._is_alone = False

    def _exchange[Answer](
        self, method: Callable[..., Answer], arguments: tuple[object, ...], slow: int
    ) -> Answer:
        if self._line and processes.is_dead(self._line[1]):  # Lost while idle, so not through this call.
            self._hang_up(kill=True)
        self._line = self._line or processes.take_line(alone=self._is_alone)
        line = self._line[1]
        pickler = pickle.Pickler(request := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = dict.fromkeys((Camera, Project), self._sent_once)
        pickler.dump((self._make, method, arguments))
        line.settimeout(slow * PATIENCE_SECONDS[self._is_alone])
        line.sendall(request.getvalue())
        with line.makefile("rb") as stream:
            answer: Answer = pickle.load(stream)
        return answer

    def _sent_once(self, value: Any) -> tuple[Any, ...]:
        """A card's hundreds of clips are too many to send for every frame."""
        key = getattr(value, "name", None)
        if self._sent.get(key) is value:
            return _recalled, (key,)
        self._sent[key] = value
        return _received, (key, type(value), {f.name: getattr(value, f.name) for f in fields(value)})

    def _hang_up(self, *, kill: bool) -> None:
        if self._line:
            (process, line), self._line, self._sent = self._line, None, {}
            if kill or processes.is_dead(line):
                line.close()
                process.end()
            else:
                with suppress(OSError):
                    line.sendall(pickle.dumps(None))
                process.free_lines.append(line)


def _refuse_if_shunned(place: Place) -> None:
    since = time.monotonic() - _SHUNNED_SECONDS
    recent = [loss for loss in _losses if loss.place.path == place.path and loss.when > since]
    for loss in recent:
        is_near = abs(loss.place.source_seconds - place.source_seconds) < _NEAR_SECONDS
        if is_near or len(recent) >= _MOST_PLACES_IN_A_FILE:
            raise MediaError(loss.message)


_on_this_line = threading.local()  # In the decoding process.


def _received(key: object, kind: type, values: dict[str, object]) -> object:
    vars(_on_this_line)[repr(key)] = value = kind(**values)
    return value


def _recalled(key: object) -> object:
    return vars(_on_this_line)[repr(key)]

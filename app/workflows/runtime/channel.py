"""A two-way connection to a worker, which carries pickled messages."""

import io
import math
import pickle
import socket
from collections.abc import Buffer, Callable, Mapping
from types import SimpleNamespace
from typing import Any

CHECK_EVERY_SECONDS = 0.5

type Reducers = Mapping[type, Callable[[Any], Any]]  # As in `pickle.Pickler.dispatch_table`.


class ChannelLost(Exception):
    """The process at the other end has died, or was silent for longer than the channel's timeout."""

    def __init__(self, *, timed_out: bool) -> None:
        super().__init__()
        self.timed_out = timed_out


class Channel:
    """For one thread at a time. While it waits, it calls `check` every `CHECK_EVERY_SECONDS`.

    It is built on a socket because `multiprocessing.Pipe` cannot time out in the middle of a message, and so
    would wait for ever on a worker that froze while sending a picture.
    """

    def __init__(self, connection: socket.socket, check: Callable[[], object] | None = None) -> None:
        self._stream = _Stream(connection, check)
        self._reader = io.BufferedReader(self._stream)

    def set_timeout(self, seconds: float) -> None:
        """How long the other end may be silent. At first there is no limit."""
        self._stream.timeout_seconds = seconds

    def send(self, message: object, reducers: Reducers | None = None) -> None:
        # Pickled in full first, so that an error sends nothing. Keeping the chunks apart copies no picture.
        chunks: list[Buffer] = []
        pickler = pickle.Pickler(SimpleNamespace(write=chunks.append), pickle.HIGHEST_PROTOCOL)
        if reducers:
            pickler.dispatch_table = reducers
        pickler.dump(message)
        for chunk in chunks:
            unsent = pickle.PickleBuffer(chunk).raw()
            while unsent:
                unsent = unsent[self._stream.write(unsent) :]

    def receive(self) -> Any:
        try:
            return pickle.load(self._reader)
        except (EOFError, pickle.UnpicklingError) as error:
            raise ChannelLost(timed_out=False) from error

    def close(self) -> None:
        self._reader.close()


class _Stream(io.RawIOBase):
    def __init__(self, connection: socket.socket, check: Callable[[], object] | None) -> None:
        self._socket, self._check, self.timeout_seconds = connection, check, math.inf
        connection.settimeout(CHECK_EVERY_SECONDS if check else None)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        return self._transfer(self._socket.recv_into, buffer)

    def write(self, data: Buffer) -> int:
        return self._transfer(self._socket.send, data)

    def close(self) -> None:
        self._socket.close()
        super().close()

    def _transfer(self, operation: Callable[[Buffer], int], buffer: Buffer) -> int:
        silent_seconds = 0.0  # Added up from the waits, since a clock may run on while the machine sleeps.
        while silent_seconds < self.timeout_seconds:
            try:
                return operation(buffer)
            except TimeoutError:
                silent_seconds += CHECK_EVERY_SECONDS
            except OSError as error:
                raise ChannelLost(timed_out=False) from error
            if self._check:
                self._check()
        raise ChannelLost(timed_out=True)

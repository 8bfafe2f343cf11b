"""Short work on a thread, with its result delivered on the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from app.base.errors import CutawayError


class BackgroundThread(QObject):
    """One thread, so that whatever its work touches needs no lock."""

    _done = Signal(object, object, object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._pool = ThreadPoolExecutor(1, name)
        self._waiting: Future[Any] | None = None
        self._closed = False
        self._done.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run[Result](
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object] = lambda _: None,
        failed: Callable[[CutawayError], object] = lambda _: None,
    ) -> Future[Result]:
        future = self._pool.submit(work)
        future.add_done_callback(lambda done: self._done.emit(done, then, failed))
        return future

    def run_latest[Result](
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object] = lambda _: None,
        failed: Callable[[CutawayError], object] = lambda _: None,
    ) -> None:
        """Like `run`, but cancels the previous work given to `run_latest` if that has not begun."""
        if self._waiting:
            self._waiting.cancel()
        self._waiting = self.run(work, then, failed)

    def close(self, last: Callable[[], object] = lambda: None, *, wait: bool = True) -> None:
        """Pending work still runs, and then `last`, but no more results are delivered."""
        if not self._closed:
            self._closed = True
            self._pool.submit(last)
            self._pool.shutdown(wait)

    def _deliver(
        self, future: Future[Any], then: Callable[[Any], object], failed: Callable[[CutawayError], object]
    ) -> None:
        if future.cancelled() or self._closed:
            return
        if isinstance(error := future.exception(), CutawayError):
            failed(error)
        else:
            then(future.result())

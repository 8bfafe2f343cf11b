"""A decoder that the window's thread can ask without waiting."""

from collections.abc import Callable

from app.base.errors import CutawayError
from ui.decoding.decoder import Decoder
from ui.workers import Worker


class BackgroundDecoder:
    def __init__(self, name: str, open_files: int = 2) -> None:
        self._worker, self._decoder = Worker(name), Decoder(open_files)

    def ask[Result](
        self,
        work: Callable[[Decoder], Result],
        then: Callable[[Result], object],
        failed: Callable[[CutawayError], object] = lambda _: None,
    ) -> None:
        """In place of the last thing asked for, if that has not begun."""
        self._worker.run_latest(lambda: work(self._decoder), then, failed)

    def let_go(self) -> None:
        """Close the files, whose decoders hold tens of MB each. They open again when they are needed."""
        self._worker.run(self._decoder.close)

    def close(self) -> None:
        self._worker.run_latest(lambda: None)
        self._worker.close(self._decoder.close, wait=False)

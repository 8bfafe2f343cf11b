"""A decoder that the window's thread can ask without waiting."""

from collections.abc import Callable

from app.base.errors import CutawayError
from ui.background_thread import BackgroundThread
from ui.decoding.decoder import Decoder
from ui.decoding.pool import DecoderPool


class BackgroundDecoder:
    def __init__(self, pool: DecoderPool, name: str, open_files: int = 2) -> None:
        self._thread, self._decoder = BackgroundThread(name), Decoder(pool, open_files)

    def ask[Result](
        self,
        work: Callable[[Decoder], Result],
        then: Callable[[Result], object],
        failed: Callable[[CutawayError], object] = lambda _: None,
    ) -> None:
        """Replaces the previous request, if that has not begun."""
        self._thread.run_latest(lambda: work(self._decoder), then, failed)

    def close_files(self) -> None:
        """Each open file holds tens of MB. They open again when they are needed."""
        self._thread.run(self._decoder.close)

    def close(self) -> None:
        self._thread.run_latest(lambda: None)
        self._thread.close(self._decoder.close, wait=False)

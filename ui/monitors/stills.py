"""Fetching the paused pictures that a monitor shows."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage

from app.base.errors import CutawayError
from ui.decoding.background import BackgroundDecoder
from ui.decoding.pool import DecoderPool
from ui.decoding.readers import Composition
from ui.monitors.composing import read_image

_RETRY_MILLISECONDS = 3000

Then = Callable[[QImage | CutawayError], object]


class Stills(BackgroundDecoder):
    """A picture that cannot be read is retried every few seconds, until another is wanted."""

    def __init__(self, decoders: DecoderPool, open_files: int = 2) -> None:
        super().__init__(decoders, "stills", open_files)
        self._wanted: tuple[Callable[[], Composition], Then] | None = None
        self._retry = QTimer(singleShot=True, interval=_RETRY_MILLISECONDS)
        self._retry.timeout.connect(lambda: self._wanted and self.fetch(*self._wanted))

    def fetch(self, compose: Callable[[], Composition], then: Then) -> None:
        wanted = self._wanted = compose, then

        def failed(error: CutawayError) -> None:
            if wanted is self._wanted:
                self._retry.start()
            then(error)

        self._retry.stop()
        self.ask(lambda decoder: read_image(compose(), decoder), then, failed)

    def forget(self) -> None:
        """No picture is wanted any more."""
        self._wanted = None

    def close(self) -> None:
        self._retry.stop()
        super().close()

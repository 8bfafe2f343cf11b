"""The waveform of the sound that the project uses, fetched in the background."""

from collections.abc import Callable
from functools import partial

from app.base.arrays import FloatArray
from ui.decoding.background import BackgroundDecoder
from ui.decoding.pool import DecoderPool
from ui.decoding.waveforms import take_waveform
from ui.session import Session


class Waveform:
    def __init__(self, session: Session, decoders: DecoderPool, arrived: Callable[[], object]) -> None:
        self._session, self._arrived = session, arrived
        self._decoder = BackgroundDecoder(decoders, "waveform")
        self.levels: FloatArray | None = None  # In take time.
        self._key: object = None  # The sound sources and clips that it is of.

    def follow_project(self) -> None:
        project = self._session.project
        if not self._session.savable and not project.curves.pauses:
            # A draft whose sound is still being analysed. Decoding it here too would slow the analysis.
            self._key = self.levels = None
        elif (key := (project.sound, project.mix, [one.clips for one in project.cameras])) != self._key:
            self._key, self.levels = key, None
            self._decoder.ask(partial(take_waveform, project), partial(self._store, key))

    def retry(self) -> None:
        """Fetch it again if that failed, since a missing file may be back."""
        if self.levels is None and self._session.is_open:
            self._key = None
            self.follow_project()

    def close(self) -> None:
        self._decoder.close()

    def _store(self, key: object, levels: FloatArray) -> None:
        if key == self._key:
            self.levels = levels
            self._arrived()

"""The waveforms of the timeline's sound, fetched in the background."""

from collections.abc import Callable, Mapping
from functools import partial

from app.base.arrays import FloatArray
from ui.decoding.background import BackgroundDecoder
from ui.decoding.decoder import Decoder
from ui.decoding.pool import DecoderPool

type Heights = Mapping[int, FloatArray]  # By the source's number, in take time.


class Waveforms:
    def __init__(self, decoders: DecoderPool, arrived: Callable[[], object]) -> None:
        self._arrived = arrived
        self._decoder = BackgroundDecoder(decoders, "waveform")
        self.heights: Heights = {}
        self._key: object = None

    def want(self, key: object, fetch: Callable[[Decoder], Heights]) -> None:
        """`key` holds all that they depend on."""
        if key != self._key:
            self._key, self.heights = key, {}
            self._decoder.ask(fetch, partial(self._store, key))

    def forget(self) -> None:
        self._key, self.heights = None, {}

    def close(self) -> None:
        self._decoder.close()

    def _store(self, key: object, heights: Heights) -> None:
        if key == self._key:
            self.heights = heights
            self._arrived()

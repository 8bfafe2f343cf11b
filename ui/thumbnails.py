"""Small pictures for filmstrips and lists, fetched in the background as they are asked for."""

from collections import OrderedDict
from fractions import Fraction
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize, QTimer, Signal
from PySide6.QtGui import QImage

from app.base.errors import CutawayError
from app.base.time import Span
from app.edit.take import Camera, Clip
from ui.decoding.background import BackgroundDecoder
from ui.decoding.pool import DecoderPool
from ui.monitors.composing import read_thumbnail
from ui.monitors.player import Player
from ui.monitors.proxies import Proxies
from ui.session import Session

_BOX = QSize(160, 160)
_MOST_KEPT, _MOST_WAITING = 1200, 200

_Key = tuple[Path, float, float]  # A file, a source time, and the leeway.
_MOST_LEEWAY_SECONDS = Fraction(10)  # Keyframes are seldom further apart.


class Thumbnails(QObject):
    arrived = Signal()

    def __init__(self, session: Session, proxies: Proxies, player: Player, decoders: DecoderPool) -> None:
        super().__init__()
        self._session, self._proxies, self._player = session, proxies, player
        self._decoder = BackgroundDecoder(decoders, "thumbnails", 4)
        self._images: OrderedDict[_Key, QImage] = OrderedDict()
        self._waiting: OrderedDict[_Key, tuple[Camera, Span]] = OrderedDict()
        self._fetching: _Key | None = None
        self._announce = QTimer(self, singleShot=True, interval=80)
        self._announce.timeout.connect(self.arrived)
        proxies.changed.connect(self._retry_failed)
        session.replaced.connect(self._images.clear)
        session.changed.connect(self._fetch_next)
        player.state_changed.connect(self._fetch_next)

    def at(self, camera: Camera, take_time: Fraction, leeway: Fraction) -> QImage | None:
        """None until it has been fetched. A null image where it cannot be.

        It may be up to `leeway` seconds late, since a keyframe takes a fraction of the work.
        """
        clip: Clip = camera.clips[0] if len(camera.clips) == 1 else camera.clip_at(take_time)
        leeway = min(leeway, _MOST_LEEWAY_SECONDS)
        key = clip.media.path, round(float(take_time) - float(clip.offset), 3), float(leeway)
        if key in self._images:
            self._images.move_to_end(key)
            return self._images[key]
        if key != self._fetching:
            self._waiting[key] = camera, Span(take_time, take_time + leeway)
            self._waiting.move_to_end(key)
            if len(self._waiting) > _MOST_WAITING:
                self._waiting.popitem(last=False)
            self._fetch_next()
        return None

    def stop(self) -> None:
        self._waiting.clear()
        self._decoder.close()

    def _retry_failed(self) -> None:
        self._decoder.close_files()
        for key in [key for key, image in self._images.items() if image.isNull()]:
            del self._images[key]
        self._announce.start()

    def _fetch_next(self) -> None:
        """The latest request goes first, as the likeliest to be in view.

        Nothing is fetched during playback or before the first curves arrive, since those need the processor.
        """
        if (
            self._fetching is None
            and self._waiting
            and not (self._player.speed or self._session.awaits_curves)
        ):
            self._fetching, (camera, span) = self._waiting.popitem()
            work = partial(read_thumbnail, self._proxies.for_playback(camera), span, _BOX)
            self._decoder.ask(work, self._store, self._store)

    def _store(self, result: QImage | CutawayError) -> None:
        assert self._fetching is not None
        self._images[self._fetching] = result if isinstance(result, QImage) else QImage()
        if len(self._images) > _MOST_KEPT:
            self._images.popitem(last=False)
        self._fetching = None
        if not self._announce.isActive():
            self._announce.start()
        self._fetch_next()

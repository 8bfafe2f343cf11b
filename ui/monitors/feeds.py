"""Pictures and sound made a little ahead of playback, so that no cut has to wait for a seek."""

import threading
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from fractions import Fraction

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from app.base.errors import CutawayError
from app.base.time import nearest_frame
from app.edit.project import Project
from app.edit.take import Camera
from app.media.audio.take_sound import SAMPLE_RATE, to_samples
from ui.decoding.decoder import Decoder
from ui.decoding.pool import DecoderPool
from ui.decoding.quarantine import Place
from ui.decoding.readers import Readers, sound_only
from ui.monitors.composing import Composer, read_image

_SOUND_BLOCK_SAMPLES = 2048


class Feed[Item]:
    """Fills `ready` on a thread. Nothing here blocks the reader."""

    def __init__(self, items: Generator[Item], most: int) -> None:
        self.ready: deque[Item] = deque()
        self.error: CutawayError | None = None
        self._stopped = False
        self._room = threading.Semaphore(most)
        self.thread = threading.Thread(target=self._fill, args=(items,), name="feed", daemon=True)
        self.thread.start()

    def has(self, count: int) -> bool:
        """Whether so many items are ready, or no more will come."""
        return len(self.ready) >= count or not self.thread.is_alive()

    def pop(self) -> Item:
        self._room.release()
        return self.ready.popleft()

    def stop(self) -> None:
        self._stopped = True
        self._room.release()

    def _fill(self, items: Generator[Item]) -> None:
        try:
            with closing(items):
                for item in items:
                    self.ready.append(item)
                    self._room.acquire()
                    if self._stopped:
                        return
        except CutawayError as error:
            self.error = error


def pictures(
    decoders: DecoderPool,
    composer: Composer,
    cameras: dict[str, Camera],
    box: QSize,
    step: int,
    due: Callable[[], int],
) -> Generator[tuple[int, QImage]]:
    """Output frames with their numbers. `due` gives the frame that is playing, so late ones are skipped."""
    route = composer.project
    rate, number = route.timeline.rate, due()
    with closing(Decoder(decoders)) as decoder:
        while 0 <= number < nearest_frame(route.output_duration, rate):
            yield number, read_image(composer.playing(number / rate, box, cameras), decoder)
            number = max(number + step, due()) if step > 0 else min(number + step, due())


def sound(decoders: DecoderPool, route: Project, first_sample: int) -> Generator[bytes]:
    mixed, end = sound_only(route), to_samples(route.output_duration)
    master = route.camera(route.sound[0].camera)
    with closing(Decoder(decoders)) as decoder:
        for start in range(first_sample, end, _SOUND_BLOCK_SAMPLES):
            place = Place.of(master, route.to_take_time(Fraction(start, SAMPLE_RATE)))
            yield decoder.call(place, Readers.sound, mixed, start, min(_SOUND_BLOCK_SAMPLES, end - start))

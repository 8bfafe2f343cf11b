"""Playing the cut: one clock, which follows the sound, and pictures shown when they are due."""

import math
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from PySide6.QtCore import QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from app.base.time import nearest_frame
from app.edit import places
from app.edit.places import Place
from app.edit.project import Project
from app.edit.review import route
from app.media.audio.take_sound import to_samples
from ui.decoding.pool import DecoderPool
from ui.monitors import feeds
from ui.monitors.audio_output import AudioOutput, default_audio_output
from ui.monitors.composing import Composer, FinishingCache
from ui.monitors.feeds import Feed
from ui.monitors.proxies import Proxies
from ui.session import Session

_FASTEST = 16
_PICTURES_AHEAD, _PICTURES_TO_START = 24, 3
_SOUND_BLOCKS_AHEAD, _SOUND_BLOCKS_TO_START = 32, 4
_LARGEST_PLAYING = QSize(1280, 1280)
_STALL_SECONDS = 3
_CLOCK_GAIN = 0.1  # A device reports its position in steps, so the clock is corrected gradually.


class Player(QObject):
    picture_due = Signal(QImage)
    state_changed = Signal()

    def __init__(self, session: Session, proxies: Proxies, decoders: DecoderPool) -> None:
        super().__init__()
        self._decoders, self.finishing_cache = decoders, FinishingCache()
        self._session, self._proxies = session, proxies
        self.open_audio_output: Callable[[], AudioOutput | None] = default_audio_output
        self.box = QSize(640, 360)  # Of the monitor, in device pixels.
        self.speed = 0
        self.skip_dropped = True
        self._route: Project | None = None
        self._pictures: Feed[tuple[int, QImage]] | None = None
        self._sound: Feed[bytes] | None = None
        self._stopping: list[Feed[Any]] = []
        self._audio_output: AudioOutput | None = None
        self._started_at: float | None = None  # None while the feeds fill.
        self._first = self._frame = self._end = 0
        self._played = 0.0
        self._device_position = 0.0, 0.0  # In seconds, and when it last moved.
        self._return_to: Place | None = None
        self._timer = QTimer(self, interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._primed_for: object = None
        self._idle = QTimer(self, singleShot=True, interval=500)
        self._idle.timeout.connect(self._prime_decoder)
        session.changed.connect(self._idle.start)
        session.sought.connect(lambda: self.play(self.speed) if self.speed else None)
        session.changed.connect(self._follow_edit)
        proxies.changed.connect(self._follow_edit)

    def toggle(self) -> None:
        self.pause() if self.speed else self.play()

    def shuttle(self, direction: int) -> None:
        """Each press in the same direction doubles the speed."""
        same_way = self.speed * direction > 0
        self.play(direction * min(2 * abs(self.speed), _FASTEST) if same_way else direction)

    def play(self, speed: int = 1) -> None:
        played, start = self._route_from_playhead()
        at_the_end = start >= played.output_duration - 1 / played.timeline.rate
        if at_the_end and speed > 0 and not self.speed and self._session.project.shots:
            played, start = (self._session.project if self._plays_film else played), Fraction(0)
        self._begin(played, start, played.output_duration, speed, None)

    def play_around(self, output_time: Fraction, seconds: Fraction) -> None:
        """Play so many seconds of the film on each side of a time, and then put the playhead back."""
        project = self._session.project
        start, end = (
            max(output_time - seconds, Fraction(0)),
            min(output_time + seconds, project.output_duration),
        )
        self._begin(project, start, end, 1, self._return_to or self._session.place)

    def pause(self) -> None:
        if self.speed:
            self._stop()
            self.speed, self._return_to = 0, None
            self.state_changed.emit()

    def set_skipping(self, skip_dropped: bool) -> None:
        self.skip_dropped = skip_dropped
        self._follow_edit()

    def stop(self) -> None:
        self._idle.stop()
        self.pause()
        for feed in self._stopping:
            feed.thread.join(1)  # Only for a second, since its decoder may have hung.

    @property
    def _plays_film(self) -> bool:
        return self.skip_dropped or self._session.shows_film

    def _route_from_playhead(self) -> tuple[Project, Fraction]:
        session = self._session
        if self._plays_film and (session.shot or session.shows_film):
            return session.project, session.place.output_time
        return route(session.project, session.playhead, skip_dropped=self.skip_dropped)

    def _follow(self, place: Place) -> None:
        """The place is in the route, which may hold more than the film."""
        session = self._session
        project = session.project
        is_own = place.shot and project.shots and project.shot_playing(place.output_time) is place.shot
        session.follow_playback(place if is_own else session.carried(place))

    def _begin(
        self, played: Project, start: Fraction, end: Fraction, speed: int, return_to: Place | None
    ) -> None:
        self._stop()
        rate = played.timeline.rate
        self._route, self.speed, self._return_to = played, speed, return_to
        self._first = self._frame = nearest_frame(start, rate)
        self._end, self._started_at, self._played = nearest_frame(end, rate), None, 0.0
        self._start_pictures()
        if speed == 1 and played.sound:
            self._sound = Feed(
                feeds.sound(self._decoders, played, to_samples(self._first / rate)), _SOUND_BLOCKS_AHEAD
            )
        self._timer.start()
        self.state_changed.emit()

    def _prime_decoder(self) -> None:
        """The first block of sound inspects every file of a card. Read it now, so that Play is quick."""
        if self._session.is_open and (project := self._session.project).sound:
            master = project.camera(project.sound[0].camera)
            if len(master.clips) > 1 and master != self._primed_for:
                self._primed_for = master
                self._retire(Feed(feeds.sound(self._decoders, project, 0), 1))

    def _start_pictures(self) -> None:
        assert self._route is not None
        self._retire(self._pictures)
        cameras = {camera.name: self._proxies.for_playback(camera) for camera in self._route.picture_cameras}
        composer = Composer(self._route, self.finishing_cache)
        items = feeds.pictures(
            self._decoders,
            composer,
            cameras,
            self.box.boundedTo(_LARGEST_PLAYING),
            self.speed,
            lambda: self._frame,
        )
        self._pictures = Feed(items, _PICTURES_AHEAD)

    def _stop(self) -> None:
        self._timer.stop()
        self._retire(self._pictures)
        self._retire(self._sound)
        if self._audio_output:
            self._audio_output.close()
        self._pictures = self._sound = self._audio_output = None

    def _retire(self, feed: Feed[Any] | None) -> None:
        if feed:
            feed.stop()
            self._stopping = [*(other for other in self._stopping if other.thread.is_alive()), feed]

    def _follow_edit(self) -> None:
        if not self.speed or not self._route:
            return
        if not self._session.is_open:
            self.pause()
            return
        old = self._route
        new, _ = self._route_from_playhead()
        if _timing_of(new) == _timing_of(old) and _sound_of(new) == _sound_of(old):
            self._route = new  # The sound plays on.
            self._start_pictures()
        else:
            self.play(self.speed)

    def _tick(self) -> None:
        assert self._route is not None and self._pictures is not None
        if error := self._pictures.error or (self._sound and self._sound.error):
            self._session.said.emit(str(error))
            self.pause()
            return
        if self._started_at is None:
            if not self._pictures.has(_PICTURES_TO_START) or (
                self._sound and not self._sound.has(_SOUND_BLOCKS_TO_START)
            ):
                return
            self._audio_output = self.open_audio_output() if self._sound else None
            if self._sound and not self._audio_output:
                self._session.said.emit("There is no sound device, so this plays silently.")
            self._started_at = time.monotonic()
            self._device_position = 0.0, self._started_at
        rate = self._route.timeline.rate
        frame = self._first + math.floor(self._seconds_played() * rate) * self.speed
        if not 0 <= frame < self._end:
            self._finish(min(max(frame, 0), self._end - 1))
            return
        moved, self._frame, image = frame != self._frame, frame, None
        while self._pictures.ready and (frame - self._pictures.ready[0][0]) * self.speed >= 0:
            image = self._pictures.pop()[1]
        if moved or image is not None:
            self._follow(places.in_film(self._route, frame / rate))
        if image is not None:
            self.picture_due.emit(image)

    def _seconds_played(self) -> float:
        assert self._started_at is not None
        if self._audio_output and self._sound:
            while self._sound.ready and self._audio_output.bytes_free() >= len(self._sound.ready[0]):
                self._audio_output.write(self._sound.pop())
            now, heard = time.monotonic(), self._audio_output.seconds_played()
            if heard != self._device_position[0]:
                self._device_position = heard, now
            # Once the sound has all been sent, or if the device is gone, the picture carries on alone.
            if (self._sound.ready or self._sound.thread.is_alive()) and now < self._device_position[
                1
            ] + _STALL_SECONDS:
                self._started_at += _CLOCK_GAIN * (now - self._started_at - heard)
        self._played = max(self._played, time.monotonic() - self._started_at)
        return self._played

    def _finish(self, frame: int) -> None:
        assert self._route is not None
        rest_at = self._return_to
        if rest_at is None and self._route.shots:
            rest_at = places.in_film(self._route, frame / self._route.timeline.rate)
        if rest_at is not None:
            self._follow(rest_at)
        self.pause()


def _timing_of(project: Project) -> list[tuple[Fraction, Fraction, Fraction]]:
    """Where the film jumps or changes speed. Locking part of a keep splits it, but changes neither."""
    runs: list[tuple[Fraction, Fraction, Fraction]] = []
    for keep in project.keeps:
        runs_on = runs and runs[-1][1:] == (keep.span.start, keep.speed)
        runs.append((runs.pop()[0] if runs_on else keep.span.start, keep.span.end, keep.speed))
    return runs


def _sound_of(project: Project) -> object:
    finish = project.finish
    words = project.words if finish.music else ()  # The music ducks under them.
    return (
        project.sound,
        project.mix,
        project.cameras,
        project.timeline.rate,
        finish.music,
        finish.denoise,
        words,
    )

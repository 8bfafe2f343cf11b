"""Which pictures to play: the cameras' own or, where those are too heavy, proxies made in the background."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.edit.take import Camera, MediaFile
from app.workflows.proxies import Proxy, is_heavy, light_camera
from app.workflows.runtime.jobs import Call
from ui.jobs import Jobs, RunningJob
from ui.monitors.presence import Presence
from ui.session import Session


class Previews(QObject):
    changed = Signal()  # The files to read, or whether they can be.

    def __init__(self, session: Session, jobs: Jobs) -> None:
        super().__init__()
        self._session, self._jobs = session, jobs
        self._proxies: dict[Path, MediaFile] = {}
        self._light: dict[str, tuple[Camera, Camera]] = {}
        self._asked_for: set[Path] = set()
        self._job: RunningJob | None = None
        self.presence = Presence(session)
        self.presence.changed.connect(self._follow_presence)
        session.replaced.connect(self._forget)
        session.edited.connect(self._make)
        session.draft_dropped.connect(self._make)

    def light(self, camera: Camera) -> Camera:
        if camera.name not in self._light or self._light[camera.name][0] is not camera:
            self._light[camera.name] = camera, light_camera(camera, self._proxies)
        return self._light[camera.name][1]

    def start_again(self) -> None:
        """After the cache was cleared."""
        self._forget()
        self._make()

    def _forget(self) -> None:
        if self._job:
            self._job.cancel()
        self._proxies, self._light, self._asked_for = {}, {}, set()
        self.changed.emit()

    def _follow_presence(self) -> None:
        self.changed.emit()
        if not self.presence.offline:  # Making the proxies may have failed meanwhile.
            self._asked_for = set()
            self._make()

    def _make(self) -> None:
        if self._session.history is None:
            return
        heavy = [c for c in self._session.committed.cameras if any(is_heavy(clip.media) for clip in c.clips)]
        wanted = {clip.media.path for camera in heavy for clip in camera.clips}
        if wanted == self._asked_for:
            return
        self._asked_for = wanted
        if self._job:
            self._job.cancel()
        if heavy:
            call = Call(
                "app.workflows.proxies.make_proxies",
                (heavy,),
                callbacks=("on_progress", "on_proxy"),
                niceness=19,
            )
            self._job = self._jobs.start("Preparing smooth playback", call, lambda _: None, quiet=True)
            self._job.sent.connect(self._add)

    def _add(self, proxy: Proxy) -> None:
        self._proxies[proxy.source] = proxy.media
        self._light.clear()
        self.changed.emit()

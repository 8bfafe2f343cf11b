"""Which pictures to play: the cameras' own or, where those are too heavy, proxies made in the background."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.edit.take import Camera, MediaFile
from app.workflows.proxies import Proxy, needs_proxy, with_proxies
from ui import tasks
from ui.decoding.pool import DecoderPool
from ui.jobs import Jobs, RunningJob
from ui.monitors.offline import OfflineFiles
from ui.session import Session


class Proxies(QObject):
    changed = Signal()  # A proxy is ready or gone, or a file went offline or came back.

    def __init__(self, session: Session, jobs: Jobs, decoders: DecoderPool) -> None:
        super().__init__()
        self._session, self._jobs = session, jobs
        self._files: dict[Path, MediaFile] = {}
        self._cameras: dict[str, tuple[Camera, Camera]] = {}  # Each camera, and its version with proxies.
        self._asked_for: set[Path] = set()
        self._job: RunningJob | None = None
        self.offline = OfflineFiles(session, decoders.quarantine)
        self.offline.changed.connect(self._follow_offline_files)
        session.replaced.connect(self._forget)
        session.edited.connect(self._make)
        session.draft_dropped.connect(self._make)

    def for_playback(self, camera: Camera) -> Camera:
        """The camera, with a proxy in place of each file that has one."""
        if camera.name not in self._cameras or self._cameras[camera.name][0] is not camera:
            self._cameras[camera.name] = camera, with_proxies(camera, self._files)
        return self._cameras[camera.name][1]

    def start_again(self) -> None:
        """After the cache was cleared."""
        self._forget()
        self._make()

    def _forget(self) -> None:
        if self._job:
            self._job.cancel()
        self._files, self._cameras, self._asked_for = {}, {}, set()
        self.changed.emit()

    def _follow_offline_files(self) -> None:
        self.changed.emit()
        if not self.offline.paths:  # Making the proxies may have failed meanwhile.
            self._asked_for = set()
            self._make()

    def _make(self) -> None:
        if self._session.history is None:
            return
        heavy = [
            c for c in self._session.committed.cameras if any(needs_proxy(clip.media) for clip in c.clips)
        ]
        wanted = {clip.media.path for camera in heavy for clip in camera.clips}
        if wanted == self._asked_for:
            return
        self._asked_for = wanted
        if self._job:
            self._job.cancel()
        if heavy:
            self._job = self._jobs.start(
                "Preparing smooth playback", tasks.MakeProxies(heavy), on_interim=self._add, quiet=True
            )

    def _add(self, proxy: Proxy) -> None:
        self._files[proxy.source] = proxy.media
        self._cameras.clear()
        self.changed.emit()

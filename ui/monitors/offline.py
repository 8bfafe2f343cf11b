"""Noticing footage that goes offline, and comes back."""

import threading
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from app.base.files import file_state
from app.edit.take import MediaFile
from ui.decoding.quarantine import Quarantine
from ui.session import Session

_EVERY_SECONDS = 1.5


class OfflineFiles(QObject):
    """It polls, since no system reports every unplugged drive or dropped share."""

    changed = Signal()
    _polled = Signal(object, object)

    def __init__(self, session: Session, quarantine: Quarantine) -> None:
        super().__init__()
        self._quarantine = quarantine
        self._session, self._is_stopped, self._woken = session, False, threading.Event()
        self._watched: frozenset[Path] = frozenset()
        self._online: frozenset[Path] = frozenset()
        self.paths: frozenset[Path] = frozenset()
        self.lost: frozenset[Path] = frozenset()  # Offline, but seen since the project was opened.
        self._polled.connect(self._update, Qt.ConnectionType.QueuedConnection)
        session.edited.connect(self._follow_project)
        threading.Thread(target=self._poll, name="offline files", daemon=True).start()

    def stop(self) -> None:
        self._is_stopped = True
        self._woken.set()

    def note_on(self, media: MediaFile) -> str:
        """What a monitor says in place of this file's picture, if anything."""
        if media.path not in self.paths:
            return ""
        return f"Offline: {media.path} cannot be found. Its picture comes back when it does."

    def _follow_project(self) -> None:
        watched = frozenset(media.path for media in self._session.committed.media)
        if watched != self._watched:
            self._watched = watched
            self._woken.set()

    def _poll(self) -> None:
        while not self._is_stopped:
            self._woken.clear()
            watched = self._watched
            self._polled.emit(watched, frozenset(path for path in watched if not _is_there(path)))
            self._woken.wait(_EVERY_SECONDS)

    def _update(self, watched: frozenset[Path], offline: frozenset[Path]) -> None:
        self.lost, self._online = offline & (self._online | self.lost), watched - offline
        if offline != self.paths and not self._is_stopped:
            self.paths = offline
            self._quarantine.clear()  # A decoder may have failed only because its drive was going away.
            self.changed.emit()


def _is_there(path: Path) -> bool:
    return file_state(path) is not None  # Unlike `exists`, this counts a drive's error as absence.

"""A copy of every edit as it is made, to offer back after a crash."""

import json
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from app.base.files import remove_abandoned, replacing
from app.base.folders import data_folder
from app.edit import project_file
from app.edit.project import Project
from ui.background_thread import BackgroundThread
from ui.session import Origin, Session

_DELAY_MILLISECONDS = 250
_ORIGIN = ".origin"


@dataclass(frozen=True)
class Orphan:
    """Unsaved work whose window is gone."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.stem.partition(" ")[2]

    @property
    def edited_at(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    @property
    def origin(self) -> Origin | None:
        try:
            path, *state = json.loads(self.path.with_suffix(_ORIGIN).read_bytes())
            return Origin(Path(path), (state[0], state[1]))
        except OSError, ValueError, TypeError, IndexError:
            return None

    def discard(self) -> None:
        for path in (self.path, self.path.with_suffix(_ORIGIN)):
            path.unlink(missing_ok=True)


def lock(path: Path) -> QLockFile:
    """Held until it is unlocked or its process ends, however long that takes."""
    made = QLockFile(str(path))
    made.setStaleLockTime(0)
    return made


def orphans() -> list[Orphan]:
    found = []
    remove_abandoned(_folder())
    for path in _folder().glob("*.lock"):  # Locking and unlocking removes the lock of a killed window.
        if (stale := lock(path)).tryLock(0):
            stale.unlock()
    for path in sorted(_folder().glob(f"*{project_file.SUFFIX}"), key=os.path.getmtime):
        owner = lock(_folder() / f"{path.name.partition(' ')[0]}.lock")
        if owner.tryLock(0):
            owner.unlock()
            found.append(Orphan(path))
    return found


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, session: Session, text_cache: project_file.TextCache) -> None:
        super().__init__()
        self._text_cache = text_cache
        self._session, self._token, self._writer = session, secrets.token_hex(6), BackgroundThread("recovery")
        self._written: Path | None = None
        self._adopted: Orphan | None = None
        with suppress(OSError):  # The first write will report the error.
            _folder().mkdir(parents=True, exist_ok=True)
        self._lock = lock(_folder() / f"{self._token}.lock")
        self._lock.tryLock(0)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._write)
        session.edited.connect(lambda: None if self._timer.isActive() else self._timer.start())

    def adopt(self, orphan: Orphan) -> None:
        """The orphan is now open in this window. Its file is removed once this window has written its own."""
        self._adopted = orphan

    def close(self) -> None:
        """Remove the recovery copy. Call it once the user has saved, or chosen not to."""
        self._timer.stop()
        self._writer.close(partial(self._replace, None, None, None))
        self._lock.unlock()

    def _write(self) -> None:
        session = self._session
        path = (
            _folder() / f"{self._token} {session.name[:50]}{project_file.SUFFIX}"
            if session.has_unsaved_edits
            else None
        )
        self._writer.run_latest(
            partial(self._replace, session.committed, path, session.origin),
            failed=lambda error: self.failed.emit(f"Edits are not being kept against a crash. {error}"),
        )

    def _replace(self, project: Project | None, path: Path | None, origin: Origin | None) -> None:
        if project and path:
            with replacing(path.with_suffix(_ORIGIN)) as partial_path:
                partial_path.write_text(
                    json.dumps([str(origin.path), *(origin.state or (0, 0))] if origin else [])
                )
            project_file.save(project, path, cache=self._text_cache)
        for stale in (self._written, self._adopted.path if self._adopted else None):
            if stale and stale != path:
                Orphan(stale).discard()
        self._written, self._adopted = path, None


def _folder() -> Path:
    return data_folder() / "recovery"

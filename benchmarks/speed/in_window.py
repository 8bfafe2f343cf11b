"""Works the real window through some steps, given as JSON, and prints how long each took."""

import json
import os
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from benchmarks.window import wait
from ui.decoding.pool import DecoderPool
from ui.dialogs.teach import TeachDialog
from ui.window import Window

_TIMEOUT_SECONDS = 3600
_REST_SECONDS = 10


class User:
    def __init__(self, decoders: DecoderPool) -> None:
        self.window, self._began, self._failures = Window(decoders), 0.0, []
        self.window.jobs.failed.connect(lambda failure: self._failures.append(failure.message))
        self.window.resize(1440, 860)
        self.window.show()

    def do(self, step: str, *arguments: str) -> None:
        self._began = time.perf_counter()
        getattr(self, step)(*arguments)

    def rest(self) -> None:
        """Wait for the warm worker, which a window that has been open for a while would have."""
        self.window.jobs.keep_warm()
        wait(lambda: time.perf_counter() > self._began + _REST_SECONDS, _TIMEOUT_SECONDS)

    def drop(self, *paths: str) -> None:
        """Open footage, and wait for the first curves."""
        session, scored = self.window.session, []
        # A draft's curves are flat until some footage has been seen.
        session.changed.connect(
            lambda: (
                scored
                or (session.is_open and session.project.curves.highlight.total().std() and scored.append(1))
            )
        )
        self.window.documents.open(list(map(Path, paths)))
        self._dropped = self._began
        self._until("the first curves, from the drop", lambda: scored)

    def cut(self) -> None:
        self._began = self._dropped
        self._until("the cut, from the drop", lambda: self.window.session.editable)

    def open(self, project: str) -> None:
        """Without proxies, which would run beside the next step."""
        self.window.documents.open([Path(project)])
        self._until("opening the project", lambda: self.window.session.editable)
        self.no_proxies()

    def no_proxies(self) -> None:
        self.window.jobs.stop()

    def proxies(self) -> None:
        self._until("proxies", self._is_idle)

    def search(self, text: str) -> None:
        box: QLineEdit = self.window.controls.query
        box.setText(text)
        box.returnPressed.emit()
        self._until("search", lambda: self.window.session.committed.reel_taste.query == text)

    def export(self, path: str) -> None:
        self.window.exports.start(Path(path))
        self._until(f"export to {Path(path).suffix}", lambda: not self.window.exports.under_way)

    def teach(self, kind: str, *paths: str) -> None:
        self.window.tools.teach(kind)
        dialog = self.window.findChild(TeachDialog)
        dialog.sources.clear()
        dialog.sources.addItems(paths)
        next(button for button in dialog.findChildren(QPushButton) if button.text() == "Teach").click()
        assert self.window.jobs.running
        self._until(f"teaching {kind}", self._is_idle)

    def _is_idle(self) -> bool:
        return not self.window.jobs.running

    def _until(self, label: str, is_done: Callable[[], object]) -> None:
        stall = wait(lambda: is_done() or (self._is_idle() and self._is_stuck()), _TIMEOUT_SECONDS)
        if self._failures or not is_done():
            raise RuntimeError(f"The window did not finish {label}. {' '.join(self._failures)}")
        print(json.dumps([label, time.perf_counter() - self._began, stall]), flush=True)

    def _is_stuck(self) -> bool:
        """On an error or a question."""
        return QApplication.activeModalWidget() is not None


if __name__ == "__main__":
    __spec__ = find_spec("ui.main")  # A worker imports the main module, and this one would load Qt.
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")
    decoders = DecoderPool()
    decoders.warm_up()
    application, user = QApplication(), User(decoders)
    try:
        for step in json.loads(sys.argv[1]):
            user.do(*step)
    finally:
        user.window.close_now()
        decoders.stop()

"""Long work in other processes, and the strip that shows it."""

import threading
import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from app.base.progress import Notice, Progress
from app.workflows.runtime.jobs import Call, Failed, Finished, IdleWorker, Job
from ui.widgets import button, configured, label, row


class RunningJob(QObject):
    progressed = Signal(object)
    sent = Signal(object)  # Anything else that the workflow passes to its callbacks.
    ended = Signal()  # However it did, and before `finished`.
    finished = Signal(object)
    failed = Signal(object)
    noticed = Signal(str)
    mentioned = Signal(str)
    runs_on = Signal(str)
    _arrived = Signal(object)

    def __init__(self, title: str, call: Call, worker: IdleWorker | None) -> None:
        super().__init__()
        self.title, self.is_over, self.succeeded = title, False, False
        self.uses_models = call.uses_models
        self._job = Job(call, worker)
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._listen, name="job", daemon=True)
        self._thread.start()

    @property
    def is_gone(self) -> bool:
        return self.is_over and not self._thread.is_alive()

    def cancel(self) -> None:
        if not self.is_over:
            self._job.cancel()
            self._end()

    def wait(self) -> None:
        self._thread.join()

    def _listen(self) -> None:
        last, last_time = None, 0.0
        for event in self._job.events():
            if isinstance(event, Progress) and event.stage:
                if event.stage == last and time.monotonic() < last_time + 0.1:
                    continue
                last, last_time = event.stage, time.monotonic()
            self._arrived.emit(event)

    def _deliver(self, event: object) -> None:
        if self.is_over:
            return
        match event:
            case Progress(device=device) if device:
                self.runs_on.emit(device)
            case Progress():
                self.progressed.emit(event)
            case Notice(message, is_minor):
                (self.mentioned if is_minor else self.noticed).emit(message)
            case Finished(result):
                self.succeeded = True
                self._end()
                self.finished.emit(result)
            case Failed():
                self._end()
                self.failed.emit(event)
            case _:
                self.sent.emit(event)

    def _end(self) -> None:
        self.is_over = True
        self.ended.emit()


class Jobs(QWidget):
    """Starts jobs, and shows each with its stage, the time left and a way to cancel."""

    failed = Signal(object)
    noticed = Signal(str)
    mentioned = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._started: list[RunningJob] = []
        self._warm: IdleWorker | None = None
        self._keeps_warm = False
        self.device = label(kind="dim")
        self.device.setContentsMargins(0, 0, 12, 0)
        self._row = row(self.device)
        self._row.setContentsMargins(0, 0, 8, 0)
        self.setLayout(self._row)

    @property
    def running(self) -> list[RunningJob]:
        return [job for job in self._started if not job.is_over]

    def start(
        self, title: str, call: Call, then: Callable[[Any], object], *, quiet: bool = False
    ) -> RunningJob:
        """A quiet job appears only once it reports progress, and its failure is a notice."""
        job = RunningJob(title, call, self._take_warm() if call.uses_models else None)
        if call.uses_models:
            job.ended.connect(self._replace_warm, Qt.ConnectionType.QueuedConnection)
        # One that is over still holds its project and two open files, and a slider starts hundreds.
        self._started = [*(other for other in self._started if not other.is_gone), job]
        job.finished.connect(then)
        job.failed.connect((lambda failure: self.noticed.emit(failure.message)) if quiet else self.failed)
        job.noticed.connect(self.noticed)
        job.mentioned.connect(self.mentioned)
        job.runs_on.connect(lambda device: self.device.setText(f"Models run on {device}"))
        strip = _Strip(job)
        self._row.addWidget(strip)
        strip.setVisible(not quiet)
        return job

    def keep_warm(self) -> None:
        """From now on, keep a worker ready that has imported the models' libraries."""
        self._keeps_warm = True
        self._replace_warm()

    def warm_up(self) -> None:
        """Start the next warm worker at once, for a job that is known to follow."""
        if self._keeps_warm and not self._warm:
            self._warm = IdleWorker(warm=True)

    def stop(self) -> None:
        self._keeps_warm = False
        if warm := self._take_warm():
            warm.close()
        for job in self._started:
            job.cancel()
            job.wait()

    def _replace_warm(self) -> None:
        """Not beside a job that uses the models, which its imports would slow."""
        if not any(job.uses_models for job in self.running):
            self.warm_up()

    def _take_warm(self) -> IdleWorker | None:
        warm, self._warm = self._warm, None
        if warm and warm.has_died:
            warm.close()
            return None
        return warm


class _Strip(QWidget):
    def __init__(self, job: RunningJob) -> None:
        super().__init__()
        self._stage, self._began = "", (0.0, 0.0)
        self._text = label(f"{job.title}…")
        self._bar = configured(QProgressBar(maximum=0, textVisible=False), accessibleName=job.title)
        self._bar.setFixedWidth(140)
        cancel = button("Cancel", job.cancel)
        cancel.setAccessibleName(f"Cancel {job.title}")
        cancel.setStyleSheet("padding: 1px 8px")
        cancel.setFixedSize(cancel.sizeHint())
        self.setLayout(row(self._text, self._bar, cancel))
        job.progressed.connect(self._show)
        job.ended.connect(self.hide)
        job.ended.connect(self.deleteLater)

    def _show(self, progress: Progress) -> None:
        now = time.monotonic()
        if progress.stage != self._stage or not self._began[1]:
            self._stage, self._began = progress.stage, (now, progress.fraction)
        elapsed, gained = now - self._began[0], progress.fraction - self._began[1]
        left = ""
        if elapsed > 1 and gained > 0:
            seconds = max(elapsed / gained * (1 - progress.fraction), 1)
            left = f", {seconds / 60:.0f} min left" if seconds > 90 else f", {seconds:.0f} s left"
        self._text.setText(progress.stage + (left or "…"))
        self._bar.setMaximum(1000 if progress.fraction else 0)
        self._bar.setValue(round(1000 * progress.fraction))
        self.show()

"""Starting jobs from the window, and showing their progress in the status bar."""

import threading
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from app.base.progress import Notice, Progress
from app.workflows.runtime.jobs import Failed, Finished, Job, Task, idle_worker
from app.workflows.runtime.worker import Worker
from ui.widgets import button, configured, label, row

_PROGRESS_EVERY_SECONDS = 0.1


class RunningJob(QObject):
    """A job's events, as signals on the window's thread."""

    progressed = Signal(object)
    interim_result = Signal(object)
    ended = Signal()  # Whether it finished, failed or was cancelled. It comes before `finished` and `failed`.
    finished = Signal(object)
    failed = Signal(object)
    notice = Signal(str)
    minor_notice = Signal(str)
    device_changed = Signal(str)
    _arrived = Signal(object)

    def __init__(self, title: str, task: Task[object, object], worker: Worker | None) -> None:
        super().__init__()
        self.title, self.is_over, self.succeeded = title, False, False
        self.uses_models = task.uses_models
        self._job = Job(task, worker)
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._relay_events, name="job", daemon=True)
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

    def _relay_events(self) -> None:
        last, last_time = None, 0.0
        for event in self._job.events():
            if isinstance(event, Progress) and event.stage:
                if event.stage == last and time.monotonic() < last_time + _PROGRESS_EVERY_SECONDS:
                    continue
                last, last_time = event.stage, time.monotonic()
            self._arrived.emit(event)

    def _deliver(self, event: object) -> None:
        if self.is_over:
            return
        match event:
            case Progress(device=device) if device:
                self.device_changed.emit(device)
            case Progress():
                self.progressed.emit(event)
            case Notice(message, is_minor):
                (self.minor_notice if is_minor else self.notice).emit(message)
            case Finished(result):
                self.succeeded = True
                self._end()
                self.finished.emit(result)
            case Failed():
                self._end()
                self.failed.emit(event)
            case _:
                self.interim_result.emit(event)

    def _end(self) -> None:
        self.is_over = True
        self.ended.emit()


class Jobs(QWidget):
    """Starts jobs, and shows each with its stage, the time left and a way to cancel."""

    failed = Signal(object)
    notice = Signal(str)
    minor_notice = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._started: list[RunningJob] = []
        self._warm: Worker | None = None
        self._keeps_warm = False
        self.device = label(kind="dim")
        self.device.setContentsMargins(0, 0, 12, 0)
        self._row = row(self.device)
        self._row.setContentsMargins(0, 0, 8, 0)
        self.setLayout(self._row)

    @property
    def running(self) -> list[RunningJob]:
        return [job for job in self._started if not job.is_over]

    def start[Result, Interim](
        self,
        title: str,
        task: Task[Result, Interim],
        then: Callable[[Result], object] | None = None,
        *,
        on_interim: Callable[[Interim], object] | None = None,
        quiet: bool = False,
    ) -> RunningJob:
        """Run one of ui/tasks.py in a worker. The callbacks run on the window's thread.

        A quiet job appears only once it reports progress, and its failure is a notice and not a dialog.
        """
        job = RunningJob(title, task, self._take_warm() if task.uses_models else None)
        if task.uses_models:
            job.ended.connect(self._replace_warm, Qt.ConnectionType.QueuedConnection)
        # Old jobs are dropped, since each still holds its project and two file descriptors.
        self._started = [*(other for other in self._started if not other.is_gone), job]
        if on_interim:
            job.interim_result.connect(on_interim)
        if then:
            job.finished.connect(then)
        job.failed.connect((lambda failure: self.notice.emit(failure.message)) if quiet else self.failed)
        job.notice.connect(self.notice)
        job.minor_notice.connect(self.minor_notice)
        job.device_changed.connect(lambda device: self.device.setText(f"Models run on {device}"))
        strip = _ProgressStrip(job)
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
            self._warm = idle_worker(warm=True)

    def stop(self) -> None:
        self._keeps_warm = False
        if warm := self._take_warm():
            warm.close()
        for job in self._started:
            job.cancel()
            job.wait()

    def _replace_warm(self) -> None:
        """Not while a job uses the models, since the new worker's imports would slow that job."""
        if not any(job.uses_models for job in self.running):
            self.warm_up()

    def _take_warm(self) -> Worker | None:
        warm, self._warm = self._warm, None
        if warm and warm.has_died:
            warm.close()
            return None
        return warm


class _ProgressStrip(QWidget):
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

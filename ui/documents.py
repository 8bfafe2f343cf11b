"""Opening and reworking projects. A failure or a cancel leaves the open one as it was."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from app.base.errors import EditError
from app.base.files import FileState, file_state
from app.edit import cuts, project_file
from app.edit.finish import Subject
from app.edit.output import framing
from app.edit.project import Project
from app.edit.take import Camera
from app.workflows.importing.relink import known_missing_or_changed
from app.workflows.importing.takes import Order, Take
from app.workflows.runtime.jobs import Task
from resources import SAMPLE_TAKE
from ui import tasks
from ui.background_thread import BackgroundThread
from ui.banner import Banners
from ui.decoding.pool import DecoderPool
from ui.dialogs.messages import choose_files, choose_folder, first_and_count, opened
from ui.dialogs.takes import TakesDialog
from ui.jobs import Jobs, RunningJob
from ui.recovery import Orphan, Recovery, orphans
from ui.saving import Saving
from ui.session import Origin, Session
from ui.settings import remember_project

_EARLY_DRAFT_AFTER_MILLISECONDS = 2000
_MOST_EARLY_DRAFTS = 5  # By then some of the analysis is in the cache. Going on would only slow the sync.
_EARLY_DRAFT_NOTE = (
    "This is the first video alone, without its sound. The rest follows once all are read and synced."
)


def is_project(paths: Sequence[Path]) -> bool:
    return len(paths) == 1 and paths[0].suffix.lower() == project_file.SUFFIX


class Documents(QObject):
    cut_made = Signal()
    project_opened = Signal()  # From its file.

    def __init__(
        self, window: QWidget, session: Session, jobs: Jobs, banners: Banners, decoders: DecoderPool
    ) -> None:
        super().__init__()
        self._decoders = decoders
        self._window, self._session, self._jobs, self._banners = window, session, jobs, banners
        text_cache = project_file.TextCache()
        self.saving, self._recovery = (
            Saving(window, session, banners, text_cache),
            Recovery(session, text_cache),
        )
        self._checker = BackgroundThread("project file's footage")
        self._job: RunningJob | None = None
        self._framing: RunningJob | None = None
        self._checking: RunningJob | None = None
        session.edited.connect(self._follow_subjects)
        self._recovery.failed.connect(banners.say)

    def stop(self) -> None:
        self.saving.stop()
        self._checker.close(wait=False)
        self._recovery.close()

    def choose_files(self) -> None:
        choose_files(self._window, "Open footage or a project", "", self.open)

    def choose_folder(self) -> None:
        choose_folder(self._window, "Open a folder or a card", lambda folder: self.open([folder]))

    def open_sample(self) -> None:
        self.open(SAMPLE_TAKE)

    def open(self, paths: Sequence[Path]) -> None:
        if is_project(paths):
            self._load(paths[0].absolute(), partial(self._show_saved, paths[0].absolute()))
        else:
            self._banners.clear()
            self._read(paths, Order.FIND_OUT)

    def offer_recovery(self) -> None:
        for orphan in orphans():
            message = f"Unsaved work on “{orphan.name}” from {orphan.edited_at:%d %B, %H:%M:%S} was kept."
            self._banners.say(
                message,
                {"Recover": partial(self._recover, orphan), "Discard": orphan.discard},
                close="Later",
                lasting=True,
                once=True,
            )

    def find_footage(self) -> None:
        choose_folder(self._window, "Choose the folder that holds the footage", self._relink)

    def rework(self, name: str, task: Task[Project]) -> None:
        """Replace the project with the task's result, as one step that can be undone."""
        if self._session.editable:
            self.start_job(name, task, partial(self._reworked, name))

    def amend(self, project: Project) -> None:
        """For a change that is none of the user's work: it is no step of Undo, and needs no saving."""
        session = self._session
        before, was_saved = session.committed, not session.unsaved
        session.amend(before, project)
        if was_saved and session.origin and session.committed is project:
            session.note_saved(project, session.origin)

    def _reworked(self, name: str, project: Project) -> None:
        before = self._session.committed
        self._session.edit(name, lambda _: project)
        shots = [[(shot.span, shot.camera) for shot in one.shots] for one in (before, project)]
        if shots[0] == shots[1]:
            self._session.said.emit(f"{name}: done, and the cut stays as it was. Accepted shots never move.")

    def _follow_subjects(self) -> None:
        """A crop follows the subject, which is looked for only in what is kept."""

        def added(subjects: tuple[Subject, ...], cut: Project) -> Project:
            is_alike = cut.finish.frames_people == project.finish.frames_people
            return framing.with_subjects(cut, subjects) if is_alike else cut

        def found(subjects: tuple[Subject, ...]) -> None:
            now = self._session.committed
            with suppress(EditError):  # The cut was renamed or deleted meanwhile.
                if self._session.history is history:
                    now = cuts.with_cut_changed(now, project.name, partial(added, subjects))
            self.amend(now)  # Even if nothing was added, so that the open cut gets its turn.

        project, history = self._session.committed, self._session.history
        if (not self._framing or self._framing.is_over) and framing.needs_analysis(project):
            self._framing = self._jobs.start(
                "Following the subject", tasks.FindSubjects(project), found, quiet=True
            )

    def start_job[Result, Interim](
        self,
        title: str,
        task: Task[Result, Interim],
        then: Callable[[Result], object],
        on_interim: Callable[[Interim], object] | None = None,
    ) -> RunningJob:
        """Start a job during which the project cannot be edited. It replaces any other such job."""
        if self._job:
            self._job.cancel()
        self._job = self._jobs.start(title, task, then, on_interim=on_interim)
        self._job.ended.connect(self._stop_waiting)
        self._session.set_busy(True)
        return self._job

    def _stop_waiting(self) -> None:
        self._session.busy = False
        if not (self._session.shows_draft and self._job and self._job.succeeded):  # Else the cut replaces it.
            self._session.drop_draft()

    def _read(self, paths: Sequence[Path], order: Order) -> None:
        reading = self.start_job(
            "Reading the files", tasks.FindTakes(paths, order), partial(self._takes_found, paths)
        )
        QTimer.singleShot(_EARLY_DRAFT_AFTER_MILLISECONDS, self, partial(self._draft_early, paths, reading))

    def _draft_early(self, paths: Sequence[Path], reading: RunningJob) -> None:
        """Hours of several cameras are slow to sync. Meanwhile, the first video is shown and scored."""
        if reading.is_over or self._session.has_unsaved_edits:
            return
        drafts = count(1)

        def show(draft: Project) -> None:
            if not self._session.shows_draft:
                self._banners.say(_EARLY_DRAFT_NOTE)
            self._session.show_draft(draft)
            if next(drafts) == _MOST_EARLY_DRAFTS:
                drafting.cancel()

        drafting = self._jobs.start(
            "Watching the first file", tasks.DraftFirstVideo(paths), on_interim=show, quiet=True
        )
        self._jobs.warm_up()  # For the first cut.
        reading.ended.connect(drafting.cancel)
        reading.ended.connect(partial(self._banners.withdraw, _EARLY_DRAFT_NOTE))

    def _takes_found(self, paths: Sequence[Path], takes: list[Take]) -> None:
        if len(takes) == 1:
            self._cut(takes[0].cameras)
            return
        self._session.drop_draft()
        dialog = TakesDialog(self._window, takes, self._decoders)
        dialog.cameras_chosen.connect(self._cut)
        dialog.order_chosen.connect(partial(self._read, paths))
        opened(dialog)

    def _cut(self, cameras: Sequence[Camera]) -> None:
        def begin() -> None:
            self.start_job(
                "Making the first cut", tasks.FirstCut(cameras), self._show_new, self._session.show_draft
            )

        self.saving.when_saved(begin)

    def _show_new(self, project: Project) -> None:
        self._session.open(project, None, saved=False)
        self.cut_made.emit()

    def _load(self, path: Path, then: Callable[[Project, FileState], object]) -> None:
        def readable(project: Project, state: FileState) -> None:
            if self._job:
                self._job.cancel()
            # Saving the open project may change this very file, which must then be read again.
            self.saving.when_saved(
                lambda: then(project, state) if file_state(path) == state else self.saving.read(path, then)
            )

        self.saving.read(path, readable)

    def _show_saved(self, path: Path, project: Project, state: FileState) -> None:
        self._banners.clear()
        self._session.open(project, Origin(path, state), saved=True)
        remember_project(path)
        self.project_opened.emit()
        self._check_footage(project)

    def _recover(self, orphan: Orphan) -> None:
        def show(project: Project, _: FileState) -> None:
            self._recovery.adopt(orphan)
            self._session.open(project, orphan.origin, saved=False, edited=True)
            self._check_footage(project)

        self._load(orphan.path, show)

    def check_footage_again(self) -> None:
        """For when the user comes back from another program, where they may have edited a source."""
        if self._session.editable and (not self._checking or self._checking.is_over):
            self._check_footage(self._session.committed, only_changes=True)

    def _check_footage(self, project: Project, *, only_changes: bool = False) -> None:
        def say(paths: list[Path]) -> None:
            paths = [path for path in paths if os.path.isfile(path) or not only_changes]
            if not paths or self._session.committed.media != project.media:
                return
            state = "changed after the cut was made" if os.path.isfile(paths[0]) else "cannot be found"
            self._banners.say(
                f"{first_and_count(paths)} {state}. The edit is whole.",
                {"Find the footage…": self.find_footage},
                once=True,
            )

        def checked_quickly(found: tuple[list[Path], bool]) -> None:
            paths, is_complete = found
            if paths or is_complete:
                say(paths)
            else:  # Files that were copied or touched are read whole, which can take minutes.
                self._checking = self._jobs.start(
                    "Checking the footage", tasks.CheckFootage(project), say, quiet=True
                )

        self._checker.run_latest(partial(known_missing_or_changed, project), checked_quickly)

    def _relink(self, folder: Path) -> None:
        def relinked(project: Project) -> None:
            self._session.edit("Relink", lambda _: project)
            self._check_footage(project)

        task = tasks.Relink(self._session.committed, folder)
        self.start_job("Looking for the footage", task, relinked).failed.connect(
            lambda: self._check_footage(self._session.committed)
        )

"""Adding footage to the open project and removing it. A failure or a cancel changes nothing."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from app.base.time import snap
from app.edit.history import History
from app.edit.project import Project
from app.edit.shoot import same_moment
from app.workflows.importing.added import Added
from ui import tasks
from ui.banner import Banners
from ui.dialogs.messages import ask, choose_files, choose_folder, first_and_count, show_notes
from ui.documents import Documents, is_project
from ui.session import Session

_ADD = "Add footage"
_MOST_NOTES_IN_A_BANNER = 2


class _Position(NamedTuple):
    """Where the user was, on the clock that the project then had."""

    history: History
    project: Project
    playhead: Fraction


class Footage(QObject):
    added = Signal()

    def __init__(self, window: QWidget, session: Session, documents: Documents, banners: Banners) -> None:
        super().__init__()
        self._window, self._session, self._documents, self._banners = window, session, documents, banners
        self._position: _Position | None = None
        self._news: tuple[str, str | None] | None = None  # A banner, and the step of Undo that it tells of.
        self._waiting: tuple[str, Sequence[Path]] = "", ()  # A banner, and what was dropped during a job.
        session.changed.connect(self._withdraw_old_news)
        # Queued, since a job ends a moment before its result arrives or the next job starts.
        session.changed.connect(self._add_waiting, Qt.ConnectionType.QueuedConnection)
        session.playhead_moved.connect(self._stay_on_the_moment)
        session.edited.connect(self._stay_on_the_moment)

    def choose_files(self) -> None:
        choose_files(self._window, "Add footage to this project", "", self.take_drop)

    def choose_folder(self) -> None:
        choose_folder(self._window, "Add a folder or a card to this project", lambda path: self.add([path]))

    def choose_for_new_project(self) -> None:
        choose_files(self._window, "Choose the footage of a new project", "", self._documents.open)

    def take_drop(self, paths: Sequence[Path]) -> None:
        """Footage joins the open project. Another project replaces it, but only after a question."""
        if not self._session.is_open and (is_project(paths) or not self._session.busy):
            self._documents.open(paths)
        elif not is_project(paths):
            self.add(paths)
        else:
            question = f"Close this project and open {paths[0].name} instead?\n\nThat ends its undo history."
            choices = {"Close and open": partial(self._documents.open, paths)}
            ask(self._window, question, choices, cancel_by_default=True)

    def add(self, paths: Sequence[Path]) -> None:
        if self._session.editable:
            task = tasks.AddFootage(self._session.committed, paths)
            self._documents.start_job("Adding the footage", task, partial(self._show_added, paths))
        else:
            self._wait_to_add([*self._take_waiting(), *paths])

    def remove(self, paths: Sequence[Path]) -> None:
        def removed(project: Project) -> None:
            if self._session.edit("Remove footage", lambda _: project):
                names = first_and_count([path.name for path in paths])
                self._tell(
                    f"Removed {names} from every cut. Nothing was deleted from the disk.",
                    {"Undo": self._session.undo},
                )

        if {video.path for video in self._session.committed.videos} <= set(paths):
            self._session.said.emit("A project needs a camera. Add other footage before you remove this.")
        else:
            task = tasks.RemoveFootage(self._session.committed, paths)
            self._documents.start_job("Removing the footage", task, removed)

    def _wait_to_add(self, paths: Sequence[Path]) -> None:
        """For as long as its banner stays. Opening anything else clears the banners."""
        message = f"{first_and_count([path.name for path in paths])} will be added when the analysis ends."
        self._waiting = message, paths
        choices = {"Start a new project instead": partial(self._documents.open, paths)}
        self._banners.say(message, choices, close="Do not add")

    def _take_waiting(self) -> Sequence[Path]:
        (message, paths), self._waiting = self._waiting, ("", ())
        is_wanted = message in self._banners.messages
        self._banners.withdraw(message)
        return paths if is_wanted else ()

    def _add_waiting(self) -> None:
        """A dialog may be asking about the project that is to replace this one."""
        is_free = self._session.editable and not QApplication.activeModalWidget()
        if self._waiting[1] and is_free and (paths := self._take_waiting()):
            self.add(paths)

    def _show_added(self, paths: Sequence[Path], added: Added) -> None:
        def start_instead() -> None:
            self._session.undo()
            self._documents.open(paths)

        choices: dict[str, Callable[[], object]] = {}
        notes = list(added.notes)
        if added.project.recordings != self._session.committed.recordings:
            self._session.edit(_ADD, lambda _: added.project)
            self.added.emit()
            choices = {"Undo": self._session.undo, "Start a new project instead": start_instead}
        if len(notes) > _MOST_NOTES_IN_A_BANNER:
            choices = {f"All {len(notes)} notes…": partial(show_notes, self._window, _ADD, notes), **choices}
        self._tell(" ".join(notes[:_MOST_NOTES_IN_A_BANNER]) or "The footage was added.", choices)

    def _tell(self, message: str, choices: Mapping[str, Callable[[], object]]) -> None:
        self._banners.say(message, {"OK": lambda: None, **choices}, close="", once=True)
        self._news = message, self._last_step

    @property
    def _last_step(self) -> str | None:
        return self._session.history.undo_name if self._session.history else None

    def _withdraw_old_news(self) -> None:
        """After another edit, the banner's Undo would undo that one."""
        if self._news and (self._session.busy or self._last_step != self._news[1]):
            self._banners.withdraw(self._news[0])
            self._news = None

    def _stay_on_the_moment(self) -> None:
        """New footage, a new sync and the undoing of either can move everything along the clock."""
        session, old = self._session, self._position
        if session.history is None or session.shows_draft:
            return
        project = session.committed
        self._position = _Position(session.history, project, session.playhead)
        if old and old.history is session.history and old.project.cameras != project.cameras:
            self._carry_over(old, project)

    def _carry_over(self, old: _Position, project: Project) -> None:
        def moved(take_time: Fraction) -> Fraction:
            return snap(same_moment(old.project, project, take_time), project.timeline.rate)

        session, frame = self._session, 1 / project.timeline.rate
        marks = (
            None if session.mark_in is None else moved(session.mark_in),
            None if session.mark_out is None else moved(session.mark_out - frame) + frame,
        )
        if marks != (session.mark_in, session.mark_out):
            session.set_marks(*marks)
        if (playhead := moved(old.playhead)) != session.playhead:
            session.seek(playhead)

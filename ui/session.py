"""The open project, and where the user is in it. Every widget reads from here and reports to here."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal

from app.base.errors import EditError
from app.base.files import FileState
from app.base.time import ZERO
from app.edit import places
from app.edit.following import followed
from app.edit.history import History
from app.edit.notes import collected_notes
from app.edit.places import Place
from app.edit.project import Project
from app.workflows.importing.names import card_folder
from ui.position import Position

WAIT = "Wait for the analysis to finish, or cancel it."

Operation = Callable[[Project], Project]


class Origin(NamedTuple):
    """The project's file, as it was when last read or written here."""

    path: Path
    state: FileState


class Session(Position):
    changed = Signal()  # The project shown, for whatever reason.
    edited = Signal()  # The project that would be saved.
    replaced = Signal()  # By another project or its first draft, whose files may have changed meanwhile.
    draft_dropped = Signal()
    said = Signal(str)  # A message for the status bar.

    def __init__(self) -> None:
        super().__init__()
        self.history: History | None = None
        self.origin: Origin | None = None
        self._arrived_edited = False
        self.saved: Project | None = None
        self.notes = ""  # What the last edit did beyond what was asked.
        self.busy = False  # A job is making the next project, so this one may be played but not edited.
        self._preview: Project | None = None
        # While a draft is shown: the playhead and the marks of the project that it hides.
        self._behind_draft: tuple[Place, Fraction | None, Fraction | None] | None = None

    @property
    def is_open(self) -> bool:
        return self._preview is not None or self.history is not None

    @property
    def project(self) -> Project:
        return self._preview or self.committed

    @property
    def committed(self) -> Project:
        assert self.history is not None
        return self.history.project

    @property
    def editable(self) -> bool:
        return self.history is not None and not self.busy

    @property
    def savable(self) -> bool:
        """True even while a job reworks the project, but not while a draft of other footage hides it."""
        return self.history is not None and not (self.busy and self._preview is not None)

    @property
    def shows_draft(self) -> bool:
        return self._behind_draft is not None

    @property
    def awaits_curves(self) -> bool:
        return self.is_open and not self.savable and not self.project.curves.highlight.total().any()

    @property
    def unsaved(self) -> bool:
        return self.history is not None and self.history.project is not self.saved

    @property
    def has_unsaved_edits(self) -> bool:
        """A first cut that the user has not touched does not count: it is made again in moments."""
        touched = self.origin or self._arrived_edited or (self.history and self.history.undo_name)
        return self.unsaved and bool(touched)

    @property
    def path(self) -> Path | None:
        return self.origin.path if self.origin else None

    @property
    def name(self) -> str:
        if self.path:
            return self.path.stem
        first, *others = self.committed.picture_cameras
        return (others and card_folder(first.clips[0].media.path).name) or first.name

    def open(self, project: Project, origin: Origin | None, *, saved: bool, edited: bool = False) -> None:
        if not self.shows_draft:
            self._leave_project()
        self.history, self.origin, self.saved = History(project), origin, project if saved else None
        if not (self.shows_draft and self.playhead):
            self._settled = places.in_film(project, ZERO)
        self._arrived_edited, self._behind_draft = edited, None
        self.set_marks(None, None)
        self._commit_done()

    def show_draft(self, project: Project) -> None:
        """Show a draft of new footage. If the user moves the playhead, it stays there when the cut comes."""
        if not self.shows_draft:
            self._leave_project()
            self._behind_draft, self._settled = (self.place, self.mark_in, self.mark_out), Place(ZERO)
            self.set_marks(None, None)
        self.preview(project)

    def drop_draft(self) -> None:
        """Back to whatever was open, as the user left it."""
        if self._behind_draft:
            (self._settled, self.mark_in, self.mark_out), self._behind_draft = self._behind_draft, None
            self.draft_dropped.emit()
        self.preview(None)
        self.marks_changed.emit()

    def note_saved(self, project: Project, origin: Origin) -> None:
        self.origin, self.saved = origin, project
        self.edited.emit()

    def set_busy(self, busy: bool) -> None:
        self.busy = busy
        self.changed.emit()

    def preview(self, project: Project | None) -> None:
        """Show a project without committing it: a drag, or analysis under way. None ends that."""
        self._preview = project
        self._announce()

    def try_out(self, operation: Operation) -> None:
        """Preview an edit. If it is refused, `said` gives the reason."""
        if changed := self._result_of(operation):
            self.preview(changed)
            self.said.emit(self.notes)

    def edit(self, name: str, operation: Operation) -> bool:
        """False if the edit was refused, and `said` then gives the reason."""
        if not (changed := self._result_of(partial(self._with_following, operation))):
            return False
        assert self.history is not None
        self.history.commit(name, changed)
        self._commit_done()
        if self.notes:
            self.said.emit(self.notes)
        return True

    def change(self, name: str, operation: Operation, *, done: str = "", futile: str = "") -> bool:
        """An edit that says how it went. False if it changed nothing, for whatever reason."""
        before = self.history and self.history.project
        if not self.edit(name, operation):
            return False
        is_changed = self.committed is not before
        self.said.emit(
            f"{done} {self.notes}".strip()
            if is_changed
            else futile
            if not self.notes
            else f"Nothing changed. {self.notes}"
        )
        return is_changed

    def commit_preview(self, name: str) -> None:
        if previewed := self._preview:
            self.edit(name, lambda _: previewed)

    def amend(self, before: Project, after: Project) -> None:
        """Replace the last undo step's project with `after`, unless the user has edited since `before`."""
        if self.history and self.history.project is before and self._preview is None and not self.busy:
            self.history.amend(after)
            self._commit_done()

    def undo(self) -> None:
        if self.history and (name := self.history.undo_name):
            self.history.undo()
            self.said.emit(f"Undone: {name}")
            self._commit_done()

    def redo(self) -> None:
        if self.history and (name := self.history.redo_name):
            self.history.redo()
            self.said.emit(f"Redone: {name}")
            self._commit_done()

    def _with_following(self, operation: Operation, project: Project) -> Project:
        """What an edit teaches is part of its undo step."""
        changed = operation(project)
        return followed(project, changed, self._settled)

    def _result_of(self, operation: Operation) -> Project | None:
        if self.history is None or self.busy:
            self.said.emit(WAIT)
            return None
        try:
            with collected_notes() as notes:
                changed = operation(self.history.project)
        except EditError as error:
            self.said.emit(str(error))
            return None
        self.notes = " ".join(notes)
        return changed

    def _leave_project(self) -> None:
        self.show_film(False)
        self._left_film_at = None
        self.replaced.emit()

    def _commit_done(self) -> None:
        if self.film_marks != (None, None):
            self.set_film_marks(None, None)
        self.preview(None)
        self._settled = self.place
        self.edited.emit()

    def _announce(self) -> None:
        self.place = self.carried(self._settled) if self.is_open else Place(ZERO)
        self.changed.emit()

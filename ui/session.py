"""The open project, and where the user is in it. Every widget reads from here and reports to here."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from app.base.errors import EditError
from app.base.files import FileState
from app.base.time import ZERO, Span, snap
from app.edit.decisions import Shot
from app.edit.history import History
from app.edit.project import Project
from app.workflows.importing.names import card_folder

WAIT = "Wait for the analysis to finish, or cancel it."


class Origin(NamedTuple):
    """The project's file, as it was when last read or written here."""

    path: Path
    state: FileState


class Session(QObject):
    changed = Signal()  # The project shown, for whatever reason.
    edited = Signal()  # The project that would be saved.
    replaced = Signal()  # By another project or its first draft, whose files may have changed meanwhile.
    draft_dropped = Signal()
    playhead_moved = Signal()
    sought = Signal()  # The user moved the playhead.
    marks_changed = Signal()
    said = Signal(str)  # A message for the status bar.

    def __init__(self) -> None:
        super().__init__()
        self.history: History | None = None
        self.origin: Origin | None = None
        self._arrived_edited = False
        self.saved: Project | None = None
        self.playhead = ZERO
        self.mark_in: Fraction | None = None
        self.mark_out: Fraction | None = None
        self.busy = False  # A job is making the next project, so this one may be played but not edited.
        self._preview: Project | None = None
        # While a draft is shown: the playhead and the marks of the project that it hides.
        self._behind_draft: tuple[Fraction, Fraction | None, Fraction | None] | None = None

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

    @property
    def shot(self) -> Shot | None:
        """Commands act on the shot under the playhead."""
        return self.project.shot_at(self.playhead)

    @property
    def marked(self) -> Span | None:
        """With one mark, the playhead is the other end."""
        if self.mark_in is None and self.mark_out is None:
            return None
        start = self.playhead if self.mark_in is None else self.mark_in
        end = self.playhead if self.mark_out is None else self.mark_out
        return Span(start, end) if start < end else None

    def open(self, project: Project, origin: Origin | None, *, saved: bool, edited: bool = False) -> None:
        if not self.shows_draft:
            self.replaced.emit()
        self.history, self.origin, self.saved = History(project), origin, project if saved else None
        if not (self.shows_draft and self.playhead):
            self.playhead = project.shots[0].span.start if project.shots else ZERO
        self._arrived_edited, self._behind_draft = edited, None
        self.set_marks(None, None)
        self._commit_done()

    def show_draft(self, project: Project) -> None:
        """Show a draft of new footage. If the user moves the playhead, it stays there when the cut comes."""
        if not self.shows_draft:
            self.replaced.emit()
            self._behind_draft, self.playhead = (self.playhead, self.mark_in, self.mark_out), ZERO
            self.set_marks(None, None)
        self.preview(project)

    def drop_draft(self) -> None:
        """Back to whatever was open, as the user left it."""
        if self._behind_draft:
            (self.playhead, self.mark_in, self.mark_out), self._behind_draft = self._behind_draft, None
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

    def edit(self, name: str, operation: Callable[[Project], Project]) -> bool:
        """False if the edit was refused, and `said` then gives the reason."""
        if self.history is None or self.busy:
            self.said.emit(WAIT)
            return False
        try:
            self.history.commit(name, operation(self.history.project))
        except EditError as error:
            self.said.emit(str(error))
            return False
        self._commit_done()
        return True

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

    def seek(self, take_time: Fraction | float) -> None:
        self.follow_playback(take_time)
        self.sought.emit()

    def follow_playback(self, take_time: Fraction | float) -> None:
        self.playhead = self._on_a_frame(take_time)
        self.playhead_moved.emit()

    def set_marks(self, mark_in: Fraction | None, mark_out: Fraction | None) -> None:
        self.mark_in, self.mark_out = mark_in, mark_out
        self.marks_changed.emit()

    def _on_a_frame(self, take_time: Fraction | float) -> Fraction:
        return self.project.within_take(snap(take_time, self.project.timeline.rate))

    def _commit_done(self) -> None:
        self.preview(None)
        self.edited.emit()

    def _announce(self) -> None:
        if self.is_open:
            self.playhead = self._on_a_frame(self.playhead)
        self.changed.emit()

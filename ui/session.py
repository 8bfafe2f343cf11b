"""The open project, and where the user is in it. Every widget reads from here and reports to here."""

import math
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from app.base.errors import EditError
from app.base.files import FileState
from app.base.time import ZERO, Span, snap
from app.edit import places
from app.edit.decisions import Shot
from app.edit.history import History
from app.edit.notes import collected_notes
from app.edit.places import Place
from app.edit.project import Project
from app.workflows.importing.names import card_folder

WAIT = "Wait for the analysis to finish, or cancel it."

Marks = tuple[Fraction | None, Fraction | None]
Operation = Callable[[Project], Project]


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
    view_changed = Signal()  # From the footage to the film, or back.
    said = Signal(str)  # A message for the status bar.

    def __init__(self) -> None:
        super().__init__()
        self.history: History | None = None
        self.origin: Origin | None = None
        self._arrived_edited = False
        self.saved: Project | None = None
        self.shows_film = False
        self.place = Place(ZERO)
        self._settled = self.place  # Each step of a preview starts from here, so cancelling it loses nothing.
        self._left_film_at: Place | None = None
        self.film_marks: Marks = None, None  # In output time.
        self._marks_are_out_of_sight = False
        self.notes = ""  # What the last edit did beyond what was asked.
        self.mark_in: Fraction | None = None  # In take time.
        self.mark_out: Fraction | None = None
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

    @property
    def playhead(self) -> Fraction:
        """In take time, on a frame."""
        shot, time = self.place.shot, self.place.take_time
        return math.floor(time * shot.rate) / shot.rate if shot else time

    @property
    def film_playhead(self) -> Fraction:
        """In output time. While the footage is shown, it waits where the user left it, or else at the end."""
        if self.shows_film:
            return self.place.output_time
        if self._left_film_at is None:
            return self.project.output_duration
        return places.carried_in_film(self.project, self._left_film_at).output_time

    @property
    def shown_playhead(self) -> Fraction:
        """On the clock of the timeline in view."""
        return self.place.output_time if self.shows_film else self.playhead

    @property
    def shown_marks(self) -> Marks:
        return self.film_marks if self.shows_film else (self.mark_in, self.mark_out)

    @property
    def shot(self) -> Shot | None:
        """Commands act on the shot under the playhead: where footage is used twice, on that use of it."""
        return self.place.shot

    @property
    def marked(self) -> Span | None:
        """Of the footage. With one mark, the playhead is the other end."""
        return _between((self.mark_in, self.mark_out), self.playhead)

    @property
    def marked_in_sight(self) -> Span | None:
        """Marks left behind in the footage are for inserting. No other command of the film acts on them."""
        return None if self._marks_are_out_of_sight else self.marked

    @property
    def marked_film(self) -> Span | None:
        """In output time."""
        return _between(self.film_marks, self.place.output_time)

    @property
    def selected(self) -> tuple[Shot, ...]:
        """The shots that the film's marks touch or, without those, the one under the playhead."""
        if marked := self.marked_film:
            return places.shots_within(self.project, marked)
        return (self.shot,) if self.shot else ()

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

    def show_film(self, shown: bool) -> None:
        """The film opens on the frame in view, unless that is not in it or the user went to mark footage."""
        if shown == self.shows_film or not self.is_open:
            return
        place, marked = self.place, self.marked
        if not shown:
            self._left_film_at = place
        else:
            place = places.in_film(
                self.project, place.output_time if place.shot and not marked else self.film_playhead
            )
            self.mark_in, self.mark_out = (marked.start, marked.end) if marked else (None, None)
        self.shows_film = self._marks_are_out_of_sight = shown
        self.place = self._settled = place
        self.film_marks = None, None
        for signal in (self.view_changed, self.marks_changed, self.playhead_moved, self.sought):
            signal.emit()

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
        if not (changed := self._result_of(operation)):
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

    def seek(self, take_time: Fraction | float) -> None:
        """To the first use of that moment. If the film does not have it, the footage is shown."""
        project = self.project
        self.go_to(places.in_footage(project, project.within_take(snap(take_time, project.timeline.rate))))

    def seek_film(self, output_time: Fraction | float) -> None:
        if self.project.shots:
            self.go_to(places.in_film(self.project, output_time))

    def seek_shown(self, time: Fraction | float) -> None:
        (self.seek_film if self.shows_film else self.seek)(time)

    def go_to(self, place: Place) -> None:
        if self.shows_film and place.shot:
            place = places.in_film(self.project, place.output_time)
        else:
            self.show_film(False)
        self.follow_playback(place)
        self.sought.emit()

    def follow_playback(self, place: Place) -> None:
        self.place = self._settled = place
        self.playhead_moved.emit()

    def set_marks(self, mark_in: Fraction | None, mark_out: Fraction | None) -> None:
        """In take time. They take the place of the film's marks."""
        self.mark_in, self.mark_out, self.film_marks = mark_in, mark_out, (None, None)
        self._marks_are_out_of_sight = False
        self.marks_changed.emit()

    def set_film_marks(self, mark_in: Fraction | None, mark_out: Fraction | None) -> None:
        """In output time. Any edit clears them, since it may move what they marked."""
        self.film_marks, self._marks_are_out_of_sight = (mark_in, mark_out), self.shows_film
        self.marks_changed.emit()

    def set_shown_marks(self, mark_in: Fraction | None, mark_out: Fraction | None) -> None:
        (self.set_film_marks if self.shows_film else self.set_marks)(mark_in, mark_out)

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
        carried = places.carried_in_film if self.shows_film else places.carried_in_footage
        self.place = carried(self.project, self._settled) if self.is_open else Place(ZERO)
        self.changed.emit()


def _between(marks: Marks, playhead: Fraction) -> Span | None:
    start, end = (playhead if mark is None else mark for mark in marks)
    return Span(start, end) if start < end else None

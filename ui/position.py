"""Where the user is in the open project: the view, the playhead and the marks."""

import math
from fractions import Fraction

from PySide6.QtCore import QObject, Signal

from app.base.time import ZERO, Span, snap
from app.edit import places
from app.edit.decisions import Shot
from app.edit.places import Place
from app.edit.project import Project

Marks = tuple[Fraction | None, Fraction | None]


class Position(QObject):
    """The part of `Session` that is neither saved nor undone."""

    playhead_moved = Signal()
    sought = Signal()  # The user moved the playhead.
    marks_changed = Signal()
    view_changed = Signal()  # From the footage to the film, or back.

    def __init__(self) -> None:
        super().__init__()
        self.shows_film = False
        self.place = Place(ZERO)
        self._settled = self.place  # Each step of a preview starts from here, so cancelling it loses nothing.
        self._left_film_at: Place | None = None
        self.film_marks: Marks = None, None  # In output time.
        self._marks_are_out_of_sight = False
        self.mark_in: Fraction | None = None  # In take time.
        self.mark_out: Fraction | None = None

    @property
    def is_open(self) -> bool:
        raise NotImplementedError

    @property
    def project(self) -> Project:
        raise NotImplementedError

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

    def carried(self, place: Place) -> Place:
        """A place in another version of the project, found in this one."""
        return (places.carried_in_film if self.shows_film else places.carried_in_footage)(self.project, place)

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
        for signal in (self.view_changed, self.playhead_moved, self.sought):
            signal.emit()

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


def _between(marks: Marks, playhead: Fraction) -> Span | None:
    start, end = (playhead if mark is None else mark for mark in marks)
    return Span(start, end) if start < end else None

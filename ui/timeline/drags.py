"""A drag on the timeline, from the press to the release. Times are on the clock of the timeline in view."""

from fractions import Fraction

import numpy as np

from app.base.arrays import FloatArray
from app.base.time import clock_text, snap
from app.edit import film, places
from app.edit.decisions import Shot
from ui.session import Operation, Session
from ui.timeline import film_commands
from ui.timeline.edges import Edge
from ui.timeline.model import TimelineModel
from ui.timeline.viewport import Viewport


class Drag:
    """A press that the mouse does not move from is a click."""

    readout = ""  # Shown beside the pointer.
    shift = 0.0  # The timeline is drawn scrolled by so many seconds, to keep what is held under the pointer.
    edits = True  # If so, the keys wait for it.
    scrolls = True  # Whether the timeline scrolls when the pointer leaves its side.

    def __init__(self, session: Session, model: TimelineModel, pressed: float) -> None:
        self._session, self._model, self._pressed = session, model, pressed
        self._rate = model.project.timeline.rate
        self._place, self._playhead = session.place, float(session.shown_playhead)

    def press(self) -> None:
        """Most drags wait for the mouse to move."""

    def move(self, time: float, reach_seconds: float) -> None:
        """It snaps to whatever is within reach."""
        raise NotImplementedError

    def click(self) -> None:
        self._session.seek_shown(self._pressed)

    def finish(self) -> None:
        """The button was released, after a move."""

    def cancel(self) -> None:
        """Puts back whatever the drag has changed."""

    def _snapped(self, time: float, reach_seconds: float, targets: FloatArray) -> Fraction:
        targets = np.append(targets, self._playhead)
        nearest = float(targets[np.abs(targets - time).argmin()])
        return snap(nearest if abs(nearest - time) <= reach_seconds else time, self._rate)


class Scrub(Drag):
    edits = False

    def press(self) -> None:
        self._session.seek_shown(self._pressed)

    def move(self, time: float, reach_seconds: float) -> None:
        self._session.seek_shown(time)

    def click(self) -> None:
        """The press has moved the playhead already."""


class Scroll(Drag):
    """On the strip that shows the whole timeline."""

    edits = scrolls = False

    def __init__(self, view: Viewport, session: Session, model: TimelineModel, pressed: float) -> None:
        super().__init__(session, model, pressed)
        self._view, self._start = view, view.start

    def press(self) -> None:
        self.move(self._pressed, 0)

    def move(self, time: float, reach_seconds: float) -> None:
        view = self._view
        view.show((time - view.start) / view.seconds * view.duration - view.seconds / 2, view.seconds)

    def click(self) -> None:
        """The press has scrolled already."""

    def cancel(self) -> None:
        self._view.show(self._start, self._view.seconds)


class Mark(Drag):
    def press(self) -> None:
        self._marks = self._session.shown_marks
        self._anchor: Fraction | None = None

    def move(self, time: float, reach_seconds: float) -> None:
        def snapped(time: float) -> Fraction:
            return self._snapped(min(max(time, 0), self._model.duration), reach_seconds, self._model.targets)

        self._anchor = snapped(self._pressed) if self._anchor is None else self._anchor
        start, end = sorted((self._anchor, snapped(time)))
        self._session.set_shown_marks(start, end)
        self.readout = f"{float(end - start):.2f} s"

    def click(self) -> None:
        """In the film, it extends the selection to the shot there."""
        session = self._session
        if session.shows_film and (shots := session.selected):
            clicked = session.project.shot_playing(Fraction(self._pressed))
            span = film_commands.played_span(shots).union(clicked.output_span)
            session.set_film_marks(span.start, span.end)

    def cancel(self) -> None:
        self._session.set_shown_marks(*self._marks)


class MoveEdge(Drag):
    def __init__(self, edge: Edge, session: Session, model: TimelineModel, pressed: float) -> None:
        super().__init__(session, model, pressed)
        self._edge, self._to = edge, edge.time
        # A pause or a marker is met when it passes the edge, even if it is not in the film yet.
        self._targets = float(edge.time) + (model.take_targets - float(edge.take_time)) / float(edge.speed)

    def move(self, time: float, reach_seconds: float) -> None:
        edge, session = self._edge, self._session
        to = self._snapped(float(edge.time) + time - self._pressed, reach_seconds, self._targets)
        if to != self._to:
            self._to = to
            if session.shows_film:
                session.set_film_marks(None, None)
            session.try_out(self._operation)
            self.shift = (float(session.project.output_duration) - self._model.duration) * edge.starts_shot
            self._show_result()
        self.readout = (
            f"{edge.name} {float(to - edge.time):+.2f} s · film {clock_text(session.project.output_duration)}"
        )

    def click(self) -> None:
        is_held_by_the_edge = self._edge.speed > 0
        self._session.seek_shown(self._edge.time if is_held_by_the_edge else self._pressed)

    def finish(self) -> None:
        futile = film_commands.NO_ROOM * (self._to != self._edge.time)
        if self._session.change(self._edge.name, self._operation, futile=futile):
            self._show_result()
        else:
            self.cancel()

    def cancel(self) -> None:
        self._session.preview(None)
        if self._edge.seen_at and not self._session.busy:
            self._session.go_to(self._place)

    @property
    def _operation(self) -> Operation:
        return lambda project: self._edge.moved(project, self._to)

    def _show_result(self) -> None:
        if self._edge.seen_at and self._session.project.shots:
            self._session.seek_film(self._edge.seen_at(self._session.project, self._to))


class Reorder(Drag):
    """The film stays as it is until the drop, so that the place aimed at does not move."""

    def __init__(self, session: Session, model: TimelineModel, pressed: float) -> None:
        super().__init__(session, model, pressed)
        shot, marked = model.project.shot_playing(Fraction(pressed)), session.marked_film
        run = places.shots_within(model.project, marked) if marked else ()
        self._is_selection = any(shot is other for other in run)
        self._shots: tuple[Shot, ...] = run if self._is_selection else (shot,)
        self.lifted = self.carried = film_commands.played_span(self._shots)
        self.drop_at: Fraction | None = None

    def move(self, time: float, reach_seconds: float) -> None:
        cut, lifted = film.nearest_cut(self._model.project, Fraction(time)), self.lifted
        self.carried = lifted.moved(Fraction(time - self._pressed))
        self.drop_at = None if lifted.start <= cut <= lifted.end else cut
        what = film_commands.counted(self._shots)
        self.readout = "Drag to another cut" if self.drop_at is None else f"Move {what} to {clock_text(cut)}"

    def click(self) -> None:
        if not self._is_selection:
            self._session.set_film_marks(None, None)
        super().click()

    def finish(self) -> None:
        if self.drop_at is not None:
            film_commands.FilmCommands(self._session).move(self._shots, to=self.drop_at)

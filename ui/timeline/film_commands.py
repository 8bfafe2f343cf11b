"""What the keys, menus and drags do to the film as it plays: order, speed, trims, slips and inserts."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise

from app.base.time import Span, clock_text
from app.edit import film
from app.edit.decisions import FASTEST, SLOWEST, Shot
from ui.session import Session
from ui.speeds import SPEEDS, speed_text, typed_speed
from ui.timeline import edges

NO_SHOT = "There is no shot under the playhead."
NO_ROOM = "This can go no further: the footage ends there, or is in the film already."


class FilmCommands:
    def __init__(self, session: Session) -> None:
        self._session = session

    def select_shot(self) -> None:
        """Adds the shot under the playhead to what is selected, with every shot between."""
        session = self._session
        if shot := shot_or_say(self._session):
            if session.shows_film:
                span = played_span(session.selected).union(shot.output_span)
                session.set_film_marks(span.start, span.end)
            else:
                span = shot.span.union(session.marked or shot.span)
                session.set_marks(span.start, span.end)

    def move(self, shots: Sequence[Shot], *, to: Fraction) -> None:
        """The playhead goes with the shots, and so does a selection."""
        session, was = self._session, played_span(shots)
        now = was.moved(to - (was.start if to < was.start else was.end))
        was_selected = session.marked_film is not None and session.marked_film.overlap(was) is not None
        within = session.place.output_time - was.start if session.place.output_time in was else 0
        done = f"Moved {counted(shots)} to {clock_text(now.start)}."
        if session.change("Reorder", partial(film.move, shots=shots, to=to), done=done):
            session.seek_film(now.start + within)
            if was_selected:
                session.set_film_marks(now.start, now.end)

    def move_by(self, places: int) -> None:
        """In the film, the selected shots pass one shot. In the footage, the whole keep passes one keep."""
        session, project = self._session, self._session.project
        if not session.shows_film:
            if shot := shot_or_say(self._session):
                done = f"This keep now plays {'later' if places > 0 else 'earlier'} in the film."
                session.change("Reorder", partial(film.move_keep, moved=shot.keep, by=places), done=done)
        elif shots := self._selected():
            span = played_span(shots)
            beside = span.end if places > 0 else span.start - 1 / project.timeline.rate
            if 0 <= beside < project.output_duration:
                passed = project.shot_playing(beside).output_span
                self.move(shots, to=passed.end if places > 0 else passed.start)
            else:
                session.said.emit(f"This is played {'last' if places > 0 else 'first'} already.")

    def insert(self) -> None:
        """The span marked in the footage goes in at the film's playhead, which then waits after it."""
        session = self._session
        if not (span := session.marked):
            session.show_film(False)
            session.said.emit("Mark a range of the footage with I and O, and then insert it.")
            return
        at, before = session.film_playhead, session.project.output_duration
        at = before if at >= before - 1 / session.project.timeline.rate else at  # On the last frame: append.
        done = f"Inserted at {clock_text(at)} in the film."
        if session.change("Insert", partial(film.insert, span=span, at=at), done=done):
            session.set_marks(None, None)
            session.show_film(True)
            session.seek_film(at + session.project.output_duration - before)

    def set_speed(self, speed: Fraction) -> None:
        session = self._session
        shots, within = self._to_retime()
        if not shots:
            return
        span, before = within or played_span(shots), session.project.output_duration
        was_selected, text = session.marked_film is not None, speed_text(speed)
        retime = partial(film.set_speed, shots=shots, speed=speed, within=within)
        done = f"This now plays at {text}." + " It is silent above 2×." * (
            speed > 2 and bool(session.project.sound)
        )
        if (
            session.change(f"Speed {text}", retime, done=done, futile=f"This plays at {text} already.")
            and was_selected
        ):
            session.set_film_marks(span.start, span.end + session.project.output_duration - before)

    def step_speed(self, direction: int) -> None:
        """To the next preset."""
        if shots := self._to_retime()[0]:
            beyond = [speed for speed in SPEEDS[::direction] if (speed - shots[0].speed) * direction > 0]
            self.set_speed(beyond[0] if beyond else shots[0].speed)

    def type_speed(self, text: str) -> None:
        if (speed := typed_speed(text)) is not None:
            self.set_speed(speed)
        else:
            self._session.said.emit(
                f"Type a speed from {speed_text(SLOWEST)} to {speed_text(FASTEST)}, such as 1.5 or 150%."
            )

    def trim_to_playhead(self, *, start: bool) -> None:
        """The frame under the playhead stays."""
        if shot := shot_or_say(self._session):
            project, time = self._session.project, self._session.place.output_time
            edge = edges.shot_edge(project, shot, start=start)
            futile = f"The shot {'starts' if start else 'ends'} here already."
            self._move(edge, time if start else time + 1 / shot.rate, futile)

    def ripple(self, frames: int) -> None:
        """Trims whichever end of the shot is nearer to the playhead."""
        if shot := shot_or_say(self._session):
            start = self._session.place.output_time - shot.output_start < shot.output_span.duration / 2
            self._nudge(edges.shot_edge(self._session.project, shot, start=start), frames)

    def roll(self, frames: int) -> None:
        if shot_or_say(self._session):
            self._nudge(edges.film_cut(self._session.project, self._session.place.output_time), frames)

    def slip(self, frames: int) -> None:
        """To later footage, or to earlier if `frames` is negative."""
        if shot := shot_or_say(self._session):
            self._nudge(edges.slipping(shot, self._session.place.output_time), -frames)

    def _nudge(self, edge: edges.Edge, frames: int) -> None:
        self._move(edge, edge.time + frames * edge.step(self._session.project.timeline.rate), NO_ROOM)

    def _move(self, edge: edges.Edge, to: Fraction, futile: str) -> None:
        session = self._session
        done = f"{edge.name} {float(to - edge.time):+.2f} s."
        is_moved = session.change(
            edge.name, lambda project: edge.moved(project, to), done=done, futile=futile
        )
        if is_moved and edge.seen_at and session.project.shots:
            session.seek_film(edge.seen_at(session.project, to))

    def _to_retime(self) -> tuple[Sequence[Shot], Span | None]:
        """The shots, and the marked span of output time within them."""
        session = self._session
        if not (marked := session.marked_in_sight):
            return self._selected(), session.marked_film
        shots = [shot for shot in session.project.shots_in_take_order if shot.span.overlap(marked)]
        if not shots or any(a.frames.stop != b.frames.start for a, b in pairwise(shots)):
            session.said.emit(
                "The marked footage is not one stretch of the film. Mark it in the film instead."
            )
            return (), None
        first, last = shots[0], shots[-1]
        start, end = max(marked.start, first.span.start), min(marked.end, last.span.end)
        return shots, Span(first.to_output_time(start), last.to_output_time(end))

    def _selected(self) -> Sequence[Shot]:
        if not (shots := self._session.selected):
            self._session.said.emit(NO_SHOT)
        return shots


def shot_or_say(session: Session) -> Shot | None:
    if session.shot is None:
        session.said.emit(NO_SHOT)
    return session.shot


def played_span(shots: Sequence[Shot]) -> Span:
    return Span(shots[0].output_start, shots[-1].output_span.end)


def counted(shots: Sequence[Shot]) -> str:
    return f"{len(shots)} shots" if len(shots) > 1 else "the shot"

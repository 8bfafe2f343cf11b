"""Moving the playhead and marking with it, on the clock of the timeline in view."""

from fractions import Fraction
from functools import partial

from app.base.time import ZERO, snap
from app.edit import film, places, review
from ui.monitors.player import Player
from ui.session import Session

_REPLAY_SECONDS = Fraction(2)


class Navigation:
    def __init__(self, session: Session, player: Player) -> None:
        self._session, self._player = session, player

    def mark_in(self) -> None:
        now, (_, end) = self._session.shown_playhead, self._session.shown_marks
        self._session.set_shown_marks(now, end if end is not None and end > now else None)

    def mark_out(self) -> None:
        """As in other editors, the frame under the playhead is inside the range."""
        (start, _), end = self._session.shown_marks, self._session.shown_playhead + self._frame
        self._session.set_shown_marks(start if start is not None and start < end else None, end)

    def replay_cut(self) -> None:
        session, project = self._session, self._session.project
        if session.shot:
            self._player.play_around(film.nearest_cut(project, session.place.output_time), _REPLAY_SECONDS)
        elif (edge := review.nearest_edge(project, session.playhead)) is not None:
            shot = project.shot_at(edge) or project.shot_at(edge - self._frame)
            assert shot is not None
            self._player.play_around(shot.to_output_time(edge), _REPLAY_SECONDS)

    def step(self, frames: int = 0, seconds: int = 0) -> None:
        self._player.pause()
        session = self._session
        time = session.shown_playhead + seconds + frames * self._frame
        if not session.shows_film and session.shot and time in session.shot.span:  # It stays in this use.
            session.go_to(
                places.in_footage(session.project, snap(time, session.shot.rate), like=session.place)
            )
        else:
            session.seek_shown(time)

    def go_to_cut(self, *, forwards: bool, ends_too: bool = False) -> None:
        """Go to the next or previous cut or marker."""
        session, now = self._session, self._session.shown_playhead
        times = self._film_stops(ends_too) if session.shows_film else self._footage_stops(forwards, ends_too)
        if stops := [time for time in times if time != now and (time > now) == forwards]:
            session.seek_shown(min(stops) if forwards else max(stops))

    def go_to_end(self, *, forwards: bool) -> None:
        """Of the film and then, in the footage, of that."""
        session, project = self._session, self._session.project
        end = places.in_film(project, project.output_duration if forwards else ZERO)
        if session.shows_film or (end.shot and end.take_time != session.place.take_time):
            session.seek_film(end.output_time)
        else:
            session.seek(project.take_duration if forwards else ZERO)

    @property
    def _frame(self) -> Fraction:
        return 1 / self._session.project.timeline.rate

    def _film_stops(self, ends_too: bool) -> list[Fraction]:
        project, now = self._session.project, self._session.place.output_time
        stops = [time for time, _ in places.markers_in_film(project)]
        for time in (now - self._frame, now) if project.shots else ():
            span = project.shot_playing(time).output_span
            stops += [span.start, span.end, *[span.end - self._frame] * ends_too]
        return stops

    def _footage_stops(self, forwards: bool, ends_too: bool) -> list[Fraction]:
        project = self._session.project
        beyond = partial(review.edge_after if forwards else review.edge_before, project)
        edge = beyond(self._session.playhead)
        if edge is not None and not ends_too and not project.shot_at(edge):
            edge = beyond(edge)
        return [*([] if edge is None else [edge]), *(marker.time for marker in project.markers)]

"""What the editing keys and buttons do, in terms of the playhead and the marks."""

from fractions import Fraction
from functools import partial

from app.base.time import Span
from app.edit import film, locks, operations, review
from app.edit.decisions import Shot
from app.edit.output import framing
from ui.monitors.player import Player
from ui.session import Session
from ui.timeline.gestures import edge_near

_REPLAY_SECONDS = Fraction(2)
_KEEP_AROUND_SECONDS = 2
_FLASH_SECONDS = Fraction(1, 2)
_CROP_STEP = 0.05  # Of the export's frame.


class Commands:
    def __init__(self, session: Session, player: Player) -> None:
        self._session, self._player = session, player
        self.least_sure_first = False

    def accept(self) -> None:
        shot = self._session.shot
        if not shot or self._session.edit("Accept", lambda project: locks.accept(project, [shot])):
            self.next_to_review()

    def order_review(self, least_sure_first: bool) -> None:
        self.least_sure_first = least_sure_first
        self.next_to_review()

    def accept_all(self) -> None:
        self._session.edit("Accept all", lambda project: locks.accept(project, project.shots))

    def next_to_review(self) -> None:
        session = self._session
        shot = review.next_to_review(
            session.project, session.playhead, least_sure_first=self.least_sure_first
        )
        if shot:
            session.seek(shot.span.start)
        else:
            session.said.emit("Every shot is reviewed. Export when you are ready.")

    def take_runner_up(self) -> None:
        if (shot := self._shot()) and shot.angle.runner_up:
            self._choose(shot.span, shot.angle.runner_up)
            now = self._session.shot
            if now and now.camera != shot.angle.runner_up and now.span.end < shot.span.end:
                self._session.seek(now.span.end)  # Where the runner-up starts rolling.
        elif shot:
            self._session.said.emit("No other camera is offered for this shot.")

    def swap_camera(self, index: int) -> None:
        """For the marked range or, without one, the whole shot."""
        session = self._session
        shown = session.shot or session.project.angle_at(session.playhead)
        if (name := self._camera_name(index)) and (span := session.marked or (shown and shown.span)):
            self._choose(span, name)

    def cut_to_camera(self, index: int) -> None:
        """From the playhead to the end of the shot."""
        session = self._session
        shown = session.shot or session.project.angle_at(session.playhead)
        if (name := self._camera_name(index)) and shown:
            start, end = session.playhead, shown.span.end
            # A key pressed during playback is not frame-accurate, so avoid leaving a very short shot.
            if self._player.speed:
                start = shown.span.start if start - shown.span.start < _FLASH_SECONDS else start
                following = session.project.angle_at(end)
                end = following.span.end if following and end - start < _FLASH_SECONDS else end
            self._choose(Span(start, end), name)

    def drop(self) -> None:
        session = self._session
        if marked := session.marked:
            if session.edit("Drop", partial(operations.drop, span=marked)):
                session.set_marks(None, None)
        elif (shot := self._shot()) and session.edit("Drop", partial(operations.drop, span=shot.span)):
            self.next_to_review()

    def keep(self) -> None:
        """The marked range; or, without one, what was dropped here, or a few seconds round the playhead."""
        session = self._session
        if session.shot and not session.marked:
            session.said.emit("This is kept already. To keep more, mark a range with I and O.")
            return
        around = Span(session.playhead - _KEEP_AROUND_SECONDS, session.playhead + _KEEP_AROUND_SECONDS)
        span = session.marked or next((s for s in session.project.drops if session.playhead in s), around)
        if session.edit("Keep", partial(operations.keep, span=span)):
            session.set_marks(None, None)

    def split(self) -> None:
        self._session.edit("Split", partial(operations.split, at=self._session.playhead))

    def merge(self) -> None:
        if shot := self._shot():
            self._session.edit("Merge", partial(operations.merge, shot=shot))

    def move_keep(self, by: int) -> None:
        if shot := self._shot():
            self._session.edit("Reorder", partial(film.move_keep, moved=shot.keep, by=by))

    def nudge(self, frames: int) -> None:
        """Move the edge nearest to the playhead, and put the playhead on it."""
        session = self._session
        if edge := edge_near(session.project, float(session.playhead) + 1e-6):
            to = edge.time + frames / session.project.timeline.rate
            if session.edit(edge.name, lambda project: edge.moved(project, to)) and not self._player.speed:
                session.seek(review.nearest_edge(session.project, to) or to)

    def move_crop(self, across: int, down: int) -> None:
        if shot := self._shot():
            move = partial(framing.shift_crop, shot=shot, across=across * _CROP_STEP, down=down * _CROP_STEP)
            self._session.edit("Move the crop", move)

    def reset_crop(self) -> None:
        if shot := self._shot():
            self._session.edit("Reset the crop", partial(framing.reset_crop, shot=shot))

    def toggle_marker(self, text: str = "") -> None:
        self._session.edit(
            "Marker", partial(operations.toggle_marker, time=self._session.playhead, text=text)
        )

    def mark_in(self) -> None:
        session = self._session
        out = session.mark_out
        session.set_marks(session.playhead, out if out is not None and out > session.playhead else None)

    def mark_out(self) -> None:
        """As in other editors, the frame under the playhead is inside the range."""
        session = self._session
        start, end = session.mark_in, session.playhead + 1 / session.project.timeline.rate
        session.set_marks(start if start is not None and start < end else None, end)

    def replay_cut(self) -> None:
        if (edge := review.nearest_edge(self._session.project, self._session.playhead)) is not None:
            self._player.play_around(edge, _REPLAY_SECONDS)

    def step(self, frames: int = 0, seconds: int = 0) -> None:
        self._player.pause()
        self._session.seek(self._session.playhead + seconds + frames / self._session.project.timeline.rate)

    def go_to_cut(self, *, forwards: bool, ends_too: bool = False) -> None:
        """Go to the next or previous cut or marker."""
        project, now = self._session.project, self._session.playhead
        beyond = partial(review.edge_after if forwards else review.edge_before, project)
        edge = beyond(now)
        if edge is not None and not ends_too and not project.shot_at(edge):
            edge = beyond(edge)
        times = (edge, *(marker.time for marker in project.markers))
        if stops := [time for time in times if time is not None and time != now and (time > now) == forwards]:
            self._session.seek(min(stops) if forwards else max(stops))

    def go_to_end(self, *, forwards: bool) -> None:
        project = self._session.project
        stops = [project.take_duration if forwards else Fraction(0)]
        if shots := project.shots:
            stops.insert(
                0, shots[-1].span.end - 1 / project.timeline.rate if forwards else shots[0].span.start
            )
        self._session.seek(stops[-1] if self._session.playhead == stops[0] else stops[0])

    def _shot(self) -> Shot | None:
        if self._session.shot is None:
            self._session.said.emit("There is no shot under the playhead.")
        return self._session.shot

    def _camera_name(self, index: int) -> str | None:
        cameras = self._session.project.picture_cameras
        return cameras[index].name if 1 < len(cameras) > index else None

    def _choose(self, span: Span, name: str) -> None:
        self._session.edit(f"Show {name}", partial(operations.choose_camera, span=span, name=name))

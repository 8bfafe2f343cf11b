"""What the editing keys and buttons do, in terms of the playhead and the marks."""

from functools import partial

from app.base.time import Span
from app.edit import film, locks, operations, review
from app.edit.decisions import Shot
from app.edit.flashes import FLASH_SECONDS
from ui.monitors.player import Player
from ui.navigation import Navigation
from ui.session import Session
from ui.timeline.edges import footage_edge
from ui.timeline.film_commands import NO_ROOM, FilmCommands, shot_or_say

_KEEP_AROUND_SECONDS = 2
_FREE = "The next proposal, as when a slider moves, may change it."


class Commands:
    def __init__(self, session: Session, player: Player) -> None:
        self._session, self._player = session, player
        self.film, self.go = FilmCommands(session), Navigation(session, player)
        self.least_sure_first = False

    def accept(self) -> None:
        shots = self._session.selected
        if not shots or self._session.edit("Accept", partial(locks.accept, shots=shots)):
            self.next_to_review()

    def order_review(self, least_sure_first: bool) -> None:
        self.least_sure_first = least_sure_first
        self.next_to_review()

    def accept_all(self) -> None:
        self._session.edit("Accept all", lambda project: locks.accept(project, project.shots))

    def next_to_review(self) -> None:
        session = self._session
        shot = review.next_to_review(session.project, session.place, least_sure_first=self.least_sure_first)
        if shot:
            session.seek_film(shot.output_start)
        else:
            session.said.emit(f"{session.notes} Every shot is reviewed. Export when you are ready.".strip())

    def take_runner_up(self) -> None:
        if (shot := shot_or_say(self._session)) and shot.angle.runner_up:
            self._choose(shot.span, shot.angle.runner_up, shot)
            now = self._session.shot
            if now and now.camera != shot.angle.runner_up and now.span.end < shot.span.end:
                self._session.seek_film(now.output_span.end)  # Where the runner-up starts rolling.
        elif shot:
            self._session.said.emit("No other camera is offered for this shot.")

    def swap_camera(self, index: int) -> None:
        """For the marked range or, without one, the whole shot."""
        session = self._session
        if not (name := self._camera_name(index)):
            return
        if played := session.marked_film:
            session.edit(f"Show {name}", partial(film.show_camera_within, output_span=played, name=name))
        elif marked := session.marked_in_sight:
            self._choose(marked, name)
        elif shown := session.shot or session.project.angle_at(session.playhead):
            self._choose(shown.span, name, session.shot)

    def cut_to_camera(self, index: int) -> None:
        """From the playhead to the end of the shot."""
        session = self._session
        shown = session.shot or session.project.angle_at(session.playhead)
        if (name := self._camera_name(index)) and shown:
            start, end = session.playhead, shown.span.end
            # A key pressed during playback is not frame-accurate, so avoid leaving a very short shot.
            if self._player.speed:
                least = FLASH_SECONDS * (session.shot.speed if session.shot else 1)
                start = shown.span.start if start - shown.span.start < least else start
                following = session.project.angle_at(end)
                end = following.span.end if following and end - start < least else end
            self._choose(Span(start, end), name, session.shot)

    def drop(self) -> None:
        """A range of the footage goes wherever it is used. Otherwise only this use goes."""
        session = self._session
        if played := session.marked_film:
            remove = partial(film.remove, shots=session.selected, within=played)
            if session.change("Drop", remove, done=f"Dropped {float(played.duration):.1f} s."):
                session.seek_film(played.start)
        elif marked := session.marked_in_sight:
            if session.edit("Drop", partial(operations.drop, span=marked)):
                session.set_marks(None, None)
        elif shot := shot_or_say(session):
            done = (
                "Dropped the repeat." if shot.keep.repeat else "Dropped. It can be restored in the footage."
            )
            if not session.change("Drop", partial(film.remove, shots=[shot]), done=done):
                return
            if session.shows_film:
                session.seek_film(shot.output_start)  # On what has closed the gap.
            else:
                self.next_to_review()

    def keep(self) -> None:
        """The marked range; or, without one, what was dropped here, or a few seconds round the playhead."""
        session = self._session
        if session.shot and not session.marked_in_sight:
            session.said.emit("This is kept already. To keep more, mark a range of the footage with I and O.")
            return
        around = Span(session.playhead - _KEEP_AROUND_SECONDS, session.playhead + _KEEP_AROUND_SECONDS)
        if session.edit("Keep", partial(operations.keep, span=self._range_or_drop() or around)):
            session.set_marks(None, None)

    def restore(self) -> None:
        """What was dropped within the marked range, or at the playhead."""
        session = self._session
        if not (span := self._range_or_drop()):
            session.show_film(False)
            session.said.emit("Drops are red in the footage. Put the playhead on one to restore it.")
        elif session.change("Restore", partial(operations.restore, span=span), done=f"Restored. {_FREE}"):
            session.set_marks(None, None)

    def unlock(self) -> None:
        """The marked range, the shot, or the drop at the playhead."""
        session = self._session
        if span := session.marked_in_sight or (None if session.selected else self._range_or_drop()):
            session.change("Unlock", partial(locks.unlock_range, span=span), done=f"Unlocked. {_FREE}")
        elif session.selected or shot_or_say(session):
            session.change("Unlock", partial(locks.unlock, shots=session.selected), done=f"Unlocked. {_FREE}")

    def split(self) -> None:
        session = self._session
        session.edit("Split", partial(operations.split, at=session.playhead, shot=session.shot))

    def merge(self) -> None:
        if shot := shot_or_say(self._session):
            self._session.edit("Merge", partial(operations.merge, shot=shot))

    def nudge(self, frames: int) -> None:
        """Move the edge nearest to the playhead, and put the playhead on it."""
        session = self._session
        if session.shows_film or session.place.is_repeat:
            self.film.roll(frames)
        elif edge := footage_edge(session.project, float(session.playhead) + 1e-6):
            to = edge.time + frames / session.project.timeline.rate
            is_moved = session.change(edge.name, lambda project: edge.moved(project, to), futile=NO_ROOM)
            if is_moved and not self._player.speed:
                session.seek(review.nearest_edge(session.project, to) or to)

    def toggle_marker(self, text: str = "") -> None:
        session, time = self._session, self._session.playhead
        if session.shows_film and session.shot:  # In fast motion, one frame stands for several.
            frame = Span(time, time + session.shot.speed / session.shot.rate)
            time = next((marker.time for marker in session.project.markers if marker.time in frame), time)
        session.edit("Marker", partial(operations.toggle_marker, time=time, text=text))

    def _range_or_drop(self) -> Span | None:
        session = self._session
        drops = () if session.shows_film else session.project.drops
        return session.marked_in_sight or next((span for span in drops if session.playhead in span), None)

    def _camera_name(self, index: int) -> str | None:
        cameras = self._session.project.picture_cameras
        return cameras[index].name if 1 < len(cameras) > index else None

    def _choose(self, span: Span, name: str, shot: Shot | None = None) -> None:
        """`shot` says which use of the footage is meant."""
        choose = partial(film.show_camera, shot=shot) if shot else operations.choose_camera
        self._session.edit(f"Show {name}", partial(choose, span=span, name=name))

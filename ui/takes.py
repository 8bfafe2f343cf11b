"""The commands on takes and cameras. They act on the Footage panel's selection, or else at the playhead."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from app.edit import shoot
from app.edit.order import takes_as_played
from app.edit.project import Project
from app.edit.take import Clip
from ui.dialogs.messages import ask_text, first_and_count
from ui.session import Session


class Part(NamedTuple):
    """A take, one camera in it, or one of that camera's files."""

    take: int
    camera: str | None = None
    path: Path | None = None

    def clips(self, project: Project) -> list[Clip]:
        cameras = [project.camera(self.camera)] if self.camera else project.cameras
        clips = (clip for camera in cameras for clip in camera.clips if self.take in clip.takes)
        return [clip for clip in clips if self.path in (None, clip.media.path)]


def take_names(project: Project) -> dict[int, str]:
    """Counted in the order of recording, so that a take keeps its name when it is moved."""
    return {take: f"Take {place}" for place, take in enumerate(project.takes, 1)}


class Takes:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self.selection: Callable[[], Sequence[Part]] = tuple

    @property
    def chosen(self) -> Sequence[Part]:
        return self.selection() or [Part(self._session.project.take_at(self._session.playhead))]

    @property
    def are_left_out(self) -> bool:
        return {part.take for part in self.chosen} <= set(self._session.project.left_out)

    def chosen_files(self) -> list[Path]:
        """A recorder's file only if it is chosen itself, since it may have run through other takes."""
        project = self._session.committed
        clips = (c for part in self.chosen for c in part.clips(project) if part.camera or c.media.picture)
        return list(dict.fromkeys(clip.media.path for clip in clips))

    def leave_out_or_bring_back(self) -> None:
        takes = list(dict.fromkeys(part.take for part in self.chosen))
        names = take_names(self._session.committed)
        which = first_and_count([names[take] for take in takes])
        if self.are_left_out:
            if self._session.edit(f"Bring back {which}", lambda project: shoot.bring_back(project, *takes)):
                self._session.said.emit(f"Brought back {which}.")
        elif self._session.edit(f"Leave out {which}", lambda project: shoot.leave_out(project, *takes)):
            self._session.said.emit(
                f"Left {which} out of this cut. Your edits there are kept for its return."
            )

    def move_by(self, places: int) -> None:
        take = self.chosen[0].take
        self.move(take, takes_as_played(self._session.committed).index(take) + places)

    def move(self, take: int, to: int) -> None:
        names = take_names(self._session.committed)
        if self._session.edit(f"Move {names[take]}", lambda project: shoot.move_take(project, take, to=to)):
            self._session.said.emit(f"{names[take]} now plays at place {to + 1} of {len(names)}.")

    def rename_camera(self) -> None:
        session, part = self._session, self.chosen[0]
        project = session.committed
        shown = project.angle_at(session.playhead) if project.take_at(session.playhead) == part.take else None
        first = next(camera for camera in project.picture_cameras if part.take in camera.take_extents)
        old = part.camera or (shown.camera if shown else first.name)

        def renamed(new: str) -> Project:
            return shoot.rename_camera(session.committed, old, new)

        def rename(new: str) -> None:
            session.edit("Rename camera", lambda _: renamed(new))

        ask_text(self._window, "Name of this camera, in every take", old, rename, check=renamed)

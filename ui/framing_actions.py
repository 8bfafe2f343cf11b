"""Framing the shot at the playhead, from the menu and the keys."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from app.base.errors import EditError
from app.edit.output import reframing
from app.edit.project import Project
from ui.actions import Action
from ui.monitors.framing_gestures import MOVE, RESET, ZOOM, say_framing
from ui.session import Session
from ui.timeline.film_commands import shot_or_say

_MENU = "&Edit/Framing"
_MOVE_STEP, _ZOOM_STEP = 0.05, 1.1  # Of the export's frame, and times the zoom.
_WAYS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_NEW_FRAMING = "Crops now follow people, a lens's border is cropped away, and punch-ins are proposed."


def framing_menu(session: Session) -> list[Action]:
    def reframe(name: str, operation: Callable[..., Project], futile: str, **how: float) -> None:
        if shot := shot_or_say(session):
            change = partial(operation, shot=shot, at=session.playhead, **how)
            if session.change(name, change, futile=futile):
                say_framing(session)

    def reset() -> None:
        if shot := shot_or_say(session):
            change = partial(reframing.reset_crop, shot=shot)
            if session.change(RESET, change, futile="You have not framed this shot."):
                say_framing(session)

    def switch_punch_ins() -> None:
        if session.edit("Punch-ins", _with_punch_ins_switched):
            is_on = session.committed.finish.punch_in
            session.said.emit(
                "Punch-ins are proposed, where a source has more pixels than the film."
                if is_on
                else "No punch-ins are proposed. Your own zooms stay."
            )

    def upgrade() -> None:
        futile = "This cut has the new framing already."
        session.change("Use the new framing", reframing.framing_people, done=_NEW_FRAMING, futile=futile)

    zoom = partial(reframe, ZOOM, reframing.zoom_crop, "This shot zooms no further.")
    move = partial(reframe, MOVE, reframing.shift_crop, "The crop is at the picture's edge.")
    unzoom = partial(reframe, ZOOM, reframing.unzoom, "This shot has no zoom.")
    actions = [
        Action("crop_in", "Zoom this shot in", "Ctrl+= Ctrl++", partial(zoom, by=_ZOOM_STEP)),
        Action("crop_out", "Zoom this shot out", "Ctrl+-", partial(zoom, by=1 / _ZOOM_STEP)),
        Action("crop_whole", "No zoom for this shot", "Ctrl+Alt+0", unzoom),
        *(
            Action(
                f"crop_{way.lower()}",
                f"Move the crop {way.lower()}",
                f"Ctrl+Shift+{way}",
                partial(move, across=across * _MOVE_STEP, down=down * _MOVE_STEP),
            )
            for way, (across, down) in _WAYS.items()
        ),
        Action("crop_reset", "Back to the proposed framing", "Ctrl+0", reset),
        Action("punch_ins", "Turn proposed punch-ins off or on", "", switch_punch_ins),
        Action("new_framing", "Use the new framing in an older project", "", upgrade),
    ]
    return [replace(action, menu=_MENU) for action in actions]


def _with_punch_ins_switched(project: Project) -> Project:
    if not project.finish.frames_people:
        raise EditError("An older project has no punch-ins. Choose Edit → Framing → Use the new framing.")
    return replace(project, finish=replace(project.finish, punch_in=not project.finish.punch_in))

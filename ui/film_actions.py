"""The Film menu."""

from fractions import Fraction
from functools import partial

from PySide6.QtWidgets import QWidget

from ui.actions import Action, Needs
from ui.dialogs.messages import ask_text
from ui.session import Session
from ui.speeds import SPEEDS, speed_action, speed_text
from ui.timeline.film_commands import FilmCommands

_SPEED_MENU = "Fil&m/Speed"


def film_menu(session: Session, do: FilmCommands, parent: QWidget) -> list[list[Action]]:
    def ask_speed() -> None:
        now = speed_text(session.shot.speed) if session.shot else ""
        ask_text(
            parent, f"Speed, from {speed_text(SPEEDS[0])} to {speed_text(SPEEDS[-1])}", now, do.type_speed
        )

    def switch() -> None:
        session.show_film(not session.shows_film)

    def preset(speed: Fraction) -> Action:
        text, keys = ("Normal speed", "\\") if speed == 1 else (speed_text(speed), "")
        return Action(speed_action(speed), text, keys, partial(do.set_speed, speed), menu=_SPEED_MENU)

    return [
        [Action("switch_view", "Switch between the footage and the film", "T", switch, Needs.PROJECT)],
        [
            Action(
                "insert", "Insert the marked footage into the film", "W", do.insert, icon="tray-arrow-down"
            ),
            Action("select_shot", "Select the shot", "X", do.select_shot, Needs.PROJECT),
            Action("earlier", "Play this earlier", "Alt+Left", partial(do.move_by, -1)),
            Action("later", "Play this later", "Alt+Right", partial(do.move_by, 1)),
        ],
        [
            Action(
                "trim_start",
                "Trim the start to the playhead",
                "Alt+[",
                partial(do.trim_to_playhead, start=True),
            ),
            Action(
                "trim_end", "Trim the end to the playhead", "Alt+]", partial(do.trim_to_playhead, start=False)
            ),
            Action("ripple_left", "Trim the nearer edge a frame earlier", "<", partial(do.ripple, -1)),
            Action("ripple_right", "Trim the nearer edge a frame later", ">", partial(do.ripple, 1)),
            Action("slip_left", "Slip to footage a frame earlier", "Alt+,", partial(do.slip, -1)),
            Action("slip_right", "Slip to footage a frame later", "Alt+.", partial(do.slip, 1)),
        ],
        [
            *map(preset, SPEEDS),
            Action("slower", "Slower", "[", partial(do.step_speed, -1), menu=_SPEED_MENU),
            Action("faster", "Faster", "]", partial(do.step_speed, 1), menu=_SPEED_MENU),
            Action("type_speed", "Another speed…", "Ctrl+R", ask_speed, menu=_SPEED_MENU),
        ],
    ]

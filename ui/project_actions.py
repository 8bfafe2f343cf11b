"""The actions on a project's footage and its named cuts."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

from ui.actions import Action, Needs, in_menu
from ui.footage import Footage
from ui.named_cuts import CUTS_MENU, NamedCuts
from ui.panels.cameras import Cameras
from ui.takes import Takes


class Editor(Protocol):
    footage: Footage
    takes: Takes
    cameras: Cameras
    named_cuts: NamedCuts

    def type_length(self) -> None: ...


def with_project_actions(table: Sequence[Action], window: Editor) -> list[Action]:
    """Their two menus come before View."""
    footage, takes, cuts = window.footage, window.takes, window.named_cuts
    new = Action(
        "new",
        "New project from footage…",
        "Ctrl+N",
        footage.choose_for_new_project,
        Needs.NOTHING,
        menu="&File",
    )
    footage_menu = in_menu(
        "F&ootage",
        [
            Action("add_files", "Add footage…", "Ctrl+I", footage.choose_files),
            Action("add_folder", "Add a folder or a card…", "Ctrl+Shift+I", footage.choose_folder),
        ],
        [
            Action(
                "leave_out", "Leave this take out, or bring it back", "Ctrl+T", takes.leave_out_or_bring_back
            ),
            Action(
                "take_earlier",
                "Play this take earlier",
                "Alt+Up",
                partial(takes.move_by, -1),
                icon="arrow-up",
            ),
            Action(
                "take_later", "Play this take later", "Alt+Down", partial(takes.move_by, 1), icon="arrow-down"
            ),
        ],
        [
            Action(
                "join_takes", "Line this take up with the one before…", "", window.cameras.join_to_take_before
            ),
            Action("rename_camera", "Rename this camera…", "F2", takes.rename_camera, icon="pencil-outline"),
            Action(
                "remove_footage",
                "Remove this footage from the project",
                "Ctrl+Shift+Del",
                lambda: footage.remove(takes.chosen_files()),
                icon="trash-can-outline",
            ),
        ],
    )
    cuts_menu = in_menu(
        CUTS_MENU,
        [
            Action("duplicate_cut", "Duplicate this cut…", "Ctrl+D", cuts.duplicate),
            Action("new_cut", "New cut…", "Ctrl+Shift+N", cuts.new),
            Action("rename_cut", "Rename this cut…", "Shift+F2", cuts.rename),
            Action("delete_cut", "Delete this cut", "", cuts.delete),
        ],
        [
            Action("open_next_cut", "Open the next cut", "Ctrl+PgDown", partial(cuts.open_next, 1)),
            Action("open_previous_cut", "Open the previous cut", "Ctrl+PgUp", partial(cuts.open_next, -1)),
        ],
        [Action("type_length", "Type the length…", "Ctrl+L", window.type_length)],
    )
    view = next(index for index, action in enumerate(table) if action.menu == "&View")
    return [new, *table[:view], *footage_menu, *cuts_menu, *table[view:]]

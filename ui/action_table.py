"""Everything that the window can do, with its menu and its keys."""

from dataclasses import replace
from functools import partial
from typing import Protocol

from ui.actions import Action, Needs
from ui.commands import Commands
from ui.docks import Docks
from ui.documents import Documents
from ui.exports import Exports
from ui.film_actions import film_menu
from ui.framing_actions import framing_menu
from ui.monitors.player import Player
from ui.panels.cameras import Cameras
from ui.panels.panel import Panel
from ui.session import Session
from ui.theme import LIGHT, theme
from ui.timeline.view import TimelineView
from ui.tools import Tools

_ALWAYS, _OPEN = Needs.NOTHING, Needs.PROJECT


class Editor(Protocol):
    """The parts and methods of the window that actions call."""

    session: Session
    documents: Documents
    exports: Exports
    tools: Tools
    commands: Commands
    player: Player
    timeline: TimelineView
    cameras: Cameras
    docks: Docks

    def close(self) -> bool: ...
    def escape(self) -> None: ...
    def go_to_panel(self, panel: Panel) -> None: ...
    def name_marker(self) -> None: ...
    def set_theme(self, light: bool) -> None: ...
    def show_keys(self) -> None: ...
    def toggle_full_screen(self) -> None: ...


def action_table(window: Editor) -> list[Action]:
    """Each menu is a list of groups."""
    session, files, do = window.session, window.documents, window.commands
    player, timeline = window.player, window.timeline
    menus = {
        "&File": [
            [
                Action(
                    "open",
                    "Open footage or a project…",
                    "Ctrl+O",
                    files.choose_files,
                    _ALWAYS,
                    "folder-open-outline",
                ),
                Action(
                    "open_folder", "Open a folder or a card…", "Ctrl+Shift+O", files.choose_folder, _ALWAYS
                ),
                Action("sample", "Try the synthetic sample", "", files.open_sample, _ALWAYS),
            ],
            [
                Action("save", "Save", "Ctrl+S", files.saving.save, Needs.SAVABLE, "content-save-outline"),
                Action("save_as", "Save as…", "Ctrl+Shift+S", files.saving.save_as, Needs.SAVABLE),
                Action("export", "Export…", "Ctrl+E", window.exports.ask, icon="export-variant"),
                Action("read_back", "Read a finished timeline back…", "", window.exports.read_timeline),
            ],
            [Action("quit", "Quit", "Ctrl+Q", window.close, _ALWAYS)],
        ],
        "&Edit": [
            [
                Action("undo", "Undo", "Ctrl+Z", session.undo, icon="undo"),
                Action("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", session.redo, icon="redo"),
            ],
            [
                Action("split", "Split at the playhead", "Ctrl+B", do.split, icon="content-cut"),
                Action("merge", "Merge with the next shot", "Ctrl+J", do.merge, icon="call-merge"),
                Action("nudge_left", "Nudge the cut a frame earlier", ",", partial(do.nudge, -1)),
                Action("nudge_right", "Nudge the cut a frame later", ".", partial(do.nudge, 1)),
            ],
            [
                Action("mark_in", "Mark in", "I", do.go.mark_in, _OPEN, "contain-start"),
                Action("mark_out", "Mark out", "O", do.go.mark_out, _OPEN, "contain-end"),
                Action("unmark", "Clear the marks", "Esc Alt+X", window.escape, _OPEN),
                Action("keep", "Keep the marked range", "F", do.keep, icon="plus-box-outline"),
                Action("marker", "Add or remove a marker", "M", do.toggle_marker, icon="map-marker-outline"),
                Action("name_marker", "Add a marker with a note…", "Shift+M", window.name_marker),
            ],
            [
                Action(
                    f"cut_to_{n}",
                    f"Cut to camera {n}",
                    str(n),
                    partial(do.cut_to_camera, n - 1),
                    menu="&Edit/Cut to a camera",
                )
                for n in range(1, 10)
            ]
            + [
                Action(
                    f"swap_{n}",
                    f"Swap to camera {n}",
                    f"Alt+{n}",
                    partial(do.swap_camera, n - 1),
                    menu="&Edit/Swap this shot",
                )
                for n in range(1, 10)
            ],
            framing_menu(session),
            [
                Action(
                    "snap",
                    "Snap while dragging",
                    "N",
                    partial(setattr, timeline, "snapping"),
                    _OPEN,
                    "magnet",
                    True,
                )
            ],
        ],
        "Fil&m": film_menu(session, do.film, timeline),
        "&Review": [
            [
                Action("accept", "Accept, and move on", "A Return", do.accept, icon="check"),
                Action("runner_up", "Take the runner-up", "R", do.take_runner_up, icon="swap-horizontal"),
                Action(
                    "drop",
                    "Drop the shot or the marked range",
                    "D Del Backspace",
                    do.drop,
                    icon="minus-box-outline",
                ),
                Action("replay", "Replay the cut", "/", do.go.replay_cut, _OPEN, "replay"),
            ],
            [
                Action(
                    "unlock",
                    "Unlock the shot or the marked range",
                    "U",
                    do.unlock,
                    icon="lock-open-variant-outline",
                ),
                Action("restore", "Restore what was dropped", "Shift+D", do.restore, icon="restore"),
            ],
            [
                Action("least_sure", "Least sure first", "", do.order_review, checked=False),
                Action("accept_all", "Accept all", "Ctrl+Shift+A", do.accept_all),
            ],
        ],
        "&Play": [
            [
                Action("play", "Play or pause", "Space", player.toggle, _OPEN, "play"),
                Action("backwards", "Play backwards, or faster", "J", partial(player.shuttle, -1), _OPEN),
                Action("stop", "Stop", "K", player.pause, _OPEN),
                Action("forwards", "Play forwards, or faster", "L", partial(player.shuttle, 1), _OPEN),
                Action("skip", "Skip what is dropped", "", player.set_skipping, _OPEN, checked=True),
            ],
            [
                Action("frame_back", "A frame back", "Left", partial(do.go.step, -1), _OPEN, "chevron-left"),
                Action("frame_on", "A frame on", "Right", partial(do.go.step, 1), _OPEN, "chevron-right"),
                Action("second_back", "A second back", "Shift+Left", partial(do.go.step, seconds=-1), _OPEN),
                Action("second_on", "A second on", "Shift+Right", partial(do.go.step, seconds=1), _OPEN),
                Action(
                    "cut_back",
                    "Previous cut",
                    "Up",
                    partial(do.go.go_to_cut, forwards=False),
                    _OPEN,
                    "skip-previous",
                ),
                Action(
                    "cut_on", "Next cut", "Down", partial(do.go.go_to_cut, forwards=True), _OPEN, "skip-next"
                ),
                Action(
                    "edge_back",
                    "Previous start or end",
                    "Shift+Up",
                    partial(do.go.go_to_cut, forwards=False, ends_too=True),
                    _OPEN,
                ),
                Action(
                    "edge_on",
                    "Next start or end",
                    "Shift+Down",
                    partial(do.go.go_to_cut, forwards=True, ends_too=True),
                    _OPEN,
                ),
                Action(
                    "start",
                    "Start of the film, then of the footage",
                    "Home",
                    partial(do.go.go_to_end, forwards=False),
                    _OPEN,
                ),
                Action(
                    "end",
                    "End of the film, then of the footage",
                    "End",
                    partial(do.go.go_to_end, forwards=True),
                    _OPEN,
                ),
            ],
            [Action("source", "Play this source at full quality", "V", window.exports.play_source, _OPEN)],
        ],
        "&View": [
            [
                Action("zoom_in", "Zoom in", "= +", partial(timeline.zoom, 2), _OPEN, "magnify-plus-outline"),
                Action(
                    "zoom_out", "Zoom out", "-", partial(timeline.zoom, 0.5), _OPEN, "magnify-minus-outline"
                ),
                Action("fit", "Fit the timeline", "Shift+Z", timeline.fit, _OPEN, "arrow-expand-horizontal"),
            ],
            [
                Action(
                    f"panel_{n}",
                    f"{panel.title} panel",
                    f"Ctrl+{n}",
                    partial(window.go_to_panel, panel),
                    _OPEN,
                )
                for n, panel in enumerate(window.docks.panels, 1)
            ],
            [
                Action("full_screen", "Full screen", "F11", window.toggle_full_screen, _OPEN),
                Action("reset_panels", "Put the panels back", "", window.docks.reset, _OPEN),
                Action("light", "Light theme", "", window.set_theme, _ALWAYS, checked=theme() is LIGHT),
            ],
        ],
        "&Tools": [
            [Action("line_up", "Line up by hand…", "", window.cameras.line_up_by_hand)],
            [
                Action(
                    "teach_views", "Teach a cutting style…", "", partial(window.tools.teach, "views"), _ALWAYS
                ),
                Action(
                    "teach_highlights",
                    "Teach a taste in highlights…",
                    "",
                    partial(window.tools.teach, "highlights"),
                    _ALWAYS,
                ),
            ],
            [Action("clear_cache", "Clear the cache…", "", window.tools.clear_cache, _ALWAYS)],
        ],
        "&Help": [
            [Action("keys", "Keys…", "F1 ?", window.show_keys, _ALWAYS, "keyboard-outline")],
            [
                Action("diagnostics", "Copy diagnostics", "", window.tools.copy_diagnostics, _ALWAYS),
                Action("log", "Show the log file", "", window.tools.show_log, _ALWAYS),
            ],
        ],
    }
    return [
        replace(action, menu=action.menu or menu, starts_group=bool(number and not place))
        for menu, groups in menus.items()
        for number, group in enumerate(groups)
        for place, action in enumerate(group)
    ]

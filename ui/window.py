"""The editor's window. It lays the parts out and connects their signals."""

import sys
import traceback
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSizePolicy, QSplitter, QStackedWidget

from app.base.errors import CutawayError, unexpected_error_message
from app.base.log import note_error
from ui.action_table import action_table
from ui.actions import Actions, ControlsKeepTheirKeys
from ui.banner import Banners
from ui.commands import Commands
from ui.decoding.pool import SWITCH_SECONDS, DecoderPool
from ui.dialogs.messages import ask, ask_text, first_and_count, opened, show_error
from ui.dialogs.shortcuts import ShortcutsDialog
from ui.docks import Docks
from ui.documents import Documents
from ui.exports import Exports
from ui.footage import Footage
from ui.jobs import Jobs
from ui.learning import Learning
from ui.memory import keep_trimming
from ui.monitors.angles import AngleMonitors
from ui.monitors.player import Player
from ui.monitors.program import ProgramMonitor
from ui.monitors.proxies import Proxies
from ui.monitors.vlc_view import VlcView
from ui.named_cuts import CUTS_MENU, CutChooser, NamedCuts
from ui.panels.cameras import Cameras
from ui.panels.controls import Controls
from ui.panels.footage import FootagePanel
from ui.panels.highlights import Highlights
from ui.panels.inspector import Inspector
from ui.panels.panel import Panel, PanelGroup
from ui.panels.transcript import Transcript
from ui.project_actions import with_project_actions
from ui.session import Session
from ui.settings import settings
from ui.sound import Sound
from ui.sound_actions import follow_switches, with_sound_actions
from ui.start_screen import StartScreen
from ui.takes import Takes
from ui.theme import application_icon, apply_theme
from ui.thumbnails import Thumbnails
from ui.timeline.view import TimelineView
from ui.tools import Tools
from ui.transport import Transport
from ui.widgets import column, configured, menu_button, widget_with
from ui.words import Words

_MESSAGE_MILLISECONDS = 8000


class Window(QMainWindow):
    def __init__(self, decoders: DecoderPool) -> None:
        super().__init__()
        configured(self, acceptDrops=True, windowIcon=application_icon())
        sys.setswitchinterval(SWITCH_SECONDS)
        keep_trimming()
        apply_theme()
        self.session, self.jobs, self.banners = Session(), Jobs(), Banners()
        self.documents = Documents(self, self.session, self.jobs, self.banners, decoders)
        self.tools = Tools(self, self.session, self.documents.saving, self.jobs, self.banners)
        self.exports = Exports(self, self.session, self.documents, self.jobs, self.banners)
        self.proxies = Proxies(self.session, self.jobs, decoders)
        self._offline_message = ""
        self.player = Player(self.session, self.proxies, decoders)
        self.commands = Commands(self.session, self.player)
        self.thumbnails = Thumbnails(self.session, self.proxies, self.player, decoders)
        self.sound = Sound(self, self.session, self.documents, self.banners)
        self.words = Words(self, self.session, self.documents)
        self.timeline = TimelineView(self.session, self.sound, self.thumbnails, decoders)
        self.program = ProgramMonitor(self.session, self.proxies, self.player, decoders)
        self.angles = AngleMonitors(self.session, self.proxies, self.player, decoders)
        self.inspector, self.controls = Inspector(self.session), Controls(self.session, self.documents)
        self.highlights = Highlights(self.session, self.thumbnails)
        self.transcript = Transcript(self.session, self.words, self.sound)
        self.footage = Footage(self, self.session, self.documents, self.banners)
        self.takes, self.named_cuts = Takes(self, self.session), NamedCuts(self, self.session, self.documents)
        self.cameras = Cameras(self.session, self.documents, self.takes, decoders)
        self.footage_panel = FootagePanel(self.session, self.takes, self.thumbnails)
        self.start_screen, self.vlc = StartScreen(self.session, self.documents), VlcView()
        self.learning = Learning(self, self.session, self.controls.refresh)
        self._may_close = False
        self._lay_out()
        self._connect_signals()
        self._follow_session()
        self.documents.offer_recovery()

    def _lay_out(self) -> None:
        below = column(self.timeline)
        footage = PanelGroup("Footage", {"Takes": self.footage_panel, "Cameras": self.cameras})
        tabs = self.inspector, self.controls, self.highlights, self.transcript, footage
        self.docks = Docks(self, tabs, widget_with(below))
        table = with_project_actions(action_table(self), self)
        self.action = Actions(self, self.session, with_sound_actions(self.learning.added_to(table), self))
        self.learning.show_state_on(self.action["learn"])
        self.action.paint_icons()
        self.inspector.add_buttons(self.action)
        self.footage_panel.add_buttons(self.action)
        footage.setCornerWidget(
            menu_button("Add footage", [self.action["add_files"], self.action["add_folder"]])
        )
        self.cut_chooser = CutChooser(self, self.session, self.named_cuts, self.action.menus[CUTS_MENU])
        self.transport = Transport(self.session, self.player, self.action)
        below.insertWidget(0, self.transport)
        below.setSpacing(0)
        below.setStretch(1, 1)
        self.timeline.menu_actions = self.action
        self._monitors = QSplitter(childrenCollapsible=False)
        self._monitors.setContentsMargins(6, 6, 6, 6)
        self._monitors.addWidget(self.angles)
        self._monitors.addWidget(self.program)
        if not self._monitors.restoreState(cast(QByteArray, settings().value("monitors", QByteArray()))):
            self._monitors.setSizes([400, 600])
        self.pages = QStackedWidget()
        for page in (self.start_screen, self._monitors, self.vlc):
            self.pages.addWidget(page)
        middle = column(self.banners, self.pages)
        middle.setSpacing(0)
        middle.setStretch(1, 1)
        # A minimum of its own, so that a banner takes its room from the monitors and not from the timeline.
        self.setCentralWidget(configured(widget_with(middle), minimumHeight=240))
        self.jobs.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.statusBar().addPermanentWidget(self.jobs)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(28)
        if not self.restoreGeometry(cast(QByteArray, settings().value("geometry", QByteArray()))):
            self.resize((self.screen().availableSize() - QSize(0, 40)).boundedTo(QSize(1440, 900)))

    def _connect_signals(self) -> None:
        self.session.changed.connect(self._follow_session)
        self.session.edited.connect(self._follow_session)
        self.session.said.connect(lambda text: self.statusBar().showMessage(text, _MESSAGE_MILLISECONDS))
        self.jobs.failed.connect(lambda failure: show_error(self, failure.message, failure.details))
        self.jobs.notice.connect(self.banners.say)
        self.jobs.minor_notice.connect(self.session.said)
        self.documents.cut_made.connect(self._present_cut)
        self.footage.added.connect(self._present_footage)
        self.proxies.changed.connect(self.timeline.retry_waveform)
        self.proxies.offline.changed.connect(self._follow_offline_files)
        self.angles.chosen.connect(self._camera_clicked)
        self.timeline.camera_chosen.connect(self.commands.swap_camera)
        self.timeline.cleanup_chosen.connect(self.words.bring_back)
        for changed in (self.session.changed, self.sound.changed):
            changed.connect(partial(follow_switches, self))
        self.exports.play_asked.connect(self._play_file)
        self.tools.taught.connect(self.controls.refresh)
        self.tools.cache_cleared.connect(self.proxies.start_again)
        self.vlc.closed.connect(self._leave_vlc)
        self.vlc.full_screen_asked.connect(self.toggle_full_screen)
        self._keys = ControlsKeepTheirKeys(self)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._keys.follow_focus)

    def escape(self) -> None:
        """Leave full screen or, outside it, clear the marks."""
        if self.isFullScreen():
            self.toggle_full_screen()
        else:
            self.session.set_marks(None, None)
        self.timeline.setFocus()

    def go_to_panel(self, panel: Panel) -> None:
        """The inspector leaves the focus on the timeline, from which all its commands have shortcuts."""
        self.docks.bring_up(panel)
        self.timeline.setFocus()
        if panel is not self.inspector:
            QTimer.singleShot(30, panel, panel.take_focus)  # Once it has filled itself in.

    def type_length(self) -> None:
        self.docks.bring_up(self.controls)
        QTimer.singleShot(30, self.controls, self.controls.length_box.start_typing)

    def find_words(self, replacing: bool) -> None:
        self.docks.bring_up(self.transcript)
        QTimer.singleShot(30, self.transcript, partial(self.transcript.search.start, replacing=replacing))

    def name_marker(self) -> None:
        self.player.pause()
        text = next((m.text for m in self.session.project.markers if m.time == self.session.playhead), "")
        ask_text(self, "Note for the marker", text, self.commands.toggle_marker)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def set_theme(self, light: bool) -> None:
        apply_theme(light=light)
        self.action.paint_icons()
        self.session.changed.emit()

    def show_keys(self) -> None:
        opened(ShortcutsDialog(self, self.action))

    def show_fault(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """The window's `sys.excepthook`."""
        details = "".join(traceback.format_exception(kind, error, trace))
        note_error(error)
        print(details, file=sys.stderr)
        self.player.pause()
        self.banners.say(
            unexpected_error_message(error),
            {"Copy the details": lambda: QApplication.clipboard().setText(details)},
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()
            if self.session.editable:
                self.session.said.emit("Footage that you drop is added to this project.")

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # After a move, a file manager deletes the footage.
        event.accept()
        urls = event.mimeData().urls()
        self.footage.take_drop([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.documents.check_footage_again()
        if event.type() is QEvent.Type.WindowStateChange and self.isVisible():
            self._follow_session()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            event.ignore()
            go_on = partial(self.documents.saving.when_saved, lambda: QTimer.singleShot(0, self.close_now))
            if self.exports.under_way:
                ask(self, "An export is still running.", {"Stop it and quit": go_on})
            else:
                go_on()

    def close_now(self) -> None:
        if self._may_close:
            return
        self._may_close = True
        self.vlc.stop()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowFullScreen)
        settings().setValue("geometry", self.saveGeometry())
        if self.angles.screens:
            settings().setValue("monitors", self._monitors.saveState())
        self.docks.remember()
        self.jobs.stop()
        self.proxies.offline.stop()
        self.session.blockSignals(True)
        self.player.blockSignals(True)
        for part in (self.player, self.program, self.angles, self.timeline, self.thumbnails, self.documents):
            part.stop()
        self.close()

    def _follow_session(self) -> None:
        session, in_vlc = self.session, self.vlc.player is not None
        page = self.vlc if in_vlc else self._monitors if session.is_open else self.start_screen
        picture_only = self.isFullScreen() and page is not self.start_screen
        self.docks.set_shown(page is self._monitors and not picture_only)
        self.angles.setVisible(bool(self.angles.screens) and not picture_only)
        if page is not self.pages.currentWidget():
            self.pages.setCurrentWidget(page)
            (self.timeline if page is self._monitors else page).setFocus()
        if picture_only and not in_vlc:
            self.program.setFocus()
        for bar in (self.menuBar(), self.statusBar(), self.banners):
            bar.setVisible(not picture_only)
        is_named = session.history and not session.shows_draft
        self.setWindowTitle(f"{session.name}{' •' * session.unsaved} – Cutaway" if is_named else "Cutaway")

    def _follow_offline_files(self) -> None:
        self.banners.withdraw(self._offline_message)
        if lost := sorted(self.proxies.offline.lost):
            self._offline_message = (
                f"{first_and_count(lost)} went offline. The edit is whole. Reconnect the drive."
            )
            self.banners.say(self._offline_message, {"Find the footage…": self.documents.find_footage})

    def _present_cut(self) -> None:
        project = self.session.project
        self.timeline.fit()
        self.timeline.setFocus()
        if len(project.cameras) > 1:
            takes = len(project.takes)
            self.docks.bring_up(self.footage_panel if takes > 1 else self.cameras)
            what = (
                f"its {takes} takes and the cameras' roles" if takes > 1 else "each camera's role and start"
            )
            self.banners.say(
                f"Here is the first cut. Check {what}, on the right.",
                {"They look right": partial(self.docks.bring_up, self.inspector)},
                close="",
                once=True,
            )
        else:
            self.docks.bring_up(self.inspector)
        self.session.said.emit("Space plays the cut. A accepts a shot and D drops it. F1 lists the keys.")

    def _present_footage(self) -> None:
        self.timeline.fit()
        self.docks.bring_up(self.footage_panel)

    def _camera_clicked(self, index: int) -> None:
        (self.commands.cut_to_camera if self.player.speed else self.commands.swap_camera)(index)

    def _play_file(self, path: Path, seconds: float) -> None:
        self.player.pause()
        try:
            self.vlc.play(path, seconds)
        except CutawayError as error:
            show_error(self, str(error))
        self._follow_session()

    def _leave_vlc(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowFullScreen)
        self._follow_session()

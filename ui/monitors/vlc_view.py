"""A source or an export at full quality, played by VLC."""

import sys
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSlider, QWidget
lazy import vlc

from app.base.errors import MediaError
from app.base.time import clock_text
from ui.libraries import VLC_REMEDY, vlc_instance
from ui.monitors.audio_output import is_mute
from ui.widgets import button, column, configured, label, row


class VlcView(QWidget):
    closed = Signal()
    full_screen_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        configured(self, focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName="Full-quality player")
        self._instance: Any = None
        self.player: Any = None
        self._surface = QWidget()
        self._surface.setStyleSheet("background: black")
        self._surface.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
        self._title, self._time = label(kind="heading"), label(kind="dim")
        self._play = button("Pause", self.toggle)
        self._position = configured(
            QSlider(Qt.Orientation.Horizontal), maximum=1000, pageStep=50, accessibleName="Position"
        )
        self._position.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._position.actionTriggered.connect(lambda: self._go_to(self._position.sliderPosition() / 1000))
        full_screen, back = (
            button("Full screen", self.full_screen_asked.emit),
            button("Back to the edit", self.stop, primary=True),
        )
        controls = row(self._play, self._title, self._position, self._time, full_screen, back, margin=6)
        layout = column(self._surface, controls)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        # Polled, since calling libVLC from one of its own callbacks freezes it.
        self._poll = QTimer(self, interval=200)
        self._poll.timeout.connect(self._show_state)

    def play(self, path: Path, seconds: float = 0) -> None:
        self._instance = self._instance or vlc_instance()
        if not self._instance:
            raise MediaError(
                f"Playing {path.name} at full quality needs VLC, which is not installed. {VLC_REMEDY}"
            )
        self._release()
        self.player = self._instance.media_player_new()
        media = self._instance.media_new(path.absolute().as_uri(), f"start-time={seconds:.3f}")
        if is_mute():  # VLC would try ALSA again, and complain, for every block of sound.
            media.add_option("no-audio")
        self.player.set_media(media)
        media.release()
        embed = {"win32": self.player.set_hwnd, "darwin": self.player.set_nsobject}
        embed.get(sys.platform, self.player.set_xwindow)(int(self._surface.winId()))
        self.player.video_set_key_input(False)
        self.player.video_set_mouse_input(False)
        self.player.play()
        self._title.setText(path.name)
        self._poll.start()
        self.setFocus()

    def toggle(self) -> None:
        if not self._has_ended():
            self.player.pause()
        else:
            self.player.stop()
            self.player.play()

    def stop(self) -> None:
        if self.player:
            self._release()
            self.closed.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ShortcutOverride:
            event.accept()  # The editor's keys would act on an edit that is out of sight.
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Space | Qt.Key.Key_K:
                self.toggle()
            case Qt.Key.Key_Escape:
                self.full_screen_asked.emit() if self.window().isFullScreen() else self.stop()
            case Qt.Key.Key_F | Qt.Key.Key_F11:
                self.full_screen_asked.emit()
            case Qt.Key.Key_Left | Qt.Key.Key_Right:
                step = 5000 if event.key() == Qt.Key.Key_Right else -5000
                self._go_to((self.player.get_time() + step) / max(self.player.get_length(), 1))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.full_screen_asked.emit()

    def _go_to(self, fraction: float) -> None:
        if self._has_ended():
            self.toggle()
        self.player.set_position(min(max(fraction, 0), 0.999))

    def _has_ended(self) -> bool:
        return bool(self.player.get_state() == vlc.State.Ended)

    def _show_state(self) -> None:
        self._play.setText("Pause" if self.player.is_playing() else "Play")
        now, length = (max(ms, 0) / 1000 for ms in (self.player.get_time(), self.player.get_length()))
        now = length if self._has_ended() else now
        self._time.setText(f"{clock_text(now)} / {clock_text(length)}")
        if not self._position.isSliderDown():
            self._position.setValue(round(1000 * now / length) if length else 0)

    def _release(self) -> None:
        self._poll.stop()
        if self.player:
            self.player.stop()
            self.player.release()
            self.player = None

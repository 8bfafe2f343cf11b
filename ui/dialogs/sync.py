"""Lining cameras up by hand: by their waveforms, a frame at a time, or by one moment marked in each."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from app.base.time import standard_rate
from app.edit.take import Camera, Sync
from ui.decoding.pool import DecoderPool
from ui.dialogs.sync_lanes import SyncLanes
from ui.monitors.composing import whole_picture
from ui.monitors.screen import Screen
from ui.monitors.stills import Stills
from ui.widgets import button, column, configured, label, row

_HELP = (
    "Drag a waveform until it matches the others; Ctrl and the wheel zoom. Without sound: select a camera, "
    "move the playhead on the ruler to a moment that all of them saw, mark it, and do the same in the next."
)


class SyncDialog(QDialog):
    lined_up = Signal(object)

    def __init__(
        self, parent: QWidget, cameras: Sequence[Camera], decoders: DecoderPool, take_name: str = ""
    ) -> None:
        super().__init__(parent)
        configured(self, windowTitle=f"Line up {take_name} by hand" if take_name else "Line up by hand")
        rate = next(
            (standard_rate(camera.picture.rate) for camera in cameras if camera.picture), Fraction(30)
        )
        self.lanes = SyncLanes(cameras, rate, decoders)
        self._anchor = next((i for i, camera in enumerate(cameras) if camera.sync is not Sync.UNSURE), 0)
        self.lanes.selected = next(
            (i for i, c in enumerate(cameras) if c.sync is Sync.UNSURE), min(1, len(cameras) - 1)
        )
        self.lanes.playhead = max(cameras[i].clips[0].offset for i in (self._anchor, self.lanes.selected))
        self.screens = Screen("Reference camera"), Screen("Selected camera")
        self._stills = Stills(decoders), Stills(decoders)
        self._titles = label(kind="heading"), label(kind="heading")
        buttons = []
        for text, key, run in (
            ("◂ Playhead", "Left", partial(self.lanes.step, -1)),
            ("Playhead ▸", "Right", partial(self.lanes.step, 1)),
            ("A frame earlier", ",", partial(self.lanes.nudge, -1)),
            ("A frame later", ".", partial(self.lanes.nudge, 1)),
            ("Mark this moment", "M", self.lanes.mark),
            ("", "Shift+Left", partial(self.lanes.step, -round(rate))),
            ("", "Shift+Right", partial(self.lanes.step, round(rate))),
            ("", "Up", partial(self.lanes.select_next, -1)),
            ("", "Down", partial(self.lanes.select_next, 1)),
        ):
            QShortcut(QKeySequence(key), self).activated.connect(run)
            if text:
                buttons.append(button(text, run))
                buttons[-1].setToolTip(f"Key: {key}")
        pictures = row(
            *(column(title, screen) for title, screen in zip(self._titles, self.screens, strict=True))
        )
        closing = row(
            *buttons, None, button("Cancel", self.reject), button("Done", self._finish, primary=True)
        )
        layout = column(pictures, self.lanes, label(_HELP, "dim", wrap=True), closing, margin=14)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self.resize(980, 640)
        self.lanes.setFocus()
        for signal in (self.lanes.changed, self.screens[1].resized):
            signal.connect(self._show_pictures)
        self.finished.connect(self._stop)

    def _show_pictures(self) -> None:
        shown = self._anchor, self.lanes.selected
        for index, title, screen, stills in zip(shown, self._titles, self.screens, self._stills, strict=True):
            camera, time = self.lanes.cameras[index], self.lanes.playhead
            title.setText(f"{camera.name}: starts at {float(camera.clips[0].offset):.3f} s")
            if camera.picture and time in camera.clip_at(time).span:
                stills.fetch(partial(whole_picture, camera, time, screen.box), screen.show_result)
            else:
                stills.forget()
                screen.show_note("Not rolling here" if camera.picture else "Sound only")

    def _finish(self) -> None:
        def settled(camera: Camera) -> Camera:
            clips = (replace(c, sync=Sync.GIVEN) if c.sync is Sync.UNSURE else c for c in camera.clips)
            return replace(camera, clips=tuple(clips))

        self.accept()
        self.lined_up.emit([settled(camera) for camera in self.lanes.cameras])

    def _stop(self) -> None:
        self.lanes.stop()
        for stills in self._stills:
            stills.close()

"""Every camera at the playhead, side by side."""

import math
from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from app.base.errors import CutawayError
from app.workflows.proxies import needs_proxy
from ui.decoding.pool import DecoderPool
from ui.monitors.composing import whole_picture
from ui.monitors.player import Player
from ui.monitors.proxies import Proxies
from ui.monitors.screen import Screen
from ui.monitors.stills import Stills
from ui.session import Session
from ui.theme import ON_CAMERA_COLOUR, camera_colours, theme
from ui.widgets import configured, tooltip

_GAP = 4


class AngleScreen(Screen):
    chosen = Signal()

    def __init__(self, name: str, number: int, colour: QColor, decoders: DecoderPool) -> None:
        super().__init__(f"Camera {number}: {name}")
        self.name, self._number, self._colour = name, number, colour
        self.tally = ""  # "Live", "Runner-up" or nothing.
        self.stills, self.wanted = Stills(decoders), False
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip(f"Click to show {name} for this shot" + f" (Alt+{number})" * (number < 10)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            self.chosen.emit()

    def arrived(self, result: QImage | CutawayError) -> None:
        if self.wanted:
            self.show_image(result) if isinstance(result, QImage) else self.show_note("Cannot be read")

    def paint_over(self, painter: QPainter) -> None:
        live = self.tally == "Live"
        if self.tally:
            painter.setPen(
                QPen(self._colour, 3 if live else 2, Qt.PenStyle.SolidLine if live else Qt.PenStyle.DashLine)
            )
            painter.drawRect(QRectF(self.rect()).adjusted(1, 1, -1, -1))
            fill = QColor(theme().playhead) if live else QColor(0, 0, 0, 190)
            self.paint_badge(painter, self.tally, Qt.Corner.TopRightCorner, fill, QColor("white"))
        self.paint_badge(
            painter,
            f"{self._number}  {self.name}",
            Qt.Corner.BottomLeftCorner,
            self._colour,
            ON_CAMERA_COLOUR,
        )


class AngleMonitors(QWidget):
    chosen = Signal(int)  # The camera's place among those with a picture.

    def __init__(self, session: Session, proxies: Proxies, player: Player, decoders: DecoderPool) -> None:
        super().__init__()
        self._decoders = decoders
        configured(self, accessibleName="Cameras")
        self._session, self._proxies, self._player = session, proxies, player
        self.screens: list[AngleScreen] = []
        self.setMinimumWidth(160)
        session.changed.connect(self._rebuild)
        proxies.changed.connect(self._close_files)
        for signal in (session.playhead_moved, player.state_changed, proxies.changed):
            signal.connect(self._refresh)

    def stop(self) -> None:
        while self.screens:
            screen = self.screens.pop()
            screen.stills.close()
            screen.deleteLater()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self._refresh()

    def _close_files(self) -> None:
        for screen in self.screens:
            screen.stills.close_files()

    def _rebuild(self) -> None:
        colours = camera_colours(self._session.project) if self._session.is_open else {}
        colours = colours if len(colours) > 1 else {}
        if list(colours) != [screen.name for screen in self.screens]:
            self.stop()
            for index, (name, colour) in enumerate(colours.items()):
                screen = AngleScreen(name, index + 1, colour, self._decoders)
                screen.chosen.connect(partial(self.chosen.emit, index))
                screen.setParent(self)
                screen.show()
                self.screens.append(screen)
            self._arrange()
        self._refresh()

    def _arrange(self) -> None:
        """In the grid that makes 16:9 tiles largest."""
        count = len(self.screens)

        def tile_width(columns: int) -> int:
            return min(self.width() // columns, self.height() // math.ceil(count / columns) * 16 // 9)

        if count:
            columns = max(range(1, count + 1), key=tile_width)
            width, height = tile_width(columns), tile_width(columns) * 9 // 16
            left = (self.width() - width * columns + _GAP) // 2
            top = (self.height() - height * math.ceil(count / columns) + _GAP) // 2
            for index, screen in enumerate(self.screens):
                screen.setGeometry(
                    left + index % columns * width,
                    top + index // columns * height,
                    width - _GAP,
                    height - _GAP,
                )

    def _refresh(self) -> None:
        if not self.screens:
            return
        project, time = self._session.project, self._session.playhead
        angle = shot.angle if (shot := self._session.shot) else project.angle_at(time)
        tallies = {angle.runner_up: "Runner-up", angle.camera: "Live"} if angle else {}
        for screen in self.screens:
            source = project.camera(screen.name)
            camera = self._proxies.for_playback(source)
            screen.stills.forget()
            clip, screen.wanted = camera.clip_at(time), False
            is_rolling = time in clip.span.snapped(project.timeline.rate)
            if (tally := tallies.get(screen.name, "") * is_rolling) != screen.tally:
                screen.tally = tally
                screen.update()
            if not is_rolling:
                screen.show_note("Not rolling")
            elif (offline := self._proxies.offline.paths) and source.clip_at(time).media.path in offline:
                screen.show_note("Offline")
            elif self._player.speed and needs_proxy(clip.media):
                screen.show_note("Plays once its preview is ready")  # The program needs the processor.
            else:
                screen.wanted = True
                screen.expect_picture()
                screen.stills.fetch(partial(whole_picture, camera, time, screen.box), screen.arrived)

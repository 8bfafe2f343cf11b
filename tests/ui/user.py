"""Someone at the window, with a mouse and a keyboard."""

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit

from tests.footage import read_stamp

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SLOW_MILLISECONDS = 240_000


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3]


def stamp_of(image):
    return None if image.isNull() else read_stamp(pixels_of(image))


class User:
    def __init__(self, window, qtbot):
        self.window, self.session, self._qtbot = window, window.session, qtbot

    @property
    def cut(self):
        """Each shot's first frame, the frame after its last, and its camera."""
        rate = self.session.project.timeline.rate
        return [(s.span.start * rate, s.span.end * rate, s.camera) for s in self.session.project.shots]

    @property
    def frame(self):
        return self.session.playhead * self.session.project.timeline.rate

    def wait(self, condition, milliseconds=20_000):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=milliseconds)

    def wait_for_jobs(self):
        self.wait(lambda: not self.window.jobs.running, SLOW_MILLISECONDS)

    def open(self, project):
        self.session.open(project, None, saved=False)
        self.wait(self.window.timeline.isVisible)
        self._qtbot.wait(30)

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        offer = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, data, LEFT, NO_KEYS
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(300, 200), *offer))
        QApplication.sendEvent(self.window, dropped := QDropEvent(QPointF(300, 200), *offer))
        assert dropped.dropAction() is Qt.DropAction.CopyAction

    def drop_instead(self, *paths):
        """In the place of the open project."""
        if paths[0].suffix == ".cutaway":
            self.drop(*paths)
            self.click("Close and open")
        else:
            self.press("Ctrl+N")
            self.dialog(QFileDialog).filesSelected.emit([str(path) for path in paths])
            self.dialog(QFileDialog).reject()
            self._qtbot.wait(30)

    def press(self, keys, within=None):
        """Keys are separated by spaces, and go to whatever has the focus."""
        window = within or self.window
        if QApplication.activeWindow() is not window:
            window.activateWindow()
            self.wait(lambda: QApplication.activeWindow() is window)
        for key in keys.split():
            QTest.keySequence(window.focusWidget() or window, QKeySequence(key))
        QApplication.processEvents()

    def click(self, text, within=None):
        def found():
            buttons = (within or self.window).findChildren(QAbstractButton)
            return [
                b
                for b in buttons
                if b.isVisible() and b.isEnabled() and b.text().replace("&", "").startswith(text)
            ]

        self.wait(found)
        QTest.mouseClick(found()[-1], LEFT, pos=QPoint(8, found()[-1].height() // 2))
        QApplication.processEvents()

    @property
    def film(self):
        """As `cut`, with each shot's speed."""
        return [
            (*frames, shot.speed) for frames, shot in zip(self.cut, self.session.project.shots, strict=True)
        ]

    @property
    def film_frame(self):
        return self.session.place.output_time * self.session.project.timeline.rate

    @property
    def message(self):
        return self.window.statusBar().currentMessage()

    def drag(self, widget, start, end, keys=NO_KEYS):
        self.hold(widget, start, end, keys)
        QTest.mouseRelease(widget, LEFT, keys, end)

    def hold(self, widget, start, end, keys=NO_KEYS):
        """A drag whose button is still down."""
        QTest.mousePress(widget, LEFT, keys, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(widget, point)
            self._qtbot.wait(25)

    def on_timeline(self, seconds, lane):
        return QPoint(round(self.window.timeline.view.x_of(seconds)), round(lane.center().y()))

    def dialog(self, kind):
        def found():
            return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]

        self.wait(found, SLOW_MILLISECONDS)
        return found()[-1]

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self._qtbot.wait(30)

    def choose(self, box, text):
        box.setCurrentIndex(box.findText(text))
        assert box.currentText() == text
        box.activated.emit(box.currentIndex())

    def paused_picture(self):
        self.wait(lambda: self.window.program.is_exact)
        return stamp_of(self.window.program.image)

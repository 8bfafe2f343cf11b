"""The transcript's text. Only what is in view is styled, so that an hour of words is as quick as a minute."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip

from ui.panels.word_layout import Mark, WordLayout
from ui.theme import faded, theme
from ui.widgets import configured, tooltip


class WordText(QPlainTextEdit):
    mark_clicked = Signal(object)  # What the mark is about.

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        configured(self, accessibleName="Transcript", mouseTracking=True)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.words = WordLayout((), {}, ())
        self.struck: Sequence[slice] = ()  # These two are of the words, and in their order.
        self.found: Sequence[slice] = ()
        self.spoken = -1
        self._pressed: Mark | None = None
        # Styling can move the scroll bar, and Qt crashes if that styles the text again from within.
        self._restyling = QTimer(self, singleShot=True, interval=0)
        self._restyling.timeout.connect(self.restyle)
        self.verticalScrollBar().valueChanged.connect(lambda: self._restyling.start())

    @property
    def chosen(self) -> slice:
        """The selected words, or the one at the cursor."""
        cursor = self.textCursor()
        return self.words.words_between(cursor.selectionStart(), cursor.selectionEnd())

    def set_words(self, words: WordLayout) -> None:
        """It stays scrolled to the same place, and the cursor stays at the same word."""
        bar, block, at = self.verticalScrollBar(), self.firstVisibleBlock(), self.chosen.start
        paragraph, line = block.blockNumber(), bar.value() - block.firstLineNumber()
        self.words, self.struck, self.found, self.spoken = words, (), (), -1
        with QSignalBlocker(self):
            self.setPlainText(words.text)
            if at < len(words.starts):
                self.setTextCursor(self._cursor(words.starts[at], words.starts[at]))
        block = self.document().findBlockByNumber(min(paragraph, self.blockCount() - 1))
        self.blockBoundingRect(block)  # Qt counts a paragraph as one line until it is laid out.
        bar.setValue(block.firstLineNumber() + line)

    def select(self, words: slice) -> None:
        self.setTextCursor(self._cursor(self.words.starts[words.start], self.words.ends[words.stop - 1]))

    def reveal(self, index: int) -> None:
        cursor = self._cursor(self.words.starts[index], self.words.starts[index])
        if not self.viewport().rect().contains(self.cursorRect(cursor)):
            block = cursor.block()
            line = block.layout().lineForTextPosition(cursor.positionInBlock())
            self.verticalScrollBar().setValue(
                block.firstLineNumber() + (line.lineNumber() if line.isValid() else 0) - 2
            )

    def restyle(self) -> None:
        self.setExtraSelections(list(self._styles()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._restyling.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = (
            self._mark_at(event.position().toPoint()) if event.button() is Qt.MouseButton.LeftButton else None
        )
        if not self._pressed:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_mark = self._mark_at(event.position().toPoint())
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_on_mark else Qt.CursorShape.IBeamCursor
        )
        if not self._pressed:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if not pressed:
            super().mouseReleaseEvent(event)
        elif pressed == self._mark_at(event.position().toPoint()):
            self.mark_clicked.emit(pressed.about)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        if not (mark := self._mark_at(event.pos())):
            QToolTip.hideText()
        elif isinstance(mark.about, str):
            QToolTip.showText(event.globalPos(), "Click to name this speaker.", self)
        else:
            QToolTip.showText(
                event.globalPos(), tooltip(f"{mark.about.reason} Click to bring it back."), self
            )
        return True

    def _mark_at(self, point: QPoint) -> Mark | None:
        """The nearest position may be far from the pointer, beyond the end of a line."""
        position = self.cursorForPosition(point).position()
        for mark in self.words.marks_between(position - 1, position + 1):
            first, last = (self.cursorRect(self._cursor(end, end)) for end in (mark.start, mark.end))
            if first.united(last).contains(point):
                return mark
        return None

    def _styles(self) -> Iterator[QTextEdit.ExtraSelection]:
        words, viewport = self.words, self.viewport().rect()
        # Whole paragraphs, since a line at the edge is partly in view.
        last = self.cursorForPosition(viewport.bottomRight()).block()
        start, end = self.firstVisibleBlock().position(), last.position() + last.length()
        shown = words.words_between(start, end)
        struck = _format(faded(theme().dim, 0.7))
        struck.setFontStrikeOut(True)
        spoken = [slice(self.spoken, self.spoken + 1)] if self.spoken >= 0 else []
        for ranges, text_format in (
            (self.struck, struck),
            (self.found, _format(None, faded(theme().match, 0.35))),
            (spoken, _format(None, faded(theme().accent, 0.4))),
        ):
            first = bisect_right(ranges, shown.start, key=lambda one: one.stop)
            for one in ranges[first : bisect_left(ranges, shown.stop, key=lambda one: one.start)]:
                yield self._styled(words.starts[one.start], words.ends[one.stop - 1], text_format)
        name, reason = (
            _format(QColor(theme().accent)),
            _format(QColor(theme().highlight), faded(theme().highlight, 0.16)),
        )
        for mark in words.marks_between(start, end):
            yield self._styled(mark.start, mark.end, name if isinstance(mark.about, str) else reason)

    def _styled(self, start: int, end: int, text_format: QTextCharFormat) -> QTextEdit.ExtraSelection:
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = self._cursor(start, end), text_format
        return selection

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor


def _format(ink: QColor | None, fill: QColor | None = None) -> QTextCharFormat:
    made = QTextCharFormat()
    if ink is not None:
        made.setForeground(ink)
    if fill is not None:
        made.setBackground(fill)
    return made

"""The transcript: click a word to go to it, or select words to drop or keep them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTextEdit

from app.base.time import Span
from app.edit import operations
from app.edit.project import Project, Word
from app.edit.words import correct_words
from ui import tasks
from ui.dialogs.messages import ask_text, choose_files
from ui.documents import Documents
from ui.panels.panel import Panel
from ui.session import Session
from ui.theme import faded, theme
from ui.widgets import button, column, configured, label, row, widget_with

_PARAGRAPH_PAUSE_SECONDS = 1.2
_LONGEST_PARAGRAPH_WORDS = 120
_MARGIN_SECONDS = 0.15  # Word times are not exact, so a span takes in some of the pause on each side.


class Transcript(Panel):
    def __init__(self, session: Session, documents: Documents) -> None:
        super().__init__("Words", session)
        self._documents = documents
        self._words: tuple[Word, ...] = ()
        self._positions = [0]  # Where each word starts in the text, and where the last ends.
        self._current, self._struck = -1, list[QTextEdit.ExtraSelection]()
        self.text = configured(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), accessibleName="Transcript"
        )
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.text.cursorPositionChanged.connect(self._go_to_cursor)
        self.text.selectionChanged.connect(self._go_to_cursor)
        self.search = configured(
            QLineEdit(placeholderText="Find words", clearButtonEnabled=True), accessibleName="Find words"
        )
        self.search.returnPressed.connect(self._find)
        self.buttons = {
            "Drop": button("Drop", partial(self._edit_span, "Drop words", operations.drop)),
            "Keep": button("Keep", partial(self._edit_span, "Keep words", operations.keep)),
            "Correct": button("Correct…", self._correct),
        }
        self._filled = widget_with(column(self.search, self.text, row(*self.buttons.values())))
        self._transcribe_button = button("Transcribe", partial(self._transcribe, None), primary=True)
        self._why_empty = label(kind="dim", wrap=True)
        from_file = button(
            "Open SRT or WebVTT…",
            partial(
                choose_files,
                self,
                "Open a transcript",
                "*.srt *.vtt",
                lambda paths: self._transcribe(paths[0]),
            ),
        )
        self._empty = widget_with(column(self._why_empty, self._transcribe_button, from_file, None))
        self.set_contents(column(self._filled, self._empty))
        session.playhead_moved.connect(self._follow_playhead)
        session.marks_changed.connect(self._follow_marks)

    def show_project(self, project: Project) -> None:
        self._filled.setVisible(bool(project.words))
        self._empty.setVisible(not project.words)
        self._empty.setEnabled(self._session.editable)
        self._transcribe_button.setVisible(bool(project.sound))
        self._why_empty.setText(
            "No words yet. With a transcript you can search the footage and cut it by its words."
            if project.sound
            else "This footage has no sound."
        )
        if project.words is not self._words:
            self._set_words(project.words)
        text_format = QTextCharFormat()
        text_format.setFontStrikeOut(True)
        text_format.setForeground(faded(theme().dim, 0.7))
        dropped = Span(Fraction(0), project.take_duration).without(keep.span for keep in project.keeps)
        ranges = (
            [bisect_left(self._words, float(t), key=_middle) for t in (span.start, span.end)]
            for span in dropped
        )
        self._struck = [self._selection(first, end, text_format) for first, end in ranges if first < end]
        self._current = -2  # No word's index, so that the highlights are applied again.
        self._follow_playhead()

    def _set_words(self, words: tuple[Word, ...]) -> None:
        parts, self._positions, in_paragraph = [], [0], 0
        for before, word in zip((None, *words), words, strict=False):
            breaks = before and (
                word.start - before.end > _PARAGRAPH_PAUSE_SECONDS or in_paragraph > _LONGEST_PARAGRAPH_WORDS
            )
            in_paragraph = 0 if breaks else in_paragraph + 1
            parts.append("\n" + word.text.lstrip() if breaks else word.text if before else word.text.lstrip())
            self._positions.append(self._positions[-1] + len(parts[-1].encode("utf-16-le", "replace")) // 2)
        scrolled, self._words = self.text.verticalScrollBar().value(), ()
        self.text.setPlainText("".join(parts))
        self.text.verticalScrollBar().setValue(scrolled)
        self._words = words

    def _follow_playhead(self) -> None:
        half_a_frame = 0.5 / self._session.project.timeline.rate
        current = (
            bisect_right(
                self._words, float(self._session.playhead) + half_a_frame, key=lambda word: word.start
            )
            - 1
        )
        if current == self._current or not self._is_on_top:
            return
        self._current, text_format = current, QTextCharFormat()
        text_format.setBackground(faded(QColor(theme().accent), 0.4))
        spoken = [self._selection(current, current + 1, text_format)] if current >= 0 else []
        self.text.setExtraSelections([*self._struck, *spoken])
        if spoken and not self.text.viewport().rect().contains(self.text.cursorRect(spoken[0].cursor)):
            block = spoken[0].cursor.block()
            line = block.layout().lineForTextPosition(spoken[0].cursor.positionInBlock())
            self.text.verticalScrollBar().setValue(
                block.firstLineNumber() + (line.lineNumber() if line.isValid() else 0) - 2
            )

    def _follow_marks(self) -> None:
        cursor = self.text.textCursor()
        if cursor.hasSelection() and self._words and self._session.marked != self._chosen_span():
            cursor.clearSelection()
            with QSignalBlocker(self.text):
                self.text.setTextCursor(cursor)

    def _selection(self, first: int, end: int, text_format: QTextCharFormat) -> QTextEdit.ExtraSelection:
        cursor = QTextCursor(self.text.document())
        cursor.setPosition(self._positions[first] + (first > 0 and self._words[first].text.startswith(" ")))
        cursor.setPosition(self._positions[end], QTextCursor.MoveMode.KeepAnchor)
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = cursor, text_format
        return selection

    def _chosen(self) -> slice:
        """The selected words, or the one at the cursor. A word's position is that of the space before it."""
        cursor, last = self.text.textCursor(), len(self._words) - 1
        selected = cursor.hasSelection()
        first = min(max(bisect_right(self._positions, cursor.selectionStart() - (not selected)) - 1, 0), last)
        end = bisect_left(self._positions, cursor.selectionEnd() - 1) if selected else 0
        return slice(first, min(max(end, first + 1), last + 1))

    def _go_to_cursor(self) -> None:
        """Selected words are the marked range, so that the keys drop and keep just them."""
        if self._words:
            self._session.seek(self._words[self._chosen().start].start)
            span = self._chosen_span() if self.text.textCursor().hasSelection() else None
            self._session.set_marks(span.start if span else None, span.end if span else None)

    def _find(self) -> None:
        if not self.text.find(self.search.text()):
            found = self.text.document().find(self.search.text())
            if found.isNull():
                self._session.said.emit(f"Nobody says “{self.search.text()}”.")
            else:
                self.text.setTextCursor(found)

    def _edit_span(self, name: str, operation: Callable[[Project, Span], Project]) -> None:
        self._session.edit(name, lambda project: operation(project, self._chosen_span()))

    def _chosen_span(self) -> Span:
        chosen, words = self._chosen(), self._words
        start, end = words[chosen.start].start, words[chosen.stop - 1].end
        start -= (
            min(_MARGIN_SECONDS, max(start - words[chosen.start - 1].end, 0) / 2)
            if chosen.start
            else _MARGIN_SECONDS
        )
        end += min([_MARGIN_SECONDS, *(max(word.start - end, 0) / 2 for word in words[chosen.stop :][:1])])
        return Span(Fraction(start), Fraction(end)).snapped(self._session.project.timeline.rate)

    def _correct(self) -> None:
        chosen = self._chosen()

        def correct(text: str) -> None:
            self._session.edit("Correct words", partial(correct_words, which=chosen, text=text))

        ask_text(
            self, "What is really said?", "".join(word.text for word in self._words[chosen]).strip(), correct
        )

    def _transcribe(self, transcript: Path | None) -> None:
        self._documents.rework("Transcribe", tasks.Transcribe(self._session.committed, transcript))


def _middle(word: Word) -> float:
    return (word.start + word.end) / 2

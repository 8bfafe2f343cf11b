"""Finding words in the transcript, and replacing them."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from app.edit.project import Word
from app.edit.words import Match, find, replace_matches
from ui.panels.word_text import WordText
from ui.session import Session
from ui.widgets import button, check_box, column, configured, label, row, widget_with


class WordSearch(QWidget):
    def __init__(self, session: Session, text: WordText) -> None:
        super().__init__()
        self._session, self._text = session, text
        self._words: Sequence[Word] = ()
        self._matches: list[Match] = []
        self._current: int | None = None  # The match that the user has gone to.
        self.field = configured(
            QLineEdit(placeholderText="Find words", clearButtonEnabled=True), accessibleName="Find words"
        )
        self.field.textChanged.connect(self._search)
        self.field.returnPressed.connect(partial(self._go, 1))
        back = QShortcut("Shift+Return", self.field, context=Qt.ShortcutContext.WidgetShortcut)
        back.activated.connect(partial(self._go, -1))
        self.count = label(kind="dim")
        self.replacement = configured(
            QLineEdit(placeholderText="Replace with"), accessibleName="Replace with"
        )
        self.replacement.returnPressed.connect(self._replace_one)
        self._whole = configured(check_box("Whole words", lambda _: self._search()), checked=True)
        self._case = check_box("Match case", lambda _: self._search())
        self._buttons = button("Replace", self._replace_one), button("All", self._replace_all)
        self._replacing = widget_with(
            column(row(self.replacement, *self._buttons), row(self._whole, self._case, None))
        )
        self._replacing.hide()
        self._opener = button("Replace…", lambda: self.start(replacing=self._replacing.isHidden()))
        self.setLayout(column(row(self.field, self.count, self._opener), self._replacing))
        self.setFocusProxy(self.field)

    def start(self, *, replacing: bool) -> None:
        self._replacing.setVisible(replacing)
        self._opener.setText("Done" if replacing else "Replace…")
        self.field.setFocus()
        self.field.selectAll()
        self._search()

    def follow_words(self, words: Sequence[Word]) -> None:
        self._words = words
        self._search()

    def _search(self) -> None:
        """Finding takes part of a word too. Replacing does so only if asked, or "um" would spoil "number"."""
        replacing = not self._replacing.isHidden()
        self._matches = find(
            self._words,
            self.field.text(),
            match_case=replacing and self._case.isChecked(),
            whole_words=replacing and self._whole.isChecked(),
        )
        self._current = None
        self._text.found = [match.words for match in self._matches]
        self._text.restyle()
        self._show_count()

    def _show_count(self) -> None:
        place = "" if self._current is None else f"{self._current + 1} of "
        self.count.setText(f"{place}{len(self._matches)}" if self.field.text().strip() else "")
        for one in self._buttons:
            one.setEnabled(bool(self._matches))

    def _go(self, step: int, from_word: int | None = None) -> None:
        if not self._matches:
            self._session.said.emit(f"Nobody says “{self.field.text()}”.")
            return
        if self._is_at_match() and self._current is not None:
            index = self._current + step
        else:
            at = self._text.chosen.start if from_word is None else from_word
            index = bisect_left(self._matches, at, key=lambda match: match.words.start) - (step < 0)
        self._current = index % len(self._matches)
        self._text.select(self._matches[self._current].words)
        self._show_count()

    def _is_at_match(self) -> bool:
        return self._current is not None and self._matches[self._current].words == self._text.chosen

    def _replace_one(self) -> None:
        """The first press only goes to a match, so that nothing is replaced unseen."""
        if self._current is None or not self._is_at_match():
            self._go(1)
            return
        match, count = self._matches[self._current], len(self._words)
        if self._replace([match]) and self._matches:
            self._go(1, match.words.stop + len(self._words) - count)

    def _replace_all(self) -> None:
        self._replace(self._matches)

    def _replace(self, matches: Sequence[Match]) -> bool:
        return self._session.change(
            f"Replace “{self.field.text().strip()}”",
            partial(replace_matches, matches=matches, text=self.replacement.text()),
            done=f"Replaced in {len(matches)} place{'s' * (len(matches) > 1)}.",
            futile="The words are that already.",
        )

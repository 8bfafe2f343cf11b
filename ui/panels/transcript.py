"""The transcript: click a word to go to it, or select words to drop, keep or correct them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QSignalBlocker

from app.base.time import Span, merged
from app.edit import operations
from app.edit.cleanups import cleaned_out
from app.edit.mix import speaker_name
from app.edit.moments import Cleanup
from app.edit.project import Project, Word
from app.edit.words import correct_words
from ui.dialogs.messages import ask_text
from ui.panels.cleaning import CleaningBox
from ui.panels.panel import Panel
from ui.panels.word_layout import WordLayout, middle
from ui.panels.word_search import WordSearch
from ui.panels.word_text import WordText
from ui.session import Session
from ui.sound import Sound
from ui.widgets import button, column, label, row, widget_with
from ui.words import Words

_MARGIN_SECONDS = 0.15  # Word times are not exact, so a span takes in some of the pause on each side.


class Transcript(Panel):
    def __init__(self, session: Session, words: Words, sound: Sound) -> None:
        super().__init__("Words", session)
        self._commands, self._sound = words, sound
        self._words: tuple[Word, ...] = ()
        self._laid_out: object = None
        self._spoken = -1
        self.cleaning, self.text = CleaningBox(words), WordText()
        self.text.cursorPositionChanged.connect(self._go_to_cursor)
        self.text.selectionChanged.connect(self._go_to_cursor)
        self.text.mark_clicked.connect(self._use_mark)
        self.search = WordSearch(session, self.text)
        self.buttons = {
            "Drop": button("Drop", partial(self._edit_span, "Drop words", operations.drop)),
            "Keep": button("Keep", partial(self._edit_span, "Keep words", operations.keep)),
            "Correct": button("Correct…", self.correct),
            "Language": button("Language…", words.choose_recognition),
        }
        self.buttons["Language"].setToolTip("Transcribe again, in another language or with a larger Whisper.")
        self._filled = widget_with(column(self.search, self.text, row(*self.buttons.values())))
        self._recognising = widget_with(
            column(
                button("Transcribe", words.transcribe, primary=True),
                button("Choose the language or the model…", words.choose_recognition),
            )
        )
        self._why_empty = label(kind="dim", wrap=True)
        from_file = button("Open SRT or WebVTT…", words.choose_transcript)
        self._empty = widget_with(column(self._why_empty, self._recognising, from_file, None))
        self.set_contents(column(self._filled, self._empty, self.cleaning))
        session.playhead_moved.connect(self._follow_playhead)
        session.marks_changed.connect(self._follow_marks)
        session.edited.connect(self._follow_words)

    def show_project(self, project: Project) -> None:
        session, cleaned = self._session, cleaned_out(project)
        self._filled.setVisible(bool(project.words or cleaned))
        self._empty.setVisible(not (project.words or cleaned))
        for part in (self._empty, self.cleaning, *self.buttons.values()):
            part.setEnabled(session.editable)
        for part in (self._recognising, self.cleaning):
            part.setVisible(bool(project.sound))
        self._why_empty.setText(
            "No words yet. With a transcript you can search the footage and cut it by its words."
            if project.sound
            else "This footage has no sound."
        )
        if not (session.busy and session.history):  # Keep showing the setting that the job is applying.
            self.cleaning.show_project(project, cleaned)
        names = {one: speaker_name(project.mix, one) for one in (project.mix.speakers if project.mix else ())}
        self._words = project.words
        if (contents := (project.words, names, cleaned)) != self._laid_out:
            self._laid_out = contents
            self.text.set_words(WordLayout(*contents))
            self.search.follow_words(project.words)
        kept = merged(keep.span for keep in project.keeps)
        edges = [0.0, *(float(time) for span in kept for time in (span.start, span.end)), float("inf")]
        places = [bisect_left(self._words, time, key=middle) for time in edges]
        self.text.struck = [slice(a, b) for a, b in zip(places[::2], places[1::2], strict=True) if a < b]
        self._follow_playhead()
        self.text.restyle()

    def correct(self) -> None:
        if not self._words or not self._is_on_top:
            self._session.said.emit("Select the words in the Words panel first.")
            return
        chosen = self.text.chosen

        def correct(text: str) -> None:
            self._session.edit("Correct words", partial(correct_words, which=chosen, text=text))

        ask_text(
            self, "What is really said?", "".join(word.text for word in self._words[chosen]).strip(), correct
        )

    def _follow_words(self) -> None:
        """At once, since the next replacement is found among the new words."""
        if self._is_on_top and self._session.is_open and self._session.project.words is not self._words:
            self.show_project(self._session.project)

    def _use_mark(self, about: Cleanup | str) -> None:
        if isinstance(about, str):
            self._sound.name_speaker(about)
        else:
            self._commands.bring_back(about)

    def _follow_playhead(self) -> None:
        if not self._is_on_top:
            return
        time = float(self._session.playhead) + 0.5 / self._session.project.timeline.rate
        spoken = bisect_right(self._words, time, key=lambda word: word.start) - 1
        if spoken != self.text.spoken:
            self.text.spoken = spoken
            self.text.restyle()
        # An edit leaves the text where the user has scrolled it.
        if spoken != self._spoken and spoken >= 0:
            self.text.reveal(spoken)
        self._spoken = spoken

    def _follow_marks(self) -> None:
        cursor = self.text.textCursor()
        if cursor.hasSelection() and self._words and self._session.marked != self._chosen_span():
            cursor.clearSelection()
            with QSignalBlocker(self.text):
                self.text.setTextCursor(cursor)

    def _go_to_cursor(self) -> None:
        """Selected words are the marked range, so that the keys drop and keep just them."""
        if self._words:
            self._session.seek(self._words[self.text.chosen.start].start)
            span = self._chosen_span() if self.text.textCursor().hasSelection() else None
            self._session.set_marks(span.start if span else None, span.end if span else None)

    def _edit_span(self, name: str, operation: Callable[[Project, Span], Project]) -> None:
        if self._words:
            self._session.edit(name, lambda project: operation(project, self._chosen_span()))

    def _chosen_span(self) -> Span:
        chosen, words = self.text.chosen, self._words
        start, end = words[chosen.start].start, words[chosen.stop - 1].end
        start -= (
            min(_MARGIN_SECONDS, max(start - words[chosen.start - 1].end, 0) / 2)
            if chosen.start
            else _MARGIN_SECONDS
        )
        end += min([_MARGIN_SECONDS, *(max(word.start - end, 0) / 2 for word in words[chosen.stop :][:1])])
        return Span(Fraction(start), Fraction(end)).snapped(self._session.project.timeline.rate)

"""Speakers, find and replace, and cleaning, in the Words panel and the timeline."""

from dataclasses import replace

import pytest
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from app.edit.mix import Kind, Mix, Part, Source, TakeMix
from app.edit.moments import Blemish, Cleanup
from app.edit.project import Word
from tests.ui.user import LEFT
from ui.dialogs.speech import SpeechDialog
from ui.panels.word_layout import WordLayout
from ui.panels.word_text import WordText

SAID = [
    (0.5, "So"),
    (1, "😀"),
    (2.1, "um,"),
    (3, "number"),
    (3.5, "one."),
    (7, "Um"),
    (7.5, "yes"),
    (10, "yes."),
]


def cleanup(kind, reason, start, end):
    return Cleanup.rounded(kind, reason, (start, end), (start + 0.1, end - 0.1), (start - 0.1, end + 0.1))


@pytest.fixture
def panel(user, numbered):
    cleanups = (
        cleanup(Blemish.FILLER, "A filler: “um”", 2, 2.6),
        cleanup(Blemish.PAUSE, "A pause of 3.1 s, shortened.", 4.3, 6.7),
        cleanup(Blemish.FILLER, "A hesitation.", 8.7, 9.3),
    )
    parts = Part(1, Kind.OWN), Part(2, Kind.OWN)
    user.open(
        replace(
            numbered,
            words=tuple(Word(at, at + 0.4, f" {text}", "1" if at < 5 else "2") for at, text in SAID),
            mix=Mix(
                (Source(1, "a", speaker="Ana"), Source(2, "b")), (TakeMix(numbered.footage[0], parts, ()),)
            ),
            curves=replace(numbered.curves, moments=replace(numbered.curves.moments, cleanups=cleanups)),
        )
    )
    user.press("Ctrl+4")
    user.wait(user.window.transcript.search.field.hasFocus)
    user.press("Esc")
    return user.window.transcript


def struck(panel):
    return [one.cursor.selectedText() for one in panel.text.extraSelections() if one.format.fontStrikeOut()]


def test_each_drop_is_marked_with_its_reason_and_comes_back_with_a_click(user, panel):
    user.click("Clean up the speech", panel)
    user.wait(lambda: struck(panel) == ["um,"])
    assert " ".join(panel.text.toPlainText().split()) == (
        "Ana: So 😀 um, ↩ filler number one. ↩ pause of 3.1 s Speaker 2: Um yes ↩ hesitation yes."
    )
    assert float(user.session.project.output_duration) == pytest.approx(8.4, abs=0.1)
    assert user.window.action["clean"].isChecked()

    cursor = QTextCursor(panel.text.document())
    cursor.setPosition(panel.text.words.marks[1].start + 4)
    QTest.mouseClick(panel.text.viewport(), LEFT, pos=panel.text.cursorRect(cursor).center())
    user.wait(lambda: "filler" not in panel.text.toPlainText())
    assert not struck(panel) and user.session.project.shot_at(2.3)

    timeline = user.window.timeline
    QTest.mouseDClick(timeline, LEFT, pos=user.on_timeline(9, timeline.lanes.shots))
    QTest.mouseRelease(timeline, LEFT)
    assert user.session.project.shot_at(9) and not user.session.project.shot_at(5)
    user.click("Pauses", panel)
    assert user.session.project.output_duration == 12
    assert user.window.action["undo"].text() == "Undo Leave pauses in"


def test_replacing_takes_whole_words_and_is_one_step_of_undo(user, panel):
    def said():
        return "".join(word.text for word in user.session.project.words)

    before = said()
    user.press("Ctrl+F")
    user.wait(panel.search.field.hasFocus)
    QTest.keyClicks(panel.search.field, "um")
    user.press("Return Return")
    assert panel.search.count.text() == "2 of 3" and user.session.playhead == 3
    user.press("Ctrl+H")
    user.wait(lambda: panel.search.count.text() == "2")
    panel.search.replacement.setText("um um")
    user.click("All", panel)
    assert said() == " So 😀 um um, number one. um um yes yes."
    user.press("Esc Ctrl+Z")
    assert said() == before

    panel.search.field.setText("yes")
    panel.search.replacement.setText("yes sir")
    panel.search.replacement.setFocus()
    user.press("Return Return Return")
    assert said().endswith(" Um yes sir yes sir.")


def test_the_language_and_the_model_go_to_the_job(user, panel, monkeypatch):
    started = []
    monkeypatch.setattr(user.window.documents, "rework", lambda name, task: started.append(task.project))
    user.click("Language", panel)
    dialog = user.dialog(SpeechDialog)
    user.choose(dialog.language, "German")
    dialog.model.setCurrentIndex(dialog.model.count() - 1)
    user.click("Transcribe", dialog)
    assert [(one.language, one.speech_model) for one in started] == [("de", "turbo")]


def test_an_hour_of_words_is_styled_only_where_it_is_scrolled_to(qtbot):
    qtbot.addWidget(text := WordText())
    text.resize(330, 270)
    text.show()
    words = [Word(n / 3, n / 3 + 0.3, f" {n}", str(n // 30 % 2)) for n in range(10_000)]
    text.set_words(WordLayout(words, {"0": "Ana", "1": "Ben"}, ()))
    text.struck = [slice(n, n + 1) for n in range(0, 10_000, 10)]
    for index in (5000, 9990, 1000):
        text.reveal(index)
        qtbot.waitUntil(lambda: str(index) in [one.cursor.selectedText() for one in text.extraSelections()])  # noqa: B023
        assert len(text.extraSelections()) < 50

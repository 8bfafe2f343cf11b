"""The sources' lanes, and what the monitor and the export then hear."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLineEdit

from app.base.progress import Notice, ignore_progress
from app.base.time import Span
from app.edit import mixing, operations
from app.edit.mix import Given
from app.workflows.export import export
from app.workflows.mixing.mix import with_mix
from tests.app.workflows.test_mixing import LAPELS, ROOM, TALK, TIME, hiss, write
from tests.footage import make_project
from tests.ui.monitors.test_playback import RecordingOutput
from tests.ui.user import LEFT, pixels_of
from ui import tasks
from ui.dialogs.export import ExportDialog
from ui.dialogs.shortcuts import ShortcutsDialog

CAM, HOST, GUEST = 1, 2, 3


def mixed(folder, **recorders):
    files = {"cam": write(folder / "cam.mov", [ROOM])}
    files |= {name: write(folder / f"{name}.wav", [sound]) for name, sound in recorders.items()}
    return with_mix(make_project(files, rate=25), ignore_progress)


@pytest.fixture(scope="module")
def interview(tmp_path_factory):
    return mixed(tmp_path_factory.mktemp("interview"), host=LAPELS[0], guest=LAPELS[1])


def is_drawn_open(user, source, seconds):
    timeline = user.window.timeline
    point = QPoint(round(timeline.view.x_of(seconds)), round(timeline.lanes.sources[source].top()))
    blue, _, red = pixels_of(timeline.grab().toImage())[point.y(), point.x()].astype(int)
    return blue - red > 20


def test_a_lane_shows_when_its_source_is_open_and_a_range_can_be_given(user, interview):
    user.open(interview)
    timeline = user.window.timeline
    user.wait(lambda: timeline.sound.waveforms.heights.keys() == {CAM, HOST, GUEST})
    assert list(timeline.lanes.sources) == [HOST, GUEST]
    assert [is_drawn_open(user, one, at) for at in (2, 6) for one in (HOST, GUEST)] == [
        True,
        False,
        False,
        True,
    ]

    QTest.mouseClick(timeline, LEFT, pos=QPoint(20, round(timeline.lanes.spares.center().y())))
    assert user.window.action["all_sources"].isChecked()
    QTest.mouseClick(timeline, LEFT, pos=user.on_timeline(1, timeline.lanes.sources[CAM]))
    user.session.set_marks(Fraction(1), Fraction(3))
    user.press("G Esc")
    assert user.session.project.mix.given == (Given(Span(Fraction(1), Fraction(3)), CAM),)
    assert user.window.action["undo"].text() == "Undo Give the range to cam"
    assert not is_drawn_open(user, HOST, 2)
    user.session.seek(2)
    user.press("Shift+G")
    assert user.session.project.mix == interview.mix


def test_a_range_of_the_film_is_given_in_each_of_its_shots(user, interview):
    user.open(operations.drop(interview, Span(Fraction(2), Fraction(5))))
    user.press("T")
    user.window.sound.select(GUEST)
    user.session.set_film_marks(Fraction(1), Fraction(3))
    user.press("G")
    assert [(one.span.start, one.span.end) for one in user.session.project.mix.given] == [(1, 2), (5, 6)]


def test_the_monitor_follows_mute_and_gain_while_it_plays(user, interview):
    user.open(interview)
    outputs, header = [], user.window.timeline.sound.headers[HOST]
    user.window.player.open_audio_output = lambda: outputs.append(RecordingOutput(0.01)) or outputs[-1]

    def level_db(count):
        user.wait(lambda: len(outputs) == count and len(outputs[-1].heard) > 8 * 8000)
        return 20 * np.log10(np.frombuffer(outputs[-1].heard[: 8 * 8000], np.float32).std())

    user.session.seek(1)
    user.press("Space")
    usual = level_db(1)
    QTest.mouseClick(header.mute, LEFT)
    assert level_db(2) < usual - 20
    user.press("K Ctrl+Z")
    assert not header.mute.isChecked()
    header.gain.setFocus()
    header.gain.selectAll()
    QTest.keyClicks(header.gain, "-12")
    user.press("Return")
    user.session.seek(1)
    user.press("Space")
    assert level_db(3) == pytest.approx(usual - 12, abs=0.5)


def test_a_forgotten_solo_is_pointed_out_by_the_export(user, interview, tmp_path):
    user.open(interview)
    QTest.mouseClick(user.window.timeline.sound.headers[GUEST].solo, LEFT)
    said = []
    export(user.session.project, tmp_path / "out.wav", overwrite=False, on_progress=said.append)
    assert Notice("Solo is on, so only guest can be heard, in an export too.") in said
    user.press("Ctrl+E")
    dialog = user.dialog(ExportDialog)
    assert dialog.solo_warning.isVisible() and "only guest" in dialog.solo_warning.text()
    user.click("Turn solo off", dialog)
    assert user.session.project.mix == interview.mix and not dialog.solo_warning.isVisible()


def test_analysis_hears_everyone_in_spite_of_a_solo(interview, monkeypatch):
    analysed, solo = [], mixing.set_solo(interview, GUEST, True)
    monkeypatch.setattr(tasks, "cut_again", lambda project, on_progress: analysed.append(project) or project)
    assert tasks.CutAgain(solo).run(ignore_progress) == solo
    assert analysed == [interview]


def test_a_speaker_is_named_and_the_keys_are_listed(user, interview):
    user.open(interview)
    header = user.window.timeline.sound.headers[GUEST]
    QTest.mouseDClick(header, LEFT, pos=QPoint(12, 6))
    user.dialog(QDialog).findChild(QLineEdit).setText("<b>Ana</b>")
    user.click("OK")
    assert header.name.text() == user.session.project.mix.source(GUEST).speaker == "<b>Ana</b>"
    user.press("F1")
    assert user.dialog(ShortcutsDialog).items["give"].text(1) == "G"
    keys = [key.toString() for action in user.window.action.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_a_dropout_is_shown_in_both_lanes_and_one_plain_source_has_one_lane(user, tmp_path):
    project = mixed(tmp_path, rec=(TALK + hiss(1e-4, 1)) * (TIME < 8.5))
    user.open(project)
    timeline = user.window.timeline
    assert [one.note_at(10) for one in timeline.sound.shown.values()] == ["Stands in for rec", "No sound"]
    user.open(with_mix(replace(project, cameras=project.cameras[:1], sound=()), ignore_progress))
    assert not timeline.lanes.sources and not timeline.sound.headers and timeline.lanes.sound.height() > 20
    user.wait(lambda: timeline.sound.waveforms.heights.keys() == {0})

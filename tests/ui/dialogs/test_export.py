"""Exporting from the window, and reading an edit back."""

import numpy as np

from app.edit import operations
from app.edit.decisions import Status
from app.edit.finish import Codec, Preset
from tests.footage import decode_sound, ffprobe, frame_numbers, make_clip, make_project, make_sound, noise
from ui.dialogs.export import ExportDialog


def test_a_video_with_music_is_exported_as_the_dialog_says(user, tmp_path):
    user.open(make_project(make_clip(tmp_path / "a.mp4", 2), keeps=[(1, 1.5), (0, 0.5)]))
    user.click("Export…")
    dialog = user.dialog(ExportDialog)
    user.choose(dialog.codec, "HEVC")
    user.choose(dialog.preset, "ProRes, for finishing")
    dialog.dissolve.stepUp()
    user.click("Choose…", dialog)
    user.choose_file(make_sound(tmp_path / "music.wav", noise(2)))
    user.wait(lambda: user.session.project.finish.music, 60_000)
    dialog.music_level.stepDown()
    finish = user.session.committed.finish
    assert (finish.preset, finish.codec, finish.dissolve_seconds, finish.music.level_db) == (
        Preset.PRORES,
        Codec.HEVC,
        0.25,
        -4,
    )

    user.click("Export…", dialog)
    user.choose_file(tmp_path / "cut")
    user.wait_for_jobs()
    assert [one["codec_name"] for one in ffprobe(tmp_path / "cut.mov")["streams"]] == ["prores", "pcm_s24le"]
    assert frame_numbers(tmp_path / "cut.mov")[::29] == [30, 14]
    assert np.isclose(decode_sound(tmp_path / "cut.mov")[4800:30000].std(), 0.1 * 10 ** (-4 / 20), rtol=0.1)


def test_a_timeline_goes_out_and_comes_back_as_one_step_to_undo(user, numbered, tmp_path):
    user.open(operations.choose_camera(numbered, numbered.shots[1].span, "c"))
    user.click("Export…")
    dialog = user.dialog(ExportDialog)
    user.choose(dialog.kind, "Premiere or Resolve (FCP7 XML)")
    assert not dialog.preset.isEnabled()
    user.click("Export…", dialog)
    user.choose_file(tmp_path / "cut")
    user.wait_for_jobs()

    user.open(numbered)
    user.window.exports.read_timeline()
    user.choose_file(tmp_path / "cut.xml")
    user.wait_for_jobs()
    assert user.cut == [(0, 120, "a"), (120, 240, "c"), (240, 360, "a")]
    assert [shot.status for shot in user.session.project.shots] == [
        Status.ACCEPTED,
        Status.OVERRIDDEN,
        Status.ACCEPTED,
    ]
    user.session.undo()
    assert user.session.project == numbered

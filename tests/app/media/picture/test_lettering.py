"""Burned captions, measured in the decoded export."""

from dataclasses import replace

import numpy as np
import pytest

from app.base.errors import OutputError
from app.edit.project import Word
from app.media.picture import fonts
from tests.app.media.checks import export
from tests.footage import (
    decode_frames,
    ffmpeg,
    make_project,
)


def burned(folder, text):
    """The frames at 0.1, 0.5 and 1.9 s of a grey clip in which `text` is said from 0.3 s."""
    if not (folder / "grey.mp4").exists():
        ffmpeg("-f lavfi -i color=gray:s=480x270:r=5:d=2", folder / "grey.mp4")
    project = replace(make_project(folder / "grey.mp4", rate=10), words=(Word(0.3, 1.0, text),))
    export(project, folder / "burned.mp4", burn_captions=True)
    return decode_frames(folder / "burned.mp4", (480, 270))[[1, 5, 19], :, :, 1].astype(int)


def test_burned_captions_show_while_spoken_and_are_easy_to_read(tmp_path):
    before, during, after = burned(tmp_path, "Whisk %{pts} the 'eggs'")
    assert np.ptp(before) < 4 and np.ptp(after) < 8
    rows, columns = np.nonzero(during > 200)
    assert rows.min() > 200 and np.ptp(rows) > 0.045 * 270 and abs(columns.mean() - 240) < 20
    assert np.median(during[rows.min() : rows.max(), columns.min() : columns.max()]) < 90, "on a dark band"


@pytest.mark.parametrize("texts", [("寿司を", "天丼が"), ("مرحبا", "شكرلك"), ("नमक", "जलप")])
def test_other_scripts_are_drawn_with_their_own_letters(tmp_path, texts):
    try:
        one, other = (burned(tmp_path, text)[1] for text in texts)
    except OutputError:
        pytest.skip("no font on this machine has this script")
    assert (np.abs(one - other) > 80).sum() > 40, "missing letters would all look alike"


def test_a_script_without_a_font_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "FOLDERS", ())
    with pytest.raises(OutputError, match=r"letters 司 寿.*Install"):
        burned(tmp_path, "Crème 寿司")
    assert np.array_equal(burned(tmp_path, "Crème🍣") > 200, burned(tmp_path, "Crème") > 200)

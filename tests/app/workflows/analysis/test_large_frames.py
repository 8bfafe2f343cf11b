import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.media.reading.probe import probe
from app.workflows.analysis import large_frames
from app.workflows.analysis.features import picture_features
from resources import SAMPLE_TAKE
from tests.footage import ffmpeg


def test_a_tripods_large_frames_need_no_second_decoding_and_equal_decoded_ones(tmp_path, monkeypatch):
    ffmpeg("-i", SAMPLE_TAKE[2], "-t 12 -an -r 30000/1001 -g 45 -preset ultrafast", tmp_path / "tripod.mp4")
    media = probe(tmp_path / "tripod.mp4")
    (pictures,) = picture_features([media], ignore_progress, for_tripods=True).values()
    times = pictures.times[large_frames.due_rows(pictures.times)].tolist()

    def read():
        with large_frames.large_frames([(media, times)], large_frames.OF_A_TRIPOD) as images:
            return np.array(list(images))

    with monkeypatch.context() as patch:
        patch.setattr(large_frames, "FrameReader", lambda *_, **__: pytest.fail("The file was opened again."))
        stored = read()
    assert len(stored) >= 4 and len(np.unique(stored, axis=0)) == len(stored)
    assert np.array_equal(stored, read())


@pytest.mark.parametrize("seconds_apart", [0.61, 0.77, 1, 1.25])
def test_a_tripod_is_looked_at_equally_often_wherever_its_keyframes_lie(seconds_apart):
    times = np.arange(0, 30, seconds_apart)
    assert times[large_frames.due_rows(times)] == pytest.approx(np.arange(1, 30, 2), abs=0.63)

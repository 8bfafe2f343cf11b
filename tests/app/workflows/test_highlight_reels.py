from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy import signal

from app.base.errors import ModelError
from app.base.progress import ignore_progress
from app.edit import operations, project_file
from app.edit.moments import ReelTaste
from app.media.audio.levels import LEVELS_A_SECOND, levels
from app.media.reading.probe import probe
from app.workflows.analysis import embeddings
from app.workflows.first_cut import cut_again, file_scores, first_cut
from app.workflows.importing.brief import Brief
from app.workflows.scoring.highlight_sound import bursts
from benchmarks.highlights import SPOILED
from benchmarks.highlights_footage import Piece, joined, share_kept
from resources import SAMPLE_TAKE
from tests.app.edit.keeps.reels import kept, span
from tests.app.media.reading.test_hilights import hmmt, with_user_data
from tests.footage import SAMPLE_RATE, data_folder, make_camera, make_sound, noise

FRONT, HEAD, _ = SAMPLE_TAKE
FROZEN = "trim=end_frame=1,tpad=stop_mode=clone:stop=119,noise=alls=4:allf=t"


def cut(paths, length=None, transcript=None, **taste):
    brief = Brief(length=length and Fraction(length), transcript=transcript, reel_taste=ReelTaste(**taste))
    return first_cut([make_camera("a", paths)], brief, on_progress=ignore_progress)


@pytest.fixture(scope="module")
def how_to(tmp_path_factory):
    """Work for 6 s, and a picture that does not move for 16 s. It is silent."""
    path = tmp_path_factory.mktemp("how_to") / "how_to.mp4"
    joined([Piece(HEAD, 8, 6), Piece(FRONT, 1, 1, FROZEN), Piece(FRONT, 1, 1, FROZEN)], path)
    return path


def test_a_spoiled_file_scores_low_and_gives_the_reel_nothing(tmp_path):
    good, bad = tmp_path / "good.mp4", tmp_path / "bad.mp4"
    joined([Piece(HEAD, 8, 9)], good)
    joined([Piece(HEAD, 4, 3, how) for how in SPOILED.values()], bad)
    low, high = file_scores([probe(bad), probe(good)], ReelTaste(), on_progress=ignore_progress)
    assert all(part.mean() < high.mean() - 0.5 for part in low.reshape(-1, 3))
    assert min(start for start, _ in kept(cut([bad, good], 7))) >= 12


def test_tightening_removes_the_wait_and_leaves_silent_work_and_speech(how_to, tmp_path):
    (transcript := tmp_path / "words.srt").write_text(
        "1\n00:00:15,000 --> 00:00:19,000\nNow we leave the tower alone, and let the glue dry for a day.\n"
    )
    project = cut(how_to, transcript=transcript, tighten=True)
    assert share_kept(project, 0, 6) == share_kept(project, 15, 19) == 1
    assert share_kept(project, 8.5, 14.5) == 0
    project_file.save(project, tmp_path / "a.cutaway")
    assert project_file.load(tmp_path / "a.cutaway") == project


def test_a_hilight_brings_even_a_dull_moment_in(how_to, tmp_path):
    (marked := tmp_path / "GX010001.MP4").write_bytes(how_to.read_bytes())
    assert share_kept(cut(how_to, 5), 15, 17) == 0
    project = cut(with_user_data(marked, hmmt(16500)), 5)
    assert share_kept(project, 15, 17) == 1
    assert "HiLight" in project.keeps[0].reason
    assert 13 <= project.curves.highlight.total().argmax() <= 18


def test_a_shout_is_a_burst_and_a_gust_is_not(tmp_path):
    sound, second = 0.05 * noise(40), SAMPLE_RATE
    wind = signal.sosfilt(
        signal.butter(2, 60, fs=second, output="sos"), np.random.default_rng(0).standard_normal(3 * second)
    )
    sound[10 * second : 13 * second] += 0.25 * wind / wind.std() * np.hanning(3 * second)
    sound[25 * second : 26 * second] += noise(1, seed=1)
    found = levels(probe(make_sound(tmp_path / "a.wav", sound)), 0)
    heard = bursts(*found[0, :, :2].T.reshape(2, -1, LEVELS_A_SECOND))
    assert heard[25] > 0.8
    assert np.delete(heard, [25, 26]).max() < 0.3


def test_an_action_is_kept_from_its_first_frame_to_its_last(tmp_path):
    data, path = data_folder(), tmp_path / "long.mp4"
    dull = Piece(data / "views/clips/exo_home2.mp4", 0, 9.4)
    _, place, _ = joined([dull, Piece(data / "action/dog_walk.mp4", 0, 8.3), dull], path)
    assert np.ravel(kept(cut(path, 8.5))) == pytest.approx(place, abs=0.05)


def test_a_query_steers_the_reel_around_locks_and_is_cached(how_to, monkeypatch):
    before = operations.keep(cut(how_to, 6), span(0, 2, 24))
    try:
        asked = replace(before, reel_taste=ReelTaste("A cartoon person standing behind a table"))
        found = cut_again(asked, on_progress=ignore_progress)
    except ModelError as error:
        pytest.skip(str(error))
    matches = np.array(found.curves.moments.matches)
    assert matches[7:].min() > matches[:5].max()
    assert found.keeps[0] == before.keeps[0]
    assert found.keeps[1].span.start >= 6
    assert "cartoon person" in found.keeps[1].reason
    monkeypatch.delattr(embeddings, "fetched")
    assert cut_again(asked, on_progress=ignore_progress) == found

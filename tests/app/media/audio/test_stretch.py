"""Sound at other speeds: its pitch, its timing, its joins, and where it is muted."""

import random
from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from app.edit.finish import Music
from app.edit.output.captions import captions
from app.edit.project import Word
from app.media.audio.mixdown import Mixdown
from app.media.audio.stretch import Stretch
from app.media.reading.probe import probe
from tests.app.media.checks import export, finished, mixed
from tests.app.media.export.random_films import with_speeds
from tests.footage import SAMPLE_RATE, decode_sound, make_clip, make_project, make_sound, noise


def tone(start, count, hertz=437):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(start, start + count) / SAMPLE_RATE)


def stereo(mono):
    return lambda start, count: np.repeat(mono(start, count)[:, None], 2, axis=1).astype(np.float32)


def pitch(sound):
    return np.abs(np.fft.rfft(sound, 4 * len(sound))).argmax() * SAMPLE_RATE / (4 * len(sound))


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("tone") / "a.mov"
    return make_clip(path, 6, sound=tone(0, 6 * SAMPLE_RATE), options="-c:a pcm_s16le")


def test_the_export_keeps_its_pitch_up_to_twice_the_speed_and_is_muted_beyond(clip, output):
    project = make_project(clip, keeps=[(0, 0.2), (0.2, 1), (1, 2.6), (2.6, 5)])
    export(with_speeds(project, "1/4", 1, 2, 3), output)
    sound = decode_sound(output)[: round(3.2 * SAMPLE_RATE), 0]
    *heard, muted = np.split(sound, 4)
    assert [pitch(part) for part in heard] == pytest.approx([437] * 3, abs=1.5)
    assert [part.std() for part in heard] == pytest.approx([0.354] * 3, abs=0.03)
    assert np.abs(muted[2048:]).max() < 1e-4
    assert np.abs(np.diff(sound)).max() < 1.3 * np.abs(np.diff(tone(0, 1000))).max(), "a click"


@pytest.mark.parametrize("speed", ["1/4", "3/4", "2"])
def test_a_long_tone_has_no_click_or_dip_where_sections_meet(speed):
    length = 11 * SAMPLE_RATE
    sound = Stretch(stereo(tone), Fraction(speed), length).read(0, length)[:, 0]
    assert np.abs(np.diff(sound)).max() < 1.05 * np.abs(np.diff(tone(0, 1000))).max()
    assert np.abs(sound).reshape(-1, 120).max(axis=1).min() > 0.47


@pytest.mark.parametrize("speed", ["1/4", "1/2", "3/2", "2"])
def test_sound_is_in_step_an_hour_into_a_keep(speed):
    speed, start, count = Fraction(speed), 3598 * SAMPLE_RATE, 4 * SAMPLE_RATE

    def bursts(start, count):
        """Their middles are half a second into each second of the film."""
        seconds = np.arange(start, start + count) / SAMPLE_RATE / float(speed)
        return tone(start, count) * (abs(seconds % 1 - 0.5) < 0.2)

    energy = Stretch(stereo(bursts), speed, 2 * start).read(start, count)[:, 0].reshape(4, -1) ** 2
    middles = energy @ np.arange(SAMPLE_RATE) / energy.sum(axis=1) / SAMPLE_RATE
    assert middles == pytest.approx([0.5] * 4, abs=1 / 50)


def test_any_seek_and_any_block_give_the_same_samples(tmp_path):
    clip = make_clip(tmp_path / "a.mov", 4, sound=noise(4), options="-c:a pcm_s16le")
    project, chance = (
        with_speeds(make_project(clip, keeps=[(0.5, 2), (2, 4)]), "1/4", "3/2"),
        random.Random(0),
    )
    whole = mixed(project)
    with closing(Mixdown(project)) as mixdown:
        for start in (300_000, 235_000, 280_000, 17):
            count = chance.randrange(6000, 30000)
            assert np.array_equal(mixdown.read(start, count), whole[start : start + count])


def test_captions_and_ducking_follow_speed_and_repeats_and_skip_what_is_muted(clip, tmp_path):
    project = with_speeds(make_project(clip, keeps=[(0, 2), (2, 6), (0, 2)]), "1/2", 4, 2)
    project = replace(project, words=(Word(0.5, 1.5, " Slow"), Word(3, 5, " unheard")))
    assert [(one.start, one.end, *one.lines) for one in captions(project)] == [
        (1, 3, "Slow"),
        (5.25, 6, "Slow"),
    ]
    music = Music(probe(make_sound(tmp_path / "music.wav", tone(0, 6 * SAMPLE_RATE))), level_db=0)
    sound = mixed(finished(replace(project, sound=()), music=music))[:, 0]
    levels = [sound[round(at * SAMPLE_RATE) :][:4800].std() / 0.354 for at in (0.4, 2.8, 4.2)]
    assert levels == pytest.approx([1, 0.178, 1], abs=0.02)


def test_music_plays_over_a_film_that_is_muted_throughout(clip, tmp_path):
    music = Music(probe(make_sound(tmp_path / "music.wav", tone(0, SAMPLE_RATE, 880))))
    assert pitch(mixed(finished(with_speeds(make_project(clip), 8), music=music))[:, 0]) == pytest.approx(
        880, abs=2
    )

"""Speeds, repeats and takes, measured in the decoded export."""

import random
from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import pytest

from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit.decisions import Angle, Keep
from app.edit.output.pieces import dissolves
from app.media.export.plan import plan
from app.media.picture.frames import FrameReader
from app.media.reading.decoder import VideoDecoder
from app.media.reading.probe import probe
from tests.app.media.checks import export, finished, number_of
from tests.app.media.export.random_edits import decoded_strictly
from tests.app.media.export.random_films import shared_films, with_speeds
from tests.footage import decode_frames, decode_sound, frame_numbers, make_clip, make_project


@pytest.mark.parametrize("seed", range(3))
def test_a_random_film_has_the_right_frames_and_sound(tmp_path_factory, output, seed):
    films = shared_films(tmp_path_factory)
    project = films.film(random.Random(seed))
    export(project, output)
    found, complaints = decoded_strictly(output)
    assert (films.wrong_frames(project, found), complaints) == ([], "")
    assert all(abs(error) < 0.001 for error in films.sound_errors(project, decode_sound(output)[:, 0]))


@pytest.mark.parametrize(("rate", "held"), [(120, 1), (60, 2), (30, 4)])
def test_slow_motion_shows_every_frame_of_its_span_for_as_long(tmp_path, output, rate, held):
    project = make_project(make_clip(tmp_path / "a.mp4", 1, rate=rate), rate=30, keeps=[(0.2, 0.5)])
    export(with_speeds(project, "1/4"), output)
    assert frame_numbers(output) == [n for n in range(rate // 5, rate // 2) for _ in range(held)]


def test_only_the_shots_at_normal_speed_are_copied(tmp_path, output):
    project = with_speeds(
        make_project(make_clip(tmp_path / "a.mp4", 4), keeps=[(0, 1), (1, 3), (3, 4)]), 1, 2, 1
    )
    assert [copy.frames for copy in plan(project, ignore_progress).copies] == [range(30), range(60, 90)]
    export(project, output)
    assert frame_numbers(output) == [*range(30), *range(30, 90, 2), *range(90, 120)]


@pytest.mark.parametrize("options", ["-g 1", "-g 240 -bf 7 -x264-params b-adapt=0:b-pyramid=none"])
def test_fast_motion_passes_over_the_frames_that_it_does_not_need(tmp_path, monkeypatch, options):
    media, decoded, decode = (
        probe(make_clip(tmp_path / "a.mp4", 4, options=options)),
        [],
        VideoDecoder._decoded,
    )
    monkeypatch.setattr(VideoDecoder, "_decoded", lambda *given: decoded.extend(f := decode(*given)) or f)
    with closing(FrameReader(media)) as reader:
        # The last is off the stride, and so is a frame that was passed over.
        numbers = [*range(0, 112, 8), 105]
        frames = [reader.decoded_at(Fraction(n, 30), stride=Fraction(8, 30)).frame for n in numbers]
    assert [number_of(frame.to_ndarray(format="gray")) for frame in frames] == numbers
    assert len(decoded) < 45


def test_a_dissolve_joins_two_takes_and_shows_neither_beyond_its_end(tmp_path_factory, output):
    project = shared_films(tmp_path_factory).film(random.Random(0))
    meet, frame = project.takes[1].start, 1 / project.timeline.rate
    keeps = [Keep(Span(meet + a * frame, meet + b * frame)) for a, b in [(-20, -10), (-10, 0), (0, 10)]]
    project = replace(project, keeps=tuple(keeps), angles=(Angle(project.footage[0], "a"),))
    project = with_speeds(project, 1, "1/2", 1)
    export(project, output)
    plain = decode_frames(output).astype(float)
    assert [one.frames for one in dissolves(finished(project, dissolve_seconds=float(4 * frame)))] == [
        range(28, 32)
    ]
    export(project, output, dissolve_seconds=float(4 * frame))
    blended = decode_frames(output)
    assert abs(blended[28] - (7 * plain[28] + plain[30]) / 8).mean() < 2
    assert abs(blended[31] - (plain[29] + 7 * plain[31]) / 8).mean() < 2

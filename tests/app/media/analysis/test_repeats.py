"""Frames that are repeats hide no motion, and other footage is sampled as if nobody looked for them."""

from contextlib import closing

import cv2
import numpy as np
import pytest

from app.media.analysis import repeats
from app.media.analysis.sampling import samples
from app.media.reading.decoder import VideoDecoder
from app.media.reading.probe import probe
from inference.measures import measure
from tests.footage import ffmpeg

WIDTH, HEIGHT = 160, 96
H264 = "-c:v libx264 -preset veryfast -pix_fmt yuv420p"


def filmed(path, lefts, rate, options):
    """Each frame shows a mottled wall from one of the `lefts`, in pixels."""
    wall = cv2.resize(np.random.default_rng(0).integers(30, 230, (12, 120), np.uint8), (960, HEIGHT))
    frames = b"".join(wall[:, left : left + WIDTH].tobytes() for left in lefts)
    ffmpeg(f"-f rawvideo -pix_fmt gray -s {WIDTH}x{HEIGHT} -r {rate} -i - {options}", path, feed=frames)
    return path


def camera_motion(path):
    with closing(VideoDecoder(probe(path), draft=True)) as decoder:
        found = sorted(samples(decoder, longest_side=WIDTH), key=lambda sample: sample.source_time)
    return [measure(s.image, s.next_image, s.interval_seconds).camera_motion for s in found]


@pytest.mark.parametrize(
    ("name", "rate", "saved"),
    [
        ("a.mp4", 30, f"-vf fps=60 {H264} -bf 0 -g 60"),
        ("a.mp4", 30, f"-vf fps=120 {H264} -bf 0"),
        ("a.mp4", 24, f"-vf fps=60 {H264} -bf 0 -g 60"),
        ("a.mp4", 24, f"-vf fps=30,trim=start_frame=1,setpts=PTS-STARTPTS {H264} -bf 0 -g 30"),
        ("a.mp4", 10, f"-vf fps=60 {H264} -g 60"),
        ("a.ts", 15, f"-vf fps=30 {H264} -bf 0 -g 30"),
        ("a.mov", 25, "-vf fps=50 -c:v mjpeg"),
    ],
)
def test_a_pan_has_its_speed_at_any_rate(tmp_path, monkeypatch, name, rate, saved):
    path = filmed(tmp_path / name, range(0, 3 * 4 * rate, 3), rate, saved)
    assert camera_motion(path)[:4] == pytest.approx([3 * rate / WIDTH] * 4, rel=0.25)
    monkeypatch.setattr(repeats, "may_be_repeat", lambda *_: False)
    assert max(camera_motion(path)[:4]) < 0.02


@pytest.mark.parametrize(
    "lefts",
    [[0] * 35 + [400] * 30 + [700] * 25, [0] * 33 + list(range(400, 457)), [0] * 40 + list(range(0, 150, 3))],
    ids=["slides", "a cut to a pan", "a pan that starts"],
)
def test_a_picture_that_really_stands_still_has_no_motion(tmp_path, lefts):
    assert max(camera_motion(filmed(tmp_path / "a.mp4", lefts, 30, f"{H264} -bf 0 -g 30"))[:2]) < 0.01

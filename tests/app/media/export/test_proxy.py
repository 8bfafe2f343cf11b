from contextlib import closing
from fractions import Fraction

import pytest

from app.media.export.proxy import write_proxy
from app.media.picture.conform import Fit, Target
from app.media.picture.frames import TakeReader
from app.media.reading.chapters import recordings
from app.media.reading.probe import probe
from app.workflows.proxies import with_proxies
from tests.footage import data_folder, make_camera, make_clip, read_stamp

SMALL = Target(96, 96, Fit.OWN_SHAPE, rgb=True)


def both_pictures(camera, times, tmp_path):
    (recording,) = recordings(camera)
    write_proxy(recording, tmp_path / "proxy.mp4", lambda _: None)
    light = with_proxies(camera, {recording.clip.media.path: probe(tmp_path / "proxy.mp4")})
    with closing(TakeReader()) as reader:
        return [[reader.image_at(one, time, SMALL) for time in times] for one in (camera, light)]


@pytest.mark.parametrize(
    "options",
    ["-output_ts_offset 5", "-vf setsar=4/3", "-vf select=lt(t\\\\,0.5)+not(mod(n\\\\,3)) -vsync vfr"],
)
def test_a_proxy_shows_the_same_frames_at_the_same_times(tmp_path, options):
    camera = make_camera("a", make_clip(tmp_path / "a.mp4", 1, options=options), offset=2.5)
    source, proxy = both_pictures(camera, [Fraction(75 + n, 30) for n in range(27)], tmp_path)
    assert list(map(read_stamp, proxy)) == list(map(read_stamp, source)) and read_stamp(proxy[12]) == (0, 12)
    assert proxy[0].shape == source[0].shape


@pytest.mark.parametrize("rate", [100, Fraction(240000, 1001)])
def test_a_proxy_keeps_the_frames_that_slow_motion_needs(tmp_path, rate):
    camera = make_camera("a", make_clip(tmp_path / "a.mp4", 0.25, rate=rate))
    _, proxy = both_pictures(camera, [n / Fraction(rate) for n in range(24)], tmp_path)
    assert [read_stamp(image).number for image in proxy] == list(range(24))


def test_a_proxy_of_turned_hdr_looks_like_its_source(tmp_path):
    camera = make_camera("a", data_folder() / "cameras" / "iphone15promax_hlg_rotated.mov")
    (source,), (proxy,) = both_pictures(camera, [Fraction(0)], tmp_path)
    assert abs(source.astype(int) - proxy).mean() < 5

from fractions import Fraction

import pytest

from app.base.time import Span
from app.edit.weights import highlights as weights
from app.media.analysis.packet_sizes import read_packets
from app.media.reading.probe import probe
from resources import SAMPLE_TAKE
from tests.footage import ffmpeg, make_clip


@pytest.mark.parametrize("keyframes", ["-g 30 -sc_threshold 0", "-g 30 -sc_threshold 0 -bf 0", "-g 250"])
def test_a_cut_shows_in_the_packets_and_an_even_pan_does_not(tmp_path, keyframes):
    pan = "trim=end_frame=1,loop=300:1,setpts=N/30/TB,scale=1024:576,crop=256:144:n:'gte(n,136)*300'"
    ffmpeg(
        "-i",
        SAMPLE_TAKE[0],
        f'-vf "{pan},noise=alls=8:allf=t" -t 10 -an -preset veryfast {keyframes}',
        tmp_path / "a.mp4",
    )
    packets = read_packets(probe(tmp_path / "a.mp4"))
    suspected = [
        start
        for start in range(10)
        if packets.cut_candidates(Span(Fraction(start), Fraction(start + 1)), weights.CUT_PACKET_TIMES_NEARBY)
    ]
    assert 4 in suspected and len(suspected) <= 5
    part = packets.cut_candidates(Span(Fraction(4), Fraction(5)), weights.CUT_PACKET_TIMES_NEARBY)
    assert Fraction(136, 30) in part and part.duration < 1


def test_keyframes_are_listed_unless_every_frame_is_one(tmp_path):
    packets = read_packets(probe(make_clip(tmp_path / "a.mp4", 4, options="-g 45 -sc_threshold 0")))
    assert packets.times[packets.is_keyframe].tolist() == [0, 1.5, 3] and packets.can_be_copied
    assert read_packets(probe(make_clip(tmp_path / "b.mp4", 1, options="-g 1"))) is None

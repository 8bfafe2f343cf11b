"""The cuts that edited footage already has."""

from fractions import Fraction

import pytest

from app.base.time import Span
from app.media.analysis.scenes import scene_cuts
from app.media.reading.probe import probe
from tests.footage import ffmpeg

NTSC = Fraction(30000, 1001)


@pytest.fixture(scope="module", params=["a.mp4", "a.ts"])
def edited(request, tmp_path_factory):
    """Shots of 37, 3 and 50 frames, with keyframes that fall on none of the cuts."""
    path = tmp_path_factory.mktemp("edited") / request.param
    shots = [("testsrc2", 37), ("smptebars", 3), ("testsrc", 50)]
    graph = "".join(f"{name}=s=160x90:r={NTSC},trim=end_frame={count}[{name}];" for name, count in shots)
    graph += "".join(f"[{name}]" for name, _ in shots) + "concat=3"
    ffmpeg(f"-filter_complex {graph} -r {NTSC} -pix_fmt yuv420p -c:v libx264 -g 30 -sc_threshold 0", path)
    return probe(path)


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [(0, 90, [37, 40]), (37, 38, [37]), (38, 60, [40]), (20, 37, []), (41, 200, [])],
)
def test_each_cut_is_the_first_frame_of_the_new_shot(edited, start, end, expected):
    assert scene_cuts(edited, Span(start / NTSC, end / NTSC)) == [frame / NTSC for frame in expected]

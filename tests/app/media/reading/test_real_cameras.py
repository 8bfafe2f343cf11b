"""Files as real cameras and phones wrote them."""

import cv2
import numpy as np
import pytest

from app.edit.finish import Codec
from app.media.picture.frames import appearance
from app.media.reading.probe import probe
from tests.app.media.checks import analysed, export, shown
from tests.footage import (
    data_folder,
    decode_frames,
    decode_sound,
    ffmpeg,
    ffprobe,
    find_piece,
    make_clip,
    make_project,
)

TONE_MAPPED = "zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:desat=0,zscale=t=bt709"


@pytest.mark.parametrize(
    ("name", "size", "frames"),
    [
        ("android9_vfr.mp4", (1920, 1080), 46),
        ("avchd_00000.MTS", (1920, 1080), 36),
        ("gopro_hero7.mp4", (848, 480), 352),
        ("gopro_karma.mp4", (854, 480), 362),
        ("ipad_hevc_rotated.mov", (720, 1280), 35),
        ("iphone15promax_hlg_rotated.mov", (1080, 1920), 6),
        ("iphone6s_rotated.mov", (720, 1280), 14),
        ("screen_recording_vfr.mp4", (3026, 1386), 262),
    ],
)
def test_exports_whole_and_upright_in_the_right_colours(output, name, size, frames):
    path = data_folder() / "cameras" / name
    media = probe(path)
    assert appearance(media).size == size and not media.cut_short
    project = make_project(path, size=[2 * round(side * 96 / max(size)) for side in size])
    assert export(project, output, codec=Codec.H264) == []

    filters, levels = (TONE_MAPPED, 16) if "hlg" in name else ("null", 5)
    first = ffmpeg(
        "-i",
        path,
        f"-frames:v 1 -vf {filters},scale=12:12:flags=area+accurate_rnd -pix_fmt rgb24 -f rawvideo -",
    )
    expected = np.frombuffer(first, np.uint8).reshape(12, 12, 3).astype(int)
    exported = decode_frames(output, (12, 12))
    assert len(exported) == frames
    others = [analysed(media)[0].image, *shown(project.cameras[0], [0])]
    for image in [
        exported[0],
        *(cv2.resize(other, (12, 12), interpolation=cv2.INTER_AREA) for other in others),
    ]:
        assert np.abs(image - expected).mean() < levels


def test_a_gopro_keeps_its_sound_and_loses_its_telemetry(output):
    path = data_folder() / "cameras" / "gopro_hero7.mp4"
    assert b"GPS5" in path.read_bytes()
    export(make_project(path, keeps=[(4, 5)], size=(96, 54)), output)
    assert [stream["codec_type"] for stream in ffprobe(output)["streams"]] == ["video", "audio"]
    assert b"GPS5" not in output.read_bytes() and b"GoPro" not in output.read_bytes()
    piece = decode_sound(output)[4800:43200, 0]
    assert find_piece(piece, decode_sound(path)[:, 0]) == pytest.approx(4.104, abs=0.002)


def test_location_and_device_are_not_exported(tmp_path, output):
    tags = "-metadata location=+48.8577+002.2950/ -metadata model=Phone9 -metadata:s:v handler_name=Phone9"
    clip = make_clip(tmp_path / "a.mov", 0.5, sound="beeps", options=f"{tags} -timecode 10:00:00:00")
    assert b"48.8577" in clip.read_bytes()
    export(make_project(clip), output)
    found = ffprobe(output)
    assert len(found["streams"]) == 2
    assert set(found["format"]["tags"]) <= {
        "major_brand",
        "minor_version",
        "compatible_brands",
        "encoder",
        "comment",
    }
    assert b"48.8577" not in output.read_bytes() and b"Phone9" not in output.read_bytes()

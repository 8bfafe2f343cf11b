"""Upright, in shape, uncombed and in the right colours."""

import struct
from fractions import Fraction

import numpy as np
import pytest

from app.edit.finish import Codec
from app.media.picture.conform import Target
from app.media.picture.frames import appearance
from app.media.reading.probe import probe
from tests.app.media.checks import analysed, check_picture, evenly, export, shown
from tests.footage import decode_frames, ffmpeg, ffprobe, make_clip, make_project, read_stamp

TAGGED_709 = "-colorspace bt709 -color_primaries bt709 -color_trc bt709"
# Greys, skin, sky, foliage, and strong red, green and blue.
PATCHES = np.array(
    [
        [(16, 16, 16), (64, 64, 64), (128, 128, 128), (180, 180, 180), (194, 150, 130)],
        [(98, 122, 157), (87, 108, 67), (175, 54, 60), (70, 148, 73), (56, 61, 150)],
    ],
    np.uint8,
)


def set_display_matrix(path, a, b, c, d):
    data = bytearray(path.read_bytes())
    at = data.index(b"tkhd") + 44
    data[at : at + 20] = struct.pack(">5i", a << 16, b << 16, 0, c << 16, d << 16)
    path.write_bytes(data)


def exported_size(path):
    (stream,) = ffprobe(path, "-select_streams v")["streams"]
    assert stream["sample_aspect_ratio"] == "1:1" and "side_data_list" not in stream
    return stream["width"], stream["height"]


@pytest.mark.parametrize(
    ("stored_as", "matrix"),
    [
        ("transpose=cclock", (0, 1, -1, 0)),
        ("transpose=clock", (0, -1, 1, 0)),
        ("hflip,vflip", (-1, 0, 0, -1)),
        ("hflip", (-1, 0, 0, 1)),
        ("transpose=cclock_flip", (0, 1, 1, 0)),
        ("transpose=cclock,scale=32:96,setsar=2", (0, 1, -1, 0)),
    ],
)
def test_turned_and_mirrored_pictures_are_upright(tmp_path, output, stored_as, matrix):
    clip = make_clip(tmp_path / "a.mp4", 0.5, options=f"-vf {stored_as}")
    set_display_matrix(clip, *matrix)
    check_picture(make_project(clip), evenly(range(15)), output)
    assert exported_size(output) == (96, 64)


@pytest.mark.parametrize(
    ("name", "options", "size"),
    [
        ("a.MTS", "-vf scale=72:64,setsar=4/3", (96, 64)),
        ("a.mp4", "-vf scale=64:64 -aspect 2", (128, 64)),
        ("a.mkv", "-s 97x65 -pix_fmt yuv444p", (98, 66)),
        ("a.mov", "-s 24x400 -c:v png -pix_fmt pal8", (24, 400)),
    ],
)
def test_any_shape_exports_in_that_shape(tmp_path, output, name, options, size):
    project = make_project(make_clip(tmp_path / name, 0.5, options=options))
    check_picture(project, evenly(range(15)), output)
    assert exported_size(output) == size
    assert project.media[0].picture.width == pytest.approx(size[0], abs=1)
    height, width, _ = analysed(project.media[0])[0].image.shape
    assert width / height == pytest.approx(size[0] / size[1], rel=0.05)


def test_size_and_pixel_shape_may_change_mid_stream(tmp_path, output):
    make_clip(tmp_path / "0.ts", 1.5)
    make_clip(tmp_path / "1.ts", 1.5, first=45, size=(96, 128), options="-vf setsar=2")
    (tmp_path / "list.txt").write_text("file 0.ts\nfile 1.ts\n")
    ffmpeg("-f concat -i", tmp_path / "list.txt", "-c copy", tmp_path / "both.ts")
    check_picture(make_project(tmp_path / "both.ts"), evenly(range(90)), output)


def test_another_shape_is_fitted_between_black_bars(tmp_path, output):
    export(make_project(make_clip(tmp_path / "a.mp4", 0.2, size=(48, 96)), size=(192, 96)), output)
    frames = decode_frames(output, (192, 96))
    assert [read_stamp(frame, shape=(48, 96)).number for frame in frames] == list(range(6))
    assert frames[:, :, :68].max() < 8 and frames[:, :, -68:].max() < 8


def combing(image):
    """How much each row differs from both of its neighbours."""
    rows = image.astype(float)
    return np.abs(rows[1:-1] - (rows[:-2] + rows[2:]) / 2).mean()


@pytest.mark.parametrize("order", ["top", "bottom"])
def test_interlaced_pictures_are_not_combed(tmp_path, output, order):
    clip, size = tmp_path / "a.ts", (96, 64)
    bars = "color=s=96x64:r=50:d=1.2,geq=lum='128+100*sin((X+6*N)/4)':cb=128:cr=128"
    ffmpeg(
        f'-f lavfi -i "{bars}" -vf tinterlace=interleave_{order} -c:v libx264 -g 12 -flags +ilme+ildct', clip
    )
    project = make_project(clip)
    export(project, output)
    assert project.timeline.rate == 25
    limit = combing(decode_frames(clip, size)[5]) / 10
    assert max(map(combing, decode_frames(output, size))) < limit
    assert max(map(combing, shown(project.cameras[0], [1, 0.5, 0], Target(*size, rgb=True)))) < limit
    assert max(combing(sample.image) for sample in analysed(project.media[0])) < limit


def hdr(transfer):
    convert = f"zscale=tin=bt709:pin=bt709:min=bt709:t={transfer}:p=bt2020:m=bt2020nc,format=yuv420p10le"
    return f"-vf {convert} -color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc"


@pytest.fixture(scope="module")
def chart(tmp_path_factory):
    path = tmp_path_factory.mktemp("chart") / "sdr.mp4"
    source = (
        "-f rawvideo -pix_fmt rgb24 -s 80x32 -i - -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -qp 0"
    )
    ffmpeg(source, TAGGED_709, path, feed=PATCHES.repeat(16, 0).repeat(16, 1).tobytes() * 3)
    return path


@pytest.mark.parametrize(
    ("options", "levels"),
    [
        (hdr("arib-std-b67"), 14),
        (hdr("smpte2084"), 14),
        (
            "-vf zscale=tin=bt709:pin=bt709:min=bt709:p=smpte432 -color_primaries smpte432 -colorspace bt709",
            7,
        ),
        (f"-pix_fmt yuv422p10le {TAGGED_709}", 5),
        (f"-vf scale=out_range=pc -pix_fmt yuvj420p -color_range pc {TAGGED_709}", 5),
        ("-vf zscale=min=bt709:m=170m -colorspace smpte170m", 5),
    ],
    ids=["hlg", "pq", "display-p3", "ten-bit", "full-range", "bt601"],
)
def test_colours_match_the_sdr_original(chart, tmp_path, output, options, levels):
    ffmpeg("-i", chart, options, "-qp 0", tmp_path / "a.mp4")
    project = make_project(tmp_path / "a.mp4")
    export(project, output, codec=Codec.H264)
    images = [analysed(project.media[0])[0].image, *shown(project.cameras[0], [0]), decode_frames(output)[0]]
    for image in images:
        height, width, _ = image.shape
        middles = image[height // 4 :: height // 2, width // 10 :: width // 5][:2, :5]
        assert np.abs(middles.astype(int) - PATCHES).max() <= levels
    (stream,) = ffprobe(output)["streams"]
    tags = [
        stream[key] for key in ("pix_fmt", "color_range", "color_space", "color_primaries", "color_transfer")
    ]
    assert tags == ["yuv420p", "tv", "bt709", "bt709", "bt709"]


def test_a_single_frame_is_a_video(tmp_path, output):
    clip = make_clip(tmp_path / "a.mp4", Fraction(1, 30))
    assert appearance(probe(clip)).size == (96, 64)
    check_picture(make_project(clip), evenly([0]), output)

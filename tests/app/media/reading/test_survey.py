"""The size and rate are those of most of the recording, and a hidden border stays hidden."""

import struct
from dataclasses import replace

import av
import pytest

from app.edit.take import NO_BORDER
from app.media.export.proxy import write_proxy
from app.media.picture.frames import appearance
from app.media.reading import survey
from app.media.reading.chapters import recordings
from app.media.reading.probe import probe
from tests.app.media.checks import HEVC, analysed, check_picture, evenly, export, shown
from tests.footage import decode_frames, ffmpeg, ffprobe, make_clip, make_project

VP8 = "-c:v libvpx -deadline realtime"
SMALL, LARGE = (48, 32), (192, 128)


def size_of(path):
    (stream,) = ffprobe(path, "-select_streams v")["streams"]
    return stream["width"], stream["height"]


def changing(folder, name, options, parts):
    """`parts` are (seconds, size). Each is encoded apart, as a call's are."""
    first, ending = 0, ".ts" if name.endswith(("ts", "mp4", "hevc")) else name[1:]
    for n, (seconds, size) in enumerate(parts):
        make_clip(folder / f"{n}{ending}", seconds, first=first, size=size, options=options)
        first += 30 * seconds
    (folder / "list.txt").write_text("".join(f"file {n}{ending}\n" for n in range(len(parts))))
    ffmpeg("-f concat -i", folder / "list.txt", "-c copy", folder / name)
    return folder / name


@pytest.mark.parametrize(
    ("name", "options", "parts", "usual"),
    [
        ("a.webm", VP8, [(1, SMALL), (3, LARGE)], LARGE),
        ("a.webm", VP8, [(1, LARGE), (3, SMALL)], SMALL),
        ("a.webm", "-c:v libvpx-vp9 -deadline realtime", [(1, SMALL), (3, LARGE), (1, SMALL)], LARGE),
        ("a.mkv", "", [(1, SMALL), (2, LARGE), (1, SMALL), (2, LARGE)], LARGE),
        ("a.mp4", "", [(1, SMALL), (3, LARGE)], LARGE),
        ("a.mp4", "", [(3, LARGE), (1, SMALL)], LARGE),
        ("a.hevc", HEVC, [(1, SMALL), (3, LARGE)], LARGE),
        ("a.mkv", "-c:v mjpeg -pix_fmt yuvj420p", [(1, SMALL), (3, LARGE)], LARGE),
        ("a.ts", HEVC, [(1, SMALL), (3, LARGE)], LARGE),
        ("a.ts", "-c:v mpeg2video -q:v 2", [(1, (96, 64)), (3, LARGE)], LARGE),
    ],
)
def test_the_size_is_that_of_most_of_the_recording(tmp_path, output, name, options, parts, usual):
    project = make_project(changing(tmp_path, name, options, parts))
    picture = project.media[0].picture
    assert (picture.width, picture.height) == usual
    if "mpeg2" in options:  # FFmpeg's decoder drops the last frame before a change of size.
        export(project, output)
    else:
        check_picture(project, evenly(range(30 * sum(seconds for seconds, _ in parts))), output)
    assert size_of(output) == usual


def test_a_proxy_has_the_usual_shape(tmp_path):
    project = make_project(changing(tmp_path, "a.webm", VP8, [(1, (32, 48)), (2, LARGE)]))
    write_proxy(recordings(project.cameras[0])[0], tmp_path / "proxy.mp4", lambda _: None)
    assert size_of(tmp_path / "proxy.mp4") == (768, 512)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
@pytest.mark.parametrize(
    ("rate", "kept", "timeline_rate"),
    [
        (30, "lt(t,30)*not(mod(n,30))+gte(t,30)", 30),
        (25, "lt(t,30)*not(mod(n,25))+gte(t,30)", 25),
        (60, "lt(t,3)*not(mod(n,2))+gte(t,3)", 60),
        (60, "lt(t,12)+not(mod(n,2))", 30),
        (50, "lt(t,5)*not(mod(n,5))+gte(t,5)", 50),
        (15, "1", 30),
    ],
)
def test_the_rate_is_that_of_most_of_the_recording(tmp_path, name, rate, kept, timeline_rate):
    options = f"""-vf "select='{kept}'" -vsync vfr -c:v libx264 -preset superfast"""
    ffmpeg(f"-f lavfi -i color=s=32x32:r={rate}:d=40", options, tmp_path / name)
    project = make_project(tmp_path / name)
    assert project.timeline.rate == timeline_rate
    assert project.output_duration == pytest.approx(40, abs=0.05)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", ""),
        ("a.mov", HEVC),
        ("a.ts", ""),
        ("a.mkv", ""),
        ("a.mp4", "-vf \"select='lt(t,2)+mod(n,3)'\" -vsync vfr"),
    ],
)
def test_a_file_of_one_size_is_probed_without_decoding_it(tmp_path, monkeypatch, name, options):
    monkeypatch.delattr(survey, "VideoDecoder")
    assert probe(make_clip(tmp_path / name, 8, sound="beeps", options=options)).picture.rate == 30


def with_clean_aperture(path, width, height, across=0, down=0):
    """The offsets are those of the aperture's centre from the stored picture's."""
    data = bytearray(path.read_bytes())
    at = data.rindex(b"moov")
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", None):
        at = data.index(box, at) if box else at + 16
        data[at - 4 : at] = struct.pack(">I", int.from_bytes(data[at - 4 : at]) + 40)
    data[at + 82 : at + 82] = struct.pack(">I4s8i", 40, b"clap", width, 1, height, 1, across, 1, down, 1)
    path.write_bytes(data)
    return path


def magenta(images):
    return max((image[..., 0].astype(int) - image[..., 1]).max() for image in images)


@pytest.mark.parametrize(
    ("name", "options", "left", "top"),
    [
        ("a.mov", "-qp 0", 16, 16),
        ("a.mp4", HEVC, 32, 0),
        ("a.mov", "-c:v prores -pix_fmt yuv422p10le", 0, 32),
    ],
)
def test_a_hidden_border_stays_hidden(tmp_path, output, name, options, left, top):
    clip = make_clip(tmp_path / name, 1, options=f"-vf pad=128:96:{left}:{top}:magenta {options}")
    project = make_project(with_clean_aperture(clip, 96, 64, left - 16, top - 16))
    (media,) = project.media
    assert (media.picture.width, media.picture.height) == (96, 64)
    check_picture(project, evenly(range(30)), output)
    assert size_of(output) == (96, 64)
    assert magenta([*decode_frames(output), *shown(project.cameras[0], [0]), analysed(media)[0].image]) < 60
    assert appearance(replace(media, picture=replace(media.picture, border=NO_BORDER))).size == (128, 96)


def test_matroska_s_crop_and_a_dissolve(tmp_path, output):
    clip = make_clip(tmp_path / "a.mov", 3, options="-vf pad=128:96:32:32:magenta")
    with (
        av.open(with_clean_aperture(clip, 96, 64, 16, 16)) as source,
        av.open(tmp_path / "a.mkv", "w") as copy,
    ):
        stream = copy.add_stream_from_template(source.streams[0])
        for packet in (packet for packet in source.demux() if packet.size):
            packet.stream = stream
            copy.mux(packet)
    project = make_project(tmp_path / "a.mkv", keeps=[(0, 1), (2, 3)])
    export(project, output, dissolve_seconds=0.5)
    assert size_of(output) == (96, 64) and magenta(decode_frames(output)) < 60

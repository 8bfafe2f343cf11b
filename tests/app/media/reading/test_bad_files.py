"""Files that cannot be read say so, and those that partly can give what they have."""

from contextlib import closing

import numpy as np
import pytest

from app.base.errors import MediaError
from app.media.analysis.sampling import pieces, samples
from app.media.reading.decoder import VideoDecoder
from app.media.reading.probe import probe
from tests.app.media.checks import analysed, export, heard, number_of, shown
from tests.footage import (
    SAMPLE_RATE,
    ffmpeg,
    ffprobe,
    find_piece,
    frame_numbers,
    make_clip,
    make_project,
    noise,
)

SOUND = noise(4)
FASTSTART = "-movflags +faststart"


def stored_at(path, frame):
    return int(ffprobe(path, "-select_streams v -show_entries packet=pos")["packets"][frame]["pos"])


def unfinished(path):
    """A camera writes the index last."""
    data = make_clip(path, 1).read_bytes()
    path.write_bytes(data[: data.index(b"moov") - 4])


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("missing.mp4", lambda path: None, "does not exist"),
        ("empty.mp4", lambda path: path.touch(), "is empty"),
        ("folder.mp4", lambda path: path.mkdir(), "is a folder"),
        ("unfinished.mp4", unfinished, "unfinished"),
        ("zeros.mov", lambda path: path.write_bytes(bytes(50000)), "not a video"),
        ("random.mts", lambda path: path.write_bytes(np.random.default_rng(0).bytes(50000)), "not a video"),
        ("notes.txt", lambda path: path.write_text("Shopping list\n" * 500), "not a video"),
        ("words.srt", lambda path: path.write_text("1\n00:00:01,000 --> 00:00:02,000\nHi\n"), "not a video"),
        ("list.mp4", lambda path: path.write_text("ffconcat version 1.0\nfile list.mp4\n"), "not a video"),
        ("photo.jpg", lambda path: ffmpeg("-f lavfi -i color=s=64x64 -frames:v 1", path), "not a video"),
    ],
)
def test_what_is_not_footage_is_refused_by_name(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(MediaError, match=cause) as refusal:
        probe(tmp_path / name)
    assert name in str(refusal.value)


def test_a_file_that_has_gone_since_it_was_opened_is_named(tmp_path, output):
    clip = make_clip(tmp_path / "gone.mp4", 0.5)
    project = make_project(clip)
    clip.unlink()
    with pytest.raises(MediaError, match=r"gone\.mp4 does not exist"):
        export(project, output)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", FASTSTART),
        ("a.mp4", "-movflags frag_keyframe+delay_moov"),
        ("a.mkv", ""),
        ("a.avi", "-c:a pcm_s16le"),
        ("a.mxf", "-c:v dnxhd -profile:v dnxhr_lb -s 288x192 -pix_fmt yuv422p"),
    ],
)
def test_a_truncated_file_gives_what_it_has(tmp_path, output, name, options):
    clip = make_clip(tmp_path / name, 4, sound=SOUND, options=options)
    clip.write_bytes(clip.read_bytes()[: stored_at(clip, 75) + 10])
    project = make_project(clip)
    (media,) = project.media
    assert media.cut_short and media.duration == pytest.approx(2.5, abs=0.15)
    export(project, output)
    assert frame_numbers(output)[:70] == list(range(70))
    assert analysed(media)[-1].source_time > 1.5
    assert find_piece(heard(media)[SAMPLE_RATE:][:4800], SOUND) == pytest.approx(1, abs=0.002)


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", ""), ("a.mkv", ""), ("a.ts", ""), ("a.avi", "-bf 0 -c:a pcm_s16le"), ("a.flv", "-c:a aac")],
)
def test_damage_is_named_and_what_follows_keeps_its_place(tmp_path, output, name, options):
    clip = make_clip(tmp_path / name, 4, sound=SOUND, options=options)
    data, start, end = bytearray(clip.read_bytes()), stored_at(clip, 45), stored_at(clip, 65)
    data[start:end] = bytes(end - start)
    clip.write_bytes(data)
    project = make_project(clip)
    (media,) = project.media

    (notice,) = export(project, output)
    assert f"{name} is damaged at 0:01." in notice
    numbers = frame_numbers(output)
    assert numbers[:38] == list(range(38)) and numbers[90:] == list(range(90, 120))
    assert [number_of(image) for image in shown(project.cameras[0], [3.5, 2.1, 1])][::2] == [105, 30]
    with closing(VideoDecoder(media, draft=True)) as decoder:
        found = list(samples(decoder, longest_side=96))
        assert decoder.damaged_at == pytest.approx(1.7, abs=0.5)
    assert number_of(found[-1].image) == round(found[-1].source_time * 30) >= 90
    assert find_piece(heard(media)[168000:][:4800], SOUND) == pytest.approx(3.5, abs=0.002)


def test_a_long_tail_of_zeros_is_not_read_again_for_each_piece(tmp_path, monkeypatch):
    path = make_clip(tmp_path / "half copied.mp4", 400, rate=5, options="-g 5 -movflags +faststart")
    whole = path.read_bytes()
    path.write_bytes(whole[: (4 * whole.index(b"mdat") + len(whole)) // 5].ljust(len(whole), b"\0"))
    media, decoded, decode = probe(path), [], VideoDecoder.decode
    monkeypatch.setattr(VideoDecoder, "decode", lambda *a, **o: decoded.append(1) or decode(*a, **o))
    with closing(VideoDecoder(media, draft=True)) as decoder:
        found = [sample for piece in pieces(media) for sample in samples(decoder, piece, longest_side=96)]
        assert decoder.damaged_at == pytest.approx(found[-1].source_time, abs=2)
    assert len(found) > 30 and len(decoded) < 10 * 400 * 5


def test_a_tag_that_is_not_utf_8_is_read_as_plain_text(tmp_path):
    path = make_clip(tmp_path / "a.mkv", 1, options="-metadata make=CamXra -write_crc32 0")
    path.write_bytes(path.read_bytes().replace(b"CamXra", b"Cam\xe9ra"))
    assert probe(path).device == "Cam\ufffdra"

import struct

import pytest

from app.media.reading.hilights import hilight_times
from app.media.reading.probe import probe
from tests.footage import data_folder, make_clip


def box(name, content):
    return struct.pack(">I4s", len(content) + 8, name) + content


def with_user_data(path, content):
    """FFmpeg writes moov last and udta last in it, so both can grow in place."""
    data = bytearray(path.read_bytes())
    for name in (b"moov", b"udta"):
        at = data.rindex(name) - 4
        struct.pack_into(">I", data, at, len(data) - at + len(content))
    path.write_bytes(data + content)
    return path


def hmmt(*milliseconds, count=None):
    return box(b"HMMT", struct.pack(f">{len(milliseconds) + 1}I", count or len(milliseconds), *milliseconds))


def gpmf(*records):
    packed = b"".join(struct.pack(">3I2if4s2f", at, at, at, 0, 0, 0, kind, 100, 100) for at, kind in records)
    return box(
        b"GPMF", b"DVIDF\4\0\1HLMTDVNMc\1\0\nHighlights\0\0HLMT?\x24\0" + bytes([len(records)]) + packed
    )


@pytest.mark.parametrize(
    ("content", "times"),
    [
        (b"", []),
        (hmmt(1500, 250, 0, 0), [0.25, 1.5]),
        (hmmt(700, 900, count=1), [0.7]),
        (hmmt(700, 60000), [0.7]),
        (hmmt(1200) + gpmf((1200, b"MANL"), (300, b"AUTO"), (1800, b"MANL")), [1.2, 1.8]),
        (box(b"HMMT", b"\1"), []),
    ],
)
def test_marks_are_read_from_either_box(tmp_path, content, times):
    assert hilight_times(probe(with_user_data(make_clip(tmp_path / "GX010001.MP4"), content))) == times


@pytest.mark.parametrize("name", ["gopro_hero7.mp4", "gopro_karma.mp4"])
def test_a_mark_is_found_in_a_real_gopro_file(tmp_path, name):
    source = data_folder() / "cameras" / name
    assert hilight_times(probe(source)) == []
    data = bytearray(source.read_bytes())
    struct.pack_into(">2I", data, data.rindex(b"HMMT") + 4, 1, 4321)
    (tmp_path / name).write_bytes(data)
    assert hilight_times(probe(tmp_path / name)) == [4.321]


def test_other_containers_have_none(tmp_path):
    assert hilight_times(probe(make_clip(tmp_path / "a.mkv"))) == []

"""The HiLight marks that a GoPro's button leaves in its MP4 files."""

import re
import struct
from pathlib import Path
from typing import BinaryIO

from app.edit.take import MediaFile

_MOST_BOXES = 256  # At one level. A GoPro writes about twenty.
_MOST_BYTES = 1 << 20
# A record holds its time, in and out points (all equal for a press), three values of place, and its type.
_PRESS = re.compile(rb"(.{4}).{12}MANL", re.DOTALL)


def hilight_times(media: MediaFile) -> list[float]:
    """In seconds of source time. A file of any other kind has none."""
    tags = _user_data(media.path, b"HMMT")  # A count, and then room for a hundred times.
    count = min(int.from_bytes(tags[:4]), max(len(tags) // 4 - 1, 0))
    found = [tags[4 * index : 4 * index + 4] for index in range(1, count + 1)]
    found += _PRESS.findall(_user_data(media.path, b"GPMF").partition(b"HLMT")[2])  # HERO6 and later.
    times = {int.from_bytes(milliseconds) / 1000 for milliseconds in found}
    # A press as the recording stops can be stamped just after its end.
    return sorted(min(time, float(media.duration) - 0.001) for time in times if 0 < time < media.duration + 1)


def _user_data(path: Path, name: bytes) -> bytes:
    try:
        with path.open("rb") as file:
            end = path.stat().st_size
            for box in (b"moov", b"udta", name):
                end = _enter(file, box, end)
            return file.read(min(max(end - file.tell(), 0), _MOST_BYTES))
    except OSError, struct.error:
        return b""


def _enter(file: BinaryIO, name: bytes, end: int) -> int:
    """Go to the content of the next box called `name`, and say where it ends: at 0 if there is none."""
    for _ in range(_MOST_BOXES):
        if (start := file.tell()) + 8 > end:
            break
        size, found = struct.unpack(">I4s", file.read(8))
        if size == 1:
            (size,) = struct.unpack(">Q", file.read(8))
        box_end = min(start + size, end) if size else end
        if found == name:
            return int(box_end)
        file.seek(max(box_end, start + 8))
    return 0

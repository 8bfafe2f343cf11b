"""Telling the files that a camera writes beside its footage from earlier exports of the same name."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from app.base.errors import MediaError
from app.media.export.render import CONTAINERS
from app.media.export.sound_only import SOUND_KINDS
from app.media.reading.probe import EXPORT_MARK
from app.workflows.analysis.file_facts import cached_probe
from app.workflows.importing import names

_HEAD_BYTES = 64 * 1024
# What a camera adds to its clip's name: C0001M01.XML, C0001S03.MP4, clip.mp4.xml, clip_proxy.mov.
_ADDED_TO_NAME = re.compile(r"([ms]\d\d|\.\w{3}|[ _-]?proxy)$")
_PROXY_FOLDERS = frozenset({"proxy", "proxies", "sub"})
# Those of Sony, Panasonic and Canon, and XMP.
_CAMERA_XML = re.compile(r"<(NonRealTimeMeta|MediaProfile|P2Main|ClipContent|x:xmpmeta)\b|:professionalDisc:")
# Some cameras write FCP7 XML too, but theirs lists clips or a bin.
_SEQUENCE_XML = re.compile(r"<xmeml\b[^>]*>\s*<(sequence|project)\b")
_CAPTION_TEXT = re.compile(r"-->.*\n((?:.+\n?)*)")
# Telemetry that speech never holds: a coordinate, a date, a time, "iso: 100" or "GPS(8".
_TELEMETRY = re.compile(r"\d\.\d{4}|\d{4}([-./])\d\d?\1\d|\d:\d\d:\d\d|[a-zA-Z]( ?[:=(]| : )[-+]?\d|\[\w+ ?:")


def is_sidecar(path: Path, footage: Iterable[Path]) -> bool:
    """Whether the file at `path` is a camera's metadata, telemetry, proxy or other recording.

    Its content alone may show that. Otherwise it is one if it is named or placed like a camera's file
    and is not what an export writes. `footage` is the files or folders that are being cut.
    """
    target = path.resolve()
    suffix = target.suffix.lower()
    is_placed_like_one = _is_among_footage(target, footage)
    if not target.stat().st_size:
        return False
    if suffix in CONTAINERS or suffix in SOUND_KINDS:
        return is_placed_like_one and not _is_exported(target)
    if suffix == ".xml":
        head = _head(target)
        return not _SEQUENCE_XML.search(head) and (is_placed_like_one or bool(_CAMERA_XML.search(head)))
    if suffix in (".srt", ".vtt"):
        captions = _CAPTION_TEXT.findall(_head(target))
        is_telemetry = 2 * sum(bool(_TELEMETRY.search(caption)) for caption in captions) > len(captions)
        return is_telemetry or (is_placed_like_one and not captions)
    # No export has the target's suffix, so `path` is a link to a file such as a thumbnail or a GPS track.
    return is_placed_like_one and suffix != path.suffix.lower()


def _is_among_footage(target: Path, footage: Iterable[Path]) -> bool:
    folder, stem = target.parent, target.stem.lower()
    is_proxy = folder.name.lower() in _PROXY_FOLDERS
    if names.is_serial(target) or names.is_on_card(folder if is_proxy else target):
        return True
    stems, folders = {stem, _ADDED_TO_NAME.sub("", stem)}, {folder, folder.parent if is_proxy else folder}
    return any(
        (clip.stem.lower() in stems and clip.parent in folders) or clip in target.parents
        for given in footage
        for clip in (given.resolve(), given.parent.resolve() / given.name)
    )


def _is_exported(path: Path) -> bool:
    try:
        return cached_probe(path).device == EXPORT_MARK
    except MediaError:
        return False


def _head(path: Path) -> str:
    """Empty if the file cannot be read."""
    try:
        with path.open("rb") as file:
            data = file.read(_HEAD_BYTES)
    except OSError:
        return ""
    return "\n".join(data.decode(json.detect_encoding(data), errors="replace").splitlines())

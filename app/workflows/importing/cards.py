"""Finding the footage among what the user dropped."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import zip_longest
from os.path import isdir, isfile
from pathlib import Path
from typing import TypeGuard

from app.base.errors import MediaError
from app.base.progress import Notice, OnProgress, Progress
from app.base.threads import in_threads
from app.base.time import clock_text
from app.edit.limits import file_past_a_limit
from app.edit.take import MediaFile
from app.media.reading.container import unreadable
from app.media.reading.probe import EXPORT_MARK
from app.media.reading.stream_start import PixelAspects
from app.workflows.analysis.file_facts import cached_probe
from app.workflows.importing import devices, kinds, names
from app.workflows.importing.folders import NO_ORIGINAL, Listing, listed, without_originals
from app.workflows.importing.kinds import Kind, kind_of

MOST_FILES = 5000
_UNKNOWN_TRIALS = 20  # If this many files with one unknown suffix are not video, the rest are not opened.
_UNKNOWN = (
    "is of a kind that Cutaway cannot read as video. If it is footage, convert it to MP4 or MOV with its "
    "camera's software"
)


def find_footage(paths: Sequence[Path], on_progress: OnProgress) -> list[MediaFile]:
    """The files, in the order given. An unreadable one is left out, unless the user typed its name."""
    found: dict[str, tuple[Path, bool]] = {}
    named, left_out = _without_sidecars(paths)
    for path in named:
        listing = _without_unreadable_kinds(listed(path)) if isdir(path) else Listing([path])
        left_out |= listing.left_out
        for file in listing.files:
            found.setdefault(os.path.realpath(file), (file, file is path))
            if len(found) > MOST_FILES:
                raise MediaError(f"{path} brings the files to over {MOST_FILES}. Choose a smaller folder.")

    footage, errors, files = [], [], [file for file, _ in found.values()]
    probe = partial(_probe_or_error, pixel_aspects={})
    # Do not put this generator in a variable. After an error, the traceback would keep it alive, and one of
    # its own threads could then be the one to close it and wait for itself.
    for done, ((file, was_named), media) in enumerate(
        zip(found.values(), in_threads(probe, files), strict=True), 1
    ):
        if not isinstance(media, MediaError):
            footage.append(media)
        # A numbered camera file was probably named by a shell's `*`, and not typed.
        elif was_named and not (isfile(file) and names.is_serial(file)):
            raise media
        else:
            errors.append(media)
        on_progress(Progress("Reading the files", done / len(found)))
    reasons = _reasons({path: why for path, why in left_out.items() if os.path.realpath(path) not in found})
    if not footage and not errors:
        remedy = " ".join(reasons) or "Choose the folder with the footage."
        raise MediaError(f"{named[0]} holds no video{' that can be used' * bool(reasons)}. {remedy}")
    for reason in [*map(str, errors[not footage :]), *reasons]:
        on_progress(Notice(f"Left out: {reason}"))
    if not footage:
        raise errors[0]
    for notice in [*_cut_short_notices(footage), *_unstitched_notices(footage)]:
        on_progress(notice)
    for media in footage:
        for omission in media.omissions:
            on_progress(Notice(f"{media.path} {omission}"))
    return footage


def first_video(paths: Sequence[Path]) -> MediaFile | None:
    """The first video that `find_footage` would give, without reading the files after it."""
    named, _ = _without_sidecars(paths)
    found = map(
        _probe_or_error, (file for path in named for file in (files_in(path) if isdir(path) else [path]))
    )
    return next(filter(_is_video, found), None)


def without_copies_and_exports(
    files: Sequence[MediaFile], requested: Sequence[Path], on_progress: OnProgress
) -> list[MediaFile]:
    """Without copies and earlier exports, which would look like extra cameras, unless `requested`."""
    keep = {path.absolute() for path in requested}
    has_originals = any(media.picture and media.device != EXPORT_MARK for media in files)
    filmed = {media.path.with_suffix("") for media in files if media.picture}
    seen: dict[tuple[str, str], Path] = {}
    kept = []
    for media in files:
        first = seen.setdefault((media.identity, names.original_name(media.path)), media.path)
        if media.path in keep:
            kept.append(media)
        elif first != media.path:
            on_progress(Notice(f"Left out: {media.path} is the same as {first}."))
        elif media.device == EXPORT_MARK and has_originals:
            on_progress(Notice(f"Left out: {media.path} is an earlier export of Cutaway's."))
        elif media.picture or not _is_raw_sound_of(media.path, filmed):
            kept.append(media)
    return kept


def files_in(folder: Path) -> list[Path]:
    """The files under a folder that may be footage."""
    return listed(folder).files


def _without_sidecars(paths: Sequence[Path]) -> tuple[list[Path], dict[Path, str]]:
    """The paths to open, and the reason for each other one that the user may have meant.

    Sidecars are dropped silently, since a shell's `*` includes them.
    """
    kind = {path: kind_of(path) if not isdir(path) else Kind.FOOTAGE for path in paths}
    named = [path for path in paths if kind[path] is not Kind.SIDECAR]
    if not named:
        raise MediaError(f"{paths[0]} only describes a video. Choose the video file beside it.")
    others = [path for path in named if kind[path] is Kind.NOT_FOOTAGE and isfile(path)]
    small_copies = [path for path in named if kind[path] is Kind.SMALL_COPY]
    passed = {*others, *small_copies}
    if not (rest := [path for path in named if path not in passed]):
        return small_copies or named, dict.fromkeys(others if small_copies else [], "is not footage")
    orphans = without_originals(small_copies, rest)
    return rest, dict.fromkeys(others, "is not footage") | dict.fromkeys(orphans, NO_ORIGINAL)


def _without_unreadable_kinds(listing: Listing) -> Listing:
    """A file with an unknown suffix is footage if it opens as a video."""
    unknown = (path for path in listing.files if kind_of(path) is Kind.UNKNOWN)
    refused: dict[Path, str] = {}
    for alike in devices.grouped(unknown, lambda path: path.suffix.lower()):
        opens = list(map(_is_video, in_threads(_probe_or_error, alike[:_UNKNOWN_TRIALS])))
        if any(opens):
            opens += map(_is_video, in_threads(_probe_or_error, alike[_UNKNOWN_TRIALS:MOST_FILES]))
        refused |= {path: _UNKNOWN for path, is_video in zip_longest(alike, opens) if not is_video}
    return Listing(
        [path for path in listing.files if path not in refused],
        listing.left_out | {path: why for path, why in refused.items() if not kinds.may_be_camera_data(path)},
    )


def _is_video(media: MediaFile | MediaError) -> TypeGuard[MediaFile]:
    return isinstance(media, MediaFile) and media.picture is not None


def _reasons(left_out: Mapping[Path, str]) -> list[str]:
    """One sentence for the files that share a reason, and one for each unknown suffix."""
    alike = devices.grouped(
        left_out, lambda path: (left_out[path], left_out[path] == _UNKNOWN and path.suffix.lower())
    )
    return [f"{_first_of(paths)} {left_out[paths[0]]}." for paths in alike]


def _first_of(paths: Sequence[Path]) -> str:
    return str(paths[0]) + f", like {len(paths) - 1} more," * (len(paths) > 1)


def _is_raw_sound_of(path: Path, filmed: set[Path]) -> bool:
    """Action cameras can also write each video's sound as a separate file beside it."""
    return path.with_suffix("") in filmed and (names.is_gopro(path) or path.stem.startswith("DJI_"))


def _probe_or_error(path: Path, pixel_aspects: PixelAspects | None = None) -> MediaFile | MediaError:
    try:
        media = cached_probe(path, pixel_aspects)
    except MediaError as error:
        return error
    except OSError:  # A failing card may give a file's header and not its middle.
        return unreadable(path)
    return MediaError(f"{passed}.") if (passed := file_past_a_limit(media)) else media


def _cut_short_notices(footage: Sequence[MediaFile]) -> list[Notice]:
    return [
        Notice(
            f"{media.path} stops early, at {clock_text(media.duration)}, and is used up to there. "
            "Copy it from the camera again if you can."
        )
        for media in footage
        if media.cut_short
    ]


def _unstitched_notices(footage: Sequence[MediaFile]) -> list[Notice]:
    if not (paths := [media.path for media in footage if kinds.is_unstitched(media.path)]):
        return []
    return [
        Notice(
            f"{_first_of(paths)} is shown as the lens saw it. 360° footage must be stitched first, "
            "in its camera's app, to give an ordinary picture."
        )
    ]

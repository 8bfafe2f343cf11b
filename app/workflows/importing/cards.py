"""Finding the footage among what the user dropped."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from os.path import isdir, isfile
from pathlib import Path

from app.base.errors import MediaError
from app.base.progress import Notice, OnProgress, Progress, ignore_progress
from app.base.time import clock_text
from app.edit.limits import file_past_a_limit
from app.edit.take import MediaFile
from app.media.container import unreadable
from app.media.probe import EXPORT_MARK
from app.media.threads import in_threads
from app.workflows.file_facts import probed
from app.workflows.importing import names

MOST_FILES = 5000
_FOOTAGE = re.compile(
    r"\.(mp4|m4v|mov|qt|mts|m2ts|m2t|ts|mkv|webm|avi|mxf|mpe?g|vob|mod|tod|dv|3gp|3g2|wmv|asf|flv|ogv"
    r"|wav|bwf|flac|mp3|m4a|aac|aiff?|caf|ogg|opus|wma)",
    re.IGNORECASE,
)
# What cameras and operating systems leave beside footage. A shell's * brings these along.
_SIDECAR = re.compile(
    r"\._.*|\.DS_Store|DJI_.*\.srt"
    r"|.*\.(thm|lrv|lrf|xml|xmp|aae|scr|cpi|mpl|bdm|bim|bup|tdt|tid|moi|ini|db|sav|url|ind|hprj|zdt)",
    re.IGNORECASE,
)
# It brings these too, but they may have been meant, so the user is told.
_NOT_VIDEO = re.compile(
    r"\.(jpe?g|heic|png|dng|gpr|arw|cr[23]|nef|raf|rw2|cutaway|fcpxml|otio|edl|srt|vtt)", re.IGNORECASE
)
_PASSED_FOLDERS = frozenset({"proxy", "proxies", "thmbnl", "$recycle.bin", "system volume information"})
_PREVIEW_FOLDERS = frozenset({("m4root", "sub"), ("xdroot", "sub")})


def find_footage(paths: Sequence[Path], on_progress: OnProgress) -> list[MediaFile]:
    """In the order given. A file that cannot be read is left out, unless the user must have typed it."""
    found: dict[str, tuple[Path, bool]] = {}
    for path in (named := _without_sidecars(paths, on_progress)):
        for file in _files_of(path):
            found.setdefault(os.path.realpath(file), (file, file is path))
            if len(found) > MOST_FILES:
                raise MediaError(f"{path} brings the files to over {MOST_FILES}. Choose a smaller folder.")

    footage, errors, files = [], [], [file for file, _ in found.values()]
    # In a variable, the generator would outlive an error, and its threads be told to wait for themselves.
    for done, ((file, was_named), media) in enumerate(
        zip(found.values(), in_threads(_probed, files), strict=True), 1
    ):
        if not isinstance(media, MediaError):
            footage.append(media)
        elif was_named and not (isfile(file) and names.is_serial(file)):  # As `*` names a card's files.
            raise media
        else:
            errors.append(media)
        on_progress(Progress("Reading the files", done / len(found)))
    if not footage:
        empty = MediaError(f"{named[0]} holds no video. Choose the folder with the footage.")
        raise errors[0] if errors else empty
    for notice in [*(Notice(f"Left out: {error}") for error in errors), *_cut_short_notices(footage)]:
        on_progress(notice)
    return footage


def first_video(paths: Sequence[Path]) -> MediaFile | None:
    """Of those that `find_footage` would give, without reading the files after it."""
    named = _without_sidecars(paths, ignore_progress)
    found = map(_probed, (file for path in named for file in _files_of(path)))
    return next((media for media in found if isinstance(media, MediaFile) and media.picture), None)


def without_strays(
    files: Sequence[MediaFile], meant: Sequence[Path], on_progress: OnProgress
) -> list[MediaFile]:
    """Without what would pass for one more camera: copies and earlier exports, unless they are `meant`."""
    keep = {path.absolute() for path in meant}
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


def files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        inside = Path(parent).absolute().name.lower()
        shown = (
            name
            for name in folders
            if not name.startswith(".")
            and name.lower() not in _PASSED_FOLDERS
            and (inside, name.lower()) not in _PREVIEW_FOLDERS
        )
        folders[:] = sorted(shown, key=names.natural_order)
        for name in sorted(files, key=names.natural_order):
            path = Path(parent, name)
            if not name.startswith(".") and _FOOTAGE.fullmatch(path.suffix):
                yield path


def _files_of(path: Path) -> Iterable[Path]:
    return files_in(path) if isdir(path) else [path]


def _without_sidecars(paths: Sequence[Path], on_progress: OnProgress) -> list[Path]:
    named = [path for path in paths if not _SIDECAR.fullmatch(path.name) or isdir(path)]
    if not named:
        raise MediaError(f"{paths[0]} only describes or previews a video. Choose the video file beside it.")
    others = dict.fromkeys(path for path in named if _NOT_VIDEO.fullmatch(path.suffix) and isfile(path))
    rest = [path for path in named if path not in others]
    if others and rest:
        more = f", like {len(others) - 1} more" * (len(others) > 1)
        on_progress(Notice(f"Left out: {next(iter(others))} is not footage{more}."))
    return rest or named


def _is_raw_sound_of(path: Path, filmed: set[Path]) -> bool:
    """Action cameras can write each video's sound again beside it."""
    return path.with_suffix("") in filmed and (
        bool(names.GOPRO.fullmatch(path.stem)) or path.stem.startswith("DJI_")
    )


def _probed(path: Path) -> MediaFile | MediaError:
    try:
        media = probed(path)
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

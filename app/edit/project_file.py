"""The .cutaway file: versioned JSON that holds all that showing and exporting need."""

import json
import os
import re
from dataclasses import fields, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, to_json

from app.base.contents import holds
from app.base.errors import ProjectError
from app.base.files import read_at_most, replacing
from app.base.time import merged, total_duration
from app.edit.curves import Score
from app.edit.limits import LONGEST_SIDE, past_a_limit
from app.edit.project import Project
from app.edit.refit import markers_within
from app.edit.take import Clip, MediaFile

SUFFIX = ".cutaway"
VERSION = 1
MOST_BYTES = 300 * 10**6  # A hundred hours of four cameras come to about half of this.

_MOST_SECONDS, _MOST_SCORE = 10**12, 10**6
_PROJECT = TypeAdapter(Project)
_NUMBER_LIST = re.compile(r"\[\n[-+0-9.e,\n ]+\]")
_ON_WINDOWS = re.compile(r"[/\\]?([A-Za-z]:[/\\].*)|(\\\\.*)", re.DOTALL)
_SPAN = re.compile(r'\{\n\s+("start": "[-\d/]+",)\n\s+("end": "[-\d/]+")\n\s+\}')


class TextCache:
    """The JSON of each field of the project that was last saved with this cache.

    The window saves every edit against a crash, and most of a long take's file is the same each time.
    """

    def __init__(self) -> None:
        self._fields: dict[str, tuple[object, str]] = {}

    def text_of(self, project: Project, field: str) -> str:
        value, last = getattr(project, field), self._fields.get(field)
        if last is None or last[0] is not value:
            last = self._fields[field] = value, _members(_PROJECT.dump_python(project, include={field}))
        return last[1]


def save(project: Project, path: Path, *, is_output: bool = False, cache: TextCache | None = None) -> None:
    header = {"format": "cutaway", "version": VERSION, "saved_in": path.absolute().parent}
    cache = cache or TextCache()
    text = ",\n".join([_members(header), *(cache.text_of(project, field.name) for field in fields(Project))])
    with replacing(path, is_output=is_output) as partial:
        # The bytes of a file name that is not UTF-8 become JSON escapes, and come back the same.
        partial.write_text(f"{{\n{text}\n}}\n", encoding="utf-8", errors="backslashreplace")


def _members(document: dict[str, object]) -> str:
    try:
        text = to_json(document, indent=2).decode()
    except PydanticSerializationError:  # A file name that is not UTF-8. This takes six times as long.
        text = json.dumps(document, indent=2, ensure_ascii=False, default=str)
    return _SPAN.sub(r"{\1 \2}", _NUMBER_LIST.sub(lambda numbers: "".join(numbers[0].split()), text[2:-2]))


def is_of_newer_format(path: Path) -> bool:
    try:
        version: int = _document(path)["version"]
    except ProjectError:
        return False
    return version > VERSION


def _damaged(path: Path, cause: str) -> ProjectError:
    return ProjectError(f"{path} is damaged: {cause}. Open a backup of it, or cut the footage again.")


def _document(path: Path) -> dict[str, Any]:
    """The JSON of a project of any format version."""
    not_a_project = ProjectError(
        f"{path} is not a Cutaway project. Choose a {SUFFIX} file that Cutaway saved."
    )
    try:
        if (data := read_at_most(path, MOST_BYTES)) is None:
            raise ProjectError(
                f"{path} is over {MOST_BYTES // 10**6} MB, which no project is. "
                f"Choose a {SUFFIX} file that Cutaway saved."
            )
        document = json.loads(data)
    except OSError as error:
        raise ProjectError(f"Cannot open {path}: {error.strerror}. Check the name and the drive.") from None
    except json.JSONDecodeError as error:
        raise (
            _damaged(path, f"line {error.lineno} is not valid JSON")
            if path.suffix == SUFFIX
            else not_a_project
        ) from None
    except ValueError, RecursionError:
        raise not_a_project from None
    if not isinstance(document, dict) or document.get("format") != "cutaway":
        raise not_a_project
    if type(version := document.get("version")) is not int or version < 1:
        raise _damaged(path, "it has no format version")
    return document


def load(path: Path) -> Project:
    document = _document(path)
    if (version := document["version"]) > VERSION:
        raise ProjectError(
            f"{path} has format version {version}, and this Cutaway reads {VERSION}. "
            "Update Cutaway to open it."
        )
    try:
        project = _PROJECT.validate_python(document)
        broken = broken_rule(project)
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(path, f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}") from None
    except ArithmeticError, TypeError, ValueError:
        raise _damaged(path, "it holds an impossible number") from None
    if broken:
        raise _damaged(path, broken)
    # Version 0.1.0 could leave a marker outside the take.
    project = replace(project, markers=markers_within(project, project.markers))
    return _with_moved_footage(project, str(document.get("saved_in")), path.absolute().parent)


def broken_rule(project: Project) -> str | None:
    """The first rule of the edit model that the project breaks, if any."""
    timeline, rate = project.timeline, project.timeline.rate
    if not 1 <= rate <= 1000 or not all(
        0 < s <= LONGEST_SIDE and s % 2 == 0 for s in (timeline.width, timeline.height)
    ):
        return "the timeline's rate or size is impossible"
    if not all(camera.clips for camera in project.cameras) or not project.footage:
        return "it has no footage"
    if not all(_is_possible(clip) for camera in project.cameras for clip in camera.clips):
        return "a file's length, rate or drift is impossible"
    if passed := past_a_limit(project.cameras):
        return passed
    rolling = {camera.name: camera.rolling(rate) for camera in project.picture_cameras}
    names = {camera.name for camera in project.cameras}
    if len(names) < len(project.cameras) or any(s.camera not in names or s.track < 0 for s in project.sound):
        return "its cameras' names do not match"
    scores = [project.curves.highlight, *project.curves.views.values()]
    lengths = {len(cue.values) for score in scores for cue in score.cues}
    if set(project.curves.views) != set(rolling) or len(lengths) != 1 or not all(s.cues for s in scores):
        return "its curves do not match its cameras"
    if not _is_in_range(project, scores):
        return "it holds an impossible number"
    angles, keeps = [angle.span for angle in project.angles], [keep.span for keep in project.keeps]
    if any(span.duration <= 0 or span.snapped(rate) != span for span in (*angles, *keeps, *project.drops)):
        return "a span is empty, or falls between frames"
    if any(a.end > b.start for a, b in pairwise(angles)) or merged(angles) != project.footage:
        return "its angles do not cover the footage"
    if not all(any(s.covers(a.span) for s in rolling.get(a.camera, ())) for a in project.angles):
        return "an angle shows a camera that is not rolling"
    if any(a.end > b.start for a, b in pairwise(sorted([*keeps, *project.drops]))):
        return "its keeps overlap"
    if total_duration(shot.span for shot in project.shots) != total_duration(keeps):
        return "a keep lies outside the footage"
    return None


def _is_in_range(project: Project, scores: list[Score]) -> bool:
    """Whether its times and scores are small enough that no arithmetic on them can overflow."""
    spans = [*project.drops, *(fault.span for score in scores for fault in score.faults)]
    times: list[Fraction | float] = [time for span in spans for time in (span.start, span.end)]
    times += [time for word in project.words for time in (word.start, word.end)]
    times += [*project.curves.pauses, *(marker.time for marker in project.markers), project.length or 0]
    times += [media.timecode or 0 for media in project.media]
    values = (np.abs(cue.values) for score in scores for cue in score.cues)
    return all(-_MOST_SECONDS < time < _MOST_SECONDS for time in times) and not any(
        (v > _MOST_SCORE).any() for v in values
    )


def _is_possible(clip: Clip) -> bool:
    rate = clip.media.picture.rate if clip.media.picture else Fraction(1)
    return clip.media.duration > 0 and rate > 0 and abs(clip.drift_ppm) < 10**5


def _with_moved_footage(project: Project, saved_in: str, now_in: Path) -> Project:
    """If the project and its footage were moved together, point at the footage where it is now."""
    folder = _as_written(saved_in)

    def places(media: MediaFile) -> tuple[Path, Path]:
        """Where the file was, and where it would be if it had moved with the project."""
        written = _as_written(str(media.path))
        here = Path(written.as_posix())
        if not written.anchor:  # A relative path, typed by hand, starts from the project's folder.
            return now_in / here, now_in / here
        if not here.anchor:  # A Windows drive on another system. This form is read back as it was written.
            here = Path("/") / here
        shared = next((one for one in (folder, *folder.parents) if written.is_relative_to(one)), None)
        if shared is None:
            return here, here
        up = [os.pardir] * (len(folder.parts) - len(shared.parts))
        return here, Path(os.path.normpath(now_in.joinpath(*up, *written.parts[len(shared.parts) :])))

    found = {media: places(media) for media in project.media}
    has_moved = {media: old != new and os.path.isfile(new) for media, (old, new) in found.items()}
    # A project that was copied with its footage must use the copies, which the user may since have edited.
    # Where it was copied alone, files of the same names beside it are other footage.
    came_with_footage = any(_is_a_copy(media, *found[media]) for media in found if has_moved[media])

    def current_path(media: MediaFile) -> Path:
        old, new = found[media]
        return new if has_moved[media] and (came_with_footage or not os.path.isfile(old)) else old

    return project.with_paths(current_path)


def _is_a_copy(media: MediaFile, original: Path, beside: Path) -> bool:
    """Perhaps one that was edited and kept its size."""
    has_its_size = os.path.isfile(original) and original.stat().st_size == beside.stat().st_size
    return has_its_size or holds(beside, media.identity, "")


def _as_written(path: str) -> PurePath:
    """A Windows or a POSIX path, according to the system that saved the project."""
    if found := _ON_WINDOWS.fullmatch(path):
        return PureWindowsPath(found[1] or found[2])
    return PurePosixPath(path.replace(os.sep, "/"))

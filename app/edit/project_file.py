"""The .cutaway file: versioned JSON that holds all that showing and exporting need."""

import json
import os
import re
from fractions import Fraction
from itertools import pairwise
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath

from pydantic import TypeAdapter, ValidationError

from app.base.errors import ProjectError
from app.base.files import read_at_most, replacing
from app.base.time import merged, total_duration
from app.edit.limits import LONGEST_SIDE, past_a_limit
from app.edit.project import Project
from app.edit.take import Clip, MediaFile

SUFFIX = ".cutaway"
VERSION = 1
MOST_BYTES = 300 * 10**6  # A hundred hours of four cameras come to about a quarter of this.

_PROJECT = TypeAdapter(Project)
_NUMBER_LIST = re.compile(r"\[\n[-+\d.e,\s]+\]")
_ON_WINDOWS = re.compile(r"[/\\]?([A-Za-z]:[/\\].*)|(\\\\.*)", re.DOTALL)
_SPAN = re.compile(r'\{\n\s+("start": "[-\d/]+",)\n\s+("end": "[-\d/]+")\n\s+\}')


def save(project: Project, path: Path) -> None:
    document = {"format": "cutaway", "version": VERSION, "saved_in": path.absolute().parent}
    text = json.dumps(document | _PROJECT.dump_python(project), indent=2, ensure_ascii=False, default=str)
    text = _SPAN.sub(r"{\1 \2}", _NUMBER_LIST.sub(lambda numbers: "".join(numbers[0].split()), text))
    with replacing(path) as partial:
        # The bytes of a file name that is not UTF-8 become JSON escapes, and come back the same.
        partial.write_text(text + "\n", encoding="utf-8", errors="backslashreplace")


def load(path: Path) -> Project:
    def damaged(cause: str) -> ProjectError:
        return ProjectError(f"{path} is damaged: {cause}. Open a backup of it, or cut the footage again.")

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
            damaged(f"line {error.lineno} is not valid JSON") if path.suffix == SUFFIX else not_a_project
        ) from None
    except (ValueError, RecursionError):
        raise not_a_project from None
    if not isinstance(document, dict) or document.get("format") != "cutaway":
        raise not_a_project
    if type(version := document.get("version")) is not int or version < 1:
        raise damaged("it has no format version")
    if version > VERSION:
        raise ProjectError(
            f"{path} has format version {version}, and this Cutaway reads {VERSION}. "
            "Update Cutaway to open it."
        )
    try:
        project = _PROJECT.validate_python(document)
        broken = broken_rule(project)
    except ValidationError as error:
        first = error.errors()[0]
        raise damaged(f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}") from None
    except (ArithmeticError, TypeError, ValueError):
        raise damaged("it holds an impossible number") from None
    if broken:
        raise damaged(broken)
    return _followed(project, str(document.get("saved_in")), path.absolute().parent)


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


def _is_possible(clip: Clip) -> bool:
    rate = clip.media.picture.rate if clip.media.picture else Fraction(1)
    return clip.media.duration > 0 and rate > 0 and abs(clip.drift_ppm) < 10**5


def _followed(project: Project, saved_in: str, now_in: Path) -> Project:
    """If the project and its footage were moved together, point at the footage where it is now."""
    folder = _as_written(saved_in)

    def followed(media: MediaFile) -> Path:
        written = _as_written(str(media.path))
        here = Path(written.as_posix())
        if not written.anchor:  # As someone who edits the file would mean it.
            return now_in / here
        if not here.anchor:  # A drive of another system: never found, but it keeps its name and its way back.
            here = Path("/") / here
        shared = next((one for one in (folder, *folder.parents) if written.is_relative_to(one)), None)
        if shared is None or os.path.isfile(here):
            return here
        up = [os.pardir] * (len(folder.parts) - len(shared.parts))
        moved = Path(os.path.normpath(now_in.joinpath(*up, *written.parts[len(shared.parts) :])))
        return moved if os.path.isfile(moved) else here

    return project.with_paths(followed)


def _as_written(path: str) -> PurePath:
    """In the manner of the system that wrote it, which need not be this one."""
    if found := _ON_WINDOWS.fullmatch(path):
        return PureWindowsPath(found[1] or found[2])
    return PurePosixPath(path.replace(os.sep, "/"))

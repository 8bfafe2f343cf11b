"""The .cutaway file: versioned JSON that holds all that showing and exporting need."""

import filecmp
import json
import os
import re
import shutil
from dataclasses import fields, replace
from itertools import chain, count
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, to_json

from app.base.contents import holds
from app.base.errors import ProjectError
from app.base.files import read_at_most, replacing
from app.edit import upgrades
from app.edit.curves import Curves
from app.edit.project import Cut, Project
from app.edit.refit import markers_within
from app.edit.rules import broken_rule
from app.edit.take import MediaFile

SUFFIX = ".cutaway"
VERSION = 2
MOST_BYTES = 300 * 10**6  # A hundred hours of four cameras come to about half of this.

_PROJECT, _CUT = TypeAdapter(Project), TypeAdapter(Cut)
_CUTS, _CURVES = TypeAdapter(list[Cut]), TypeAdapter(list[Curves])
_CUTS_AS_STORED = TypeAdapter(tuple[list[dict[str, Any]], int])
_NUMBER_LIST = re.compile(r"\[\n[-+0-9.e,\n ]+\]")
_ON_WINDOWS = re.compile(r"[/\\]?([A-Za-z]:[/\\].*)|(\\\\.*)", re.DOTALL)
_SPAN = re.compile(r'\{\n\s+("start": "[-\d/]+",)\n\s+("end": "[-\d/]+")\n\s+\}')


_CUT_FIELDS = tuple(field.name for field in fields(Cut) if field.name != "curves")
_FOOTAGE_FIELDS = tuple(
    field.name
    for field in fields(Project)[len(fields(Cut)) :]
    if field.name not in ("cuts_before", "cuts_after")
)
_HEAD = f'{{\n  "format": "cutaway",\n  "version": {VERSION},'.encode()


class TextCache:
    """The JSON of each part of the project that was last saved with this cache.

    The window saves every edit against a crash, and most of a long take's file is the same each time.
    """

    def __init__(self) -> None:
        self._last: dict[tuple[str, int], tuple[object, str]] = {}

    def text(self, project: Project) -> str:
        """All but the header. Cuts that share their curves refer to one copy, by its index."""
        used = {}

        def value(owner: Cut, field: str, depth: int) -> str:
            found = getattr(owner, field)
            key = field, id(found)  # The cache holds the value too, so no other object can take its id.
            if key not in self._last:
                adapter: TypeAdapter[Any] = _PROJECT if field in _FOOTAGE_FIELDS else _CUT
                self._last[key] = found, _json(adapter.dump_python(owner, include={field})[field], depth)
            used[key] = self._last[key]
            return used[key][1]

        cuts = project.cuts
        sharing = {id(cut.curves): cut for cut in cuts}
        members = [f'  "{field}": {value(project, field, 1)}' for field in _FOOTAGE_FIELDS]
        texts = [
            "".join(f'      "{field}": {value(cut, field, 3)},\n' for field in _CUT_FIELDS)
            + f'      "curves": {list(sharing).index(id(cut.curves))}\n'
            for cut in cuts
        ]
        members.append(f'  "open_cut": {len(project.cuts_before)}')
        members.append('  "cuts": [\n' + ",\n".join(f"    {{\n{text}    }}" for text in texts) + "\n  ]")
        curves = ",\n".join(f"    {value(cut, 'curves', 2)}" for cut in sharing.values())
        self._last = used
        return ",\n".join([*members, f'  "curves": [\n{curves}\n  ]'])


def save(
    project: Project, path: Path, *, is_output: bool = False, cache: TextCache | None = None
) -> Path | None:
    """Where this replaces a project of an earlier format, the result is the copy that was kept of it."""
    text = (
        f'\n  "saved_in": {_json(path.absolute().parent, 1)},\n{(cache or TextCache()).text(project)}\n}}\n'
    )
    with replacing(path, is_output=is_output) as partial:
        # The bytes of a file name that is not UTF-8 become JSON escapes, and come back the same.
        partial.write_bytes(_HEAD + text.encode(errors="backslashreplace"))
        return _copy_if_earlier(path)


def _json(value: object, depth: int) -> str:
    try:
        text = to_json(value, indent=2).decode()
    except PydanticSerializationError:  # A file name that is not UTF-8. This takes six times as long.
        text = json.dumps(value, indent=2, ensure_ascii=False, default=str)
    text = _SPAN.sub(r"{\1 \2}", _NUMBER_LIST.sub(lambda numbers: "".join(numbers[0].split()), text))
    return text.replace("\n", "\n" + "  " * depth)


def _copy_if_earlier(path: Path) -> Path | None:
    """An earlier Cutaway cannot open the new format, so its user must still have the old file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if file.read(len(_HEAD)) == _HEAD:
            return None
    try:
        version = _document(path)["version"]
    except ProjectError:
        return None
    if version >= VERSION:
        return None
    stem = f"{path.stem}.format-{version}"
    copies = (path.with_stem(name) for name in chain([stem], (f"{stem} {number}" for number in count(2))))
    copy = next(
        one
        for one in copies
        if not os.path.lexists(one) or (one.is_file() and filecmp.cmp(path, one, shallow=False))
    )
    with replacing(copy) as partial:
        shutil.copyfile(path, partial)
        shutil.copymode(path, partial)
    return copy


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
        project = _project(upgrades.document_from_format_1(document) if version == 1 else document)
        broken = broken_rule(project)
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(path, f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}") from None
    except ArithmeticError, TypeError, ValueError:
        raise _damaged(path, "it holds an impossible number") from None
    if broken:
        raise _damaged(path, broken)
    project = replace(
        project, markers=markers_within(project, project.markers)
    )  # 0.1.0 could leave one outside.
    project = upgrades.project_from_format_1(project) if version == 1 else project
    return _with_moved_footage(project, str(document.get("saved_in")), path.absolute().parent)


def _project(document: dict[str, Any]) -> Project:
    curves = _CURVES.validate_python(document.get("curves"))
    stored, opened = _CUTS_AS_STORED.validate_python((document.get("cuts"), document.get("open_cut")))
    if not 0 <= opened < len(stored) or not all(cut.get("curves") in range(len(curves)) for cut in stored):
        raise ValueError("an index is out of range")
    cuts = _CUTS.validate_python([cut | {"curves": curves[cut["curves"]]} for cut in stored])
    footage = {field: document[field] for field in _FOOTAGE_FIELDS if field in document}
    bare = _PROJECT.validate_python(footage | {"timeline": cuts[0].timeline, "curves": curves[0]})
    return bare.with_cuts(cuts, opened)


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

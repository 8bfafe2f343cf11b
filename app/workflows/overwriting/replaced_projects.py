"""Saving a project in the place of another, whose file is kept."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from app.base.errors import OutputError, ProjectError
from app.base.files import free_name, replacing
from app.base.progress import Notice, OnProgress
from app.edit import project_file
from app.edit.project import Project
from app.workflows.runtime import cache


def save_over(project: Project, path: Path, on_progress: OnProgress) -> None:
    """Whatever is at `path` is kept as a backup, unless it is known to hold no work."""
    backup = _backed_up(path.resolve()) if _may_hold_work(path, project) else None
    try:
        earlier = project_file.save(project, path, is_output=True)
    except OutputError:
        if backup:  # The old file is still in its place.
            with suppress(OSError):
                backup.unlink()
        raise
    if backup:
        on_progress(Notice(f"The project that {path.name} held before is kept as {backup}"))
    if earlier:
        on_progress(
            Notice(f"{path.name} is now in a newer format. For an earlier Cutaway, it is kept as {earlier}")
        )


def note_first_cut(path: Path) -> None:
    """Remember that this file holds only suggestions, until any byte of it changes.

    The project itself cannot show that, since a corrected word, a split or a changed role looks like a
    suggestion.
    """
    with suppress(OSError):
        cache.store(_first_cut_entry(path), {})


def _may_hold_work(path: Path, replacement: Project) -> bool:
    try:
        if not path.stat().st_size or _first_cut_entry(path).exists():
            return False
        return project_file.load(path) != replacement
    except FileNotFoundError:
        return False
    except OSError, ProjectError:  # A damaged project may yet be repaired.
        return True


def _first_cut_entry(path: Path) -> Path:
    with path.open("rb") as file:
        return cache.entry("first-cuts", hashlib.file_digest(file, "sha256").hexdigest())


def _backed_up(path: Path) -> Path:
    backup = free_name(path.with_stem(f"{path.stem} backup"))
    try:
        os.link(path, backup)  # A hard link needs no space, and no permission to read the file.
    except OSError:  # Cards and some network drives have no links.
        with replacing(backup) as partial:
            shutil.copyfile(path, partial)
    return backup

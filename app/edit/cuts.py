"""Named cuts: several films from one project's footage."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import chain, count
from unicodedata import normalize

from app.base.errors import EditError
from app.edit.project import FIRST_CUT, Project
from app.edit.propose import propose


def open_cut(project: Project, name: str) -> Project:
    cuts = project.cuts
    found = [index for index, cut in enumerate(cuts) if _key(cut.name) == _key(name)]
    if not found:
        raise EditError(f"There is no cut called {name}. Choose from {', '.join(cut.name for cut in cuts)}.")
    return project if found[0] == len(project.cuts_before) else project.with_cuts(cuts, found[0])


def with_cut_changed(project: Project, name: str, change: Callable[[Project], Project]) -> Project:
    """For a result that arrives after the user may have opened another cut, which stays open."""
    return open_cut(change(open_cut(project, name)), project.name)


def in_file_name(project: Project) -> str:
    """The open cut's name as any system can store it. Empty for a project's one unnamed cut."""
    if project.name == FIRST_CUT and not (project.cuts_before or project.cuts_after):
        return ""
    return re.sub(r'[\x00-\x1f/\\:*?"<>|]', "-", project.name).rstrip(". ")


def alone(project: Project) -> Project:
    """Without its other cuts, whose music an export of this one does not need."""
    return replace(project, cuts_before=(), cuts_after=())


def duplicate_cut(project: Project, name: str) -> Project:
    """The copy is listed after the open cut, and is opened."""
    before = project.cuts[: len(project.cuts_before) + 1]
    return replace(project, name=_checked(name, [cut.name for cut in project.cuts]), cuts_before=before)


def new_cut(project: Project, name: str, length: Fraction | None) -> Project:
    """A fresh proposal that inherits the open cut's choices of camera and its drops, and not its keeps."""
    return propose(replace(duplicate_cut(project, name), length=length, keeps=(), set_aside=()))


def rename_cut(project: Project, name: str) -> Project:
    others = [cut.name for cut in (*project.cuts_before, *project.cuts_after)]
    return replace(project, name=_checked(name, others))


def delete_cut(project: Project) -> Project:
    """Delete the open cut, and open the one before it."""
    if not (others := (*project.cuts_before, *project.cuts_after)):
        raise EditError("This is the project's only cut, so it cannot be deleted.")
    return project.with_cuts(others, max(len(project.cuts_before) - 1, 0))


def free_name(project: Project, wanted: str) -> str:
    """With a number after it, if a cut has that name already."""
    taken = {_key(cut.name) for cut in project.cuts}
    return next(
        name for name in chain([wanted], (f"{wanted} {n}" for n in count(2))) if _key(name) not in taken
    )


def _checked(name: str, others: list[str]) -> str:
    if not (name := " ".join(name.split())):
        raise EditError("A cut needs a name.")
    if _key(name) in map(_key, others):
        raise EditError(f"There is a cut called {name} already. Choose another name.")
    return name


def _key(name: str) -> str:
    """Names that differ only in case would give exports the same file name on macOS and Windows."""
    return normalize("NFC", " ".join(name.split())).casefold()

"""Commands that change a project's footage, in place."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli import options
lazy from app.base.errors import ProjectError
lazy from app.base.files import FileState, file_state
lazy from app.cli.importing import order_of
lazy from app.cli.progress import reporting
lazy from app.cli.summary import print_project
lazy from app.edit import project_file
lazy from app.edit.project import Project
lazy from app.workflows.footage import add_footage, remove_footage
lazy from app.workflows.importing.placing import is_called


def add(
    project: options.ProjectFile,
    files: options.Files,
    synced: Annotated[
        bool, typer.Option("--synced", description="The files start together with the project's take.")
    ] = False,
    sequence: Annotated[
        bool, typer.Option("--sequence", description="The files are further takes, in the order given.")
    ] = False,
    offsets: Annotated[
        list[str] | None,
        typer.Option(
            "--offset",
            metavar="NAME=SECONDS",
            description="This file starts so long after the project's first.",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Add a camera, a recorder or more takes to a project. Your decisions stay on their moments."""
    order, state, before = order_of(synced, sequence), file_state(project), project_file.load(project)
    with reporting() as report:
        added = add_footage(before, files, order=order, offsets=options.offsets(offsets), on_progress=report)
    if added.project == before:
        raise ProjectError("\n".join([*added.notes, f"Nothing was added, and {project} is as it was."]))
    _save(added.project, project, state)
    print(*added.notes, sep="\n", file=sys.stderr)
    print_project(added.project, as_json=as_json)


def remove(
    project: options.ProjectFile,
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", description="Files, or whole cameras, as show lists them."),
    ],
    as_json: options.Json = False,
) -> None:
    """Take files or cameras out of a project. The files stay on the disk."""
    state, before = file_state(project), project_file.load(project)
    paths = [path for name in names for path in _files_called(name, before)]
    with reporting() as report:
        changed = remove_footage(before, paths, on_progress=report)
    _save(changed, project, state)
    print_project(changed, as_json=as_json)


def _files_called(name: str, project: Project) -> list[Path]:
    for camera in project.cameras:
        if camera.name == name:
            return [clip.media.path for clip in camera.clips]
    found = [media.path for media in project.recordings if is_called(media.path, name)]
    if len(found) != 1:
        problem = "More than one file" if found else "No file or camera"
        raise ProjectError(f"{problem} of the project is called {name}. Give the file's path.")
    return found


def _save(project: Project, path: Path, state_when_read: FileState) -> None:
    if file_state(path) != state_when_read:
        raise ProjectError(f"{path} was saved by another program meanwhile, and is left so. Run this again.")
    if copy := project_file.save(project, path, is_output=True):
        print(f"{path} is now in a newer format. The old file is kept as {copy}", file=sys.stderr)

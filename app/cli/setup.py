"""Commands for a new installation."""

import os
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from app.base import log
from app.cli.exporting import write
lazy from app.cli.progress import reporting
lazy from app.cli.summary import print_project
lazy from app.workflows.doctor import examine
lazy from app.workflows.first_cut import first_cut
lazy from app.workflows.importing.brief import Brief
lazy from app.workflows.importing.takes import find_takes
lazy from app.workflows.model_folders import fetch_all, take_from
lazy from resources import SAMPLE_TAKE


def demo() -> None:
    """Cut the synthetic sample take, write the video, and open the editor on it."""

    # An earlier demo's project may hold the user's edits.
    stems = (Path("demo", "sample" if number == 1 else f"sample-{number}") for number in count(1))
    stem = next(stem for stem in stems if not any(stem.parent.glob(f"{stem.name}.*")))
    video, saved = stem.with_suffix(".mp4").absolute(), stem.with_suffix(".cutaway").absolute()
    with reporting() as report:
        (take,) = find_takes(SAMPLE_TAKE, on_progress=report)
        project = first_cut(take.cameras, Brief(), on_progress=report)
        with suppress(OSError):  # Writing says what is wrong.
            stem.parent.mkdir(exist_ok=True)
        write(project, [video, saved], False, report)
    print_project(project, as_json=False)
    print(f"The cut of the synthetic sample take is at {video}", flush=True)
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        sys.exit(subprocess.run([sys.executable, "-P", "-m", "ui.main", saved]).returncode != 0)
    print(f"There is no display, so the editor stays closed. Where there is one: cutaway-gui {saved}")


def doctor(
    diagnostics: Annotated[
        bool,
        typer.Option(
            "--diagnostics", description="Print a report to send with a fault. It names none of your files."
        ),
    ] = False,
) -> None:
    """Show the device, encoders, libVLC and models, and what to do about anything missing."""
    if diagnostics:
        print(log.diagnostics())
        return

    for finding in examine():
        print(f"{finding.subject:<9} {finding.state}")
        if finding.remedy:
            print(f"{'':<9} {finding.remedy}")


def models(
    to: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", readable=False, description="Also copy them into this folder."),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="FOLDER",
            readable=False,
            description="Take them from a folder that --to filled.",
        ),
    ] = None,
) -> None:
    """Fetch every pretrained model now, or carry them to a machine with no network."""
    if to and source:
        raise typer.BadParameter("Pass --to where there is a network, and --from where there is none.")
    with reporting() as report:
        if source:
            take_from(source, on_progress=report)
        else:
            fetch_all(to, on_progress=report)

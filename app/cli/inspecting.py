"""Commands that report, and write nothing."""

import json
import sys
from typing import Annotated

import typer

from app.cli import options
lazy from app.base.time import clock_text
lazy from app.cli.importing import order_of, unsure_message
lazy from app.cli.progress import reporting
lazy from app.cli.summary import print_cameras, print_project
lazy from app.edit.curves import STEP_SECONDS
lazy from app.edit.cuts import open_cut
lazy from app.edit.moments import ReelTaste
lazy from app.edit.project_file import load
lazy from app.edit.take import take_spans
lazy from app.workflows.first_cut import file_scores
lazy from app.workflows.importing.cards import find_footage
lazy from app.workflows.importing.takes import find_takes, on_one_clock


def show(
    project: options.ProjectFile,
    cut: Annotated[
        str | None, typer.Option(metavar="NAME", description="Which cut. By default, the one last open.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List a project's cameras and shots."""
    loaded = load(project)
    print_project(loaded if cut is None else open_cut(loaded, cut), as_json=as_json)


def sync(
    files: options.Files,
    synced: options.Synced = False,
    sequence: options.Sequence = False,
    separate: options.Separate = False,
    offsets: options.Offsets = None,
    as_json: options.Json = False,
) -> None:
    """Say where each video or sound file starts, and how that was found."""
    with reporting() as report:
        takes = find_takes(
            files, order_of(synced, sequence, separate), options.offsets(offsets), on_progress=report
        )
    if len(takes) > 1:
        print(unsure_message(takes), file=sys.stderr)
    cameras = on_one_clock(takes)
    print_cameras(cameras, take_spans(cameras), as_json=as_json)


def score(
    files: options.Files,
    query: options.Query = None,
    model: options.Model = None,
    as_json: options.Json = False,
) -> None:
    """Give each file's highlight score, second by second."""
    with reporting() as report:
        found, named = find_footage(files, report), {path.absolute() for path in files}
        videos = [media for media in found if media.picture or media.path in named]
        curves = file_scores(videos or found, ReelTaste(query or "", model or ""), on_progress=report)
    rows = [
        {"file": str(media.path), "step": float(STEP_SECONDS), "scores": curve.round(3).tolist()}
        for media, curve in zip(videos, curves, strict=True)
    ]
    if as_json:
        print(json.dumps(rows))
        return
    for media, curve in zip(videos, curves, strict=True):
        print(media.path)
        for step, value in enumerate(curve):
            print(
                f"{clock_text(step * STEP_SECONDS):>10} {value:6.2f} {'#' * round(5 * (value + 2))}".rstrip()
            )

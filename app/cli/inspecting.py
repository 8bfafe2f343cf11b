"""Commands that report, and write nothing."""

import json
import sys

from app.cli import options
lazy from app.base.time import clock_text
lazy from app.cli.importing import takes_in, unsure_message
lazy from app.cli.progress import reporting
lazy from app.cli.summary import print_cameras, print_project
lazy from app.edit.curves import STEP_SECONDS
lazy from app.edit.moments import ReelTaste
lazy from app.edit.project_file import load
lazy from app.workflows.first_cut import file_scores
lazy from app.workflows.importing.cards import find_footage
lazy from app.workflows.importing.takes import on_one_clock


def show(project: options.ProjectFile, as_json: options.Json = False) -> None:
    """List a project's cameras and shots."""
    print_project(load(project), as_json=as_json)


def sync(
    files: options.Files,
    synced: options.Synced = False,
    sequence: options.Sequence = False,
    offsets: options.Offsets = None,
    as_json: options.Json = False,
) -> None:
    """Say where each video or sound file starts, and how that was found."""
    with reporting() as report:
        takes = takes_in(files, synced, sequence, offsets, report)
    if len(takes) > 1:
        print(unsure_message(takes), file=sys.stderr)
    print_cameras(on_one_clock(takes), as_json=as_json)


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

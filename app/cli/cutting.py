"""The command that makes a cut."""

import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from app.cli import options
from app.cli.exporting import write
lazy from app.cli.importing import chosen_take, order_of
lazy from app.cli.progress import reporting
lazy from app.cli.summary import print_project
lazy from app.edit.moments import Blemish, ReelTaste
lazy from app.edit.project_file import SUFFIX
lazy from app.edit.switching import ViewTaste
lazy from app.workflows.analysis.listening import require_known
lazy from app.workflows.export import check_outputs
lazy from app.workflows.first_cut import first_cut, import_models_if_new
lazy from app.workflows.importing.brief import Brief, sound_named
lazy from app.workflows.importing.takes import find_takes
lazy from app.workflows.overwriting.replaced_projects import note_first_cut


def auto(
    files: options.Files,
    outputs: options.Outputs = None,
    length: Annotated[
        Fraction | None,
        typer.Option(
            parser=options.duration, metavar="SECONDS", description="Keep only the best moments, this long."
        ),
    ] = None,
    query: options.Query = None,
    tighten: Annotated[
        bool, typer.Option("--tighten", description="Leave out dead air: no speech and no work.")
    ] = False,
    clean: Annotated[
        bool, typer.Option("--clean", description="Leave out fillers, fluffed lines and long pauses.")
    ] = False,
    leave_in: Annotated[
        list[str] | None,
        typer.Option(metavar="fillers|fluffs|pauses", description="With --clean, leave this kind alone."),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", description="What is spoken, such as en. By default it is found."),
    ] = None,
    speech_model: Annotated[
        str | None,
        typer.Option(metavar="base|small|turbo", description="A larger Whisper is slower, and errs less."),
    ] = None,
    model: options.Model = None,
    transcript: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            readable=False,
            description="SRT or WebVTT in take time, in place of speech recognition.",
        ),
    ] = None,
    pace: Annotated[
        Fraction | None,
        typer.Option(parser=options.duration, metavar="SECONDS", description="The usual length of a shot."),
    ] = None,
    shares: Annotated[
        list[str] | None,
        typer.Option(
            "--share", metavar="NAME=AMOUNT", description="Show a camera less or more, from -1 to 1."
        ),
    ] = None,
    roles: Annotated[
        list[str] | None,
        typer.Option("--role", metavar="NAME=ego|exo", description="Correct a camera's role."),
    ] = None,
    style: Annotated[
        str | None, typer.Option(metavar="NAME", description="A cutting style that you taught.")
    ] = None,
    synced: options.Synced = False,
    sequence: options.Sequence = False,
    separate: options.Separate = False,
    offsets: options.Offsets = None,
    take: Annotated[
        int | None, typer.Option(metavar="N", description="Cut only this take, counted from 1.")
    ] = None,
    sound: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[:TRACK]", description="Hear one source, not the mix. Tracks count from 1."
        ),
    ] = None,
    denoise: Annotated[
        bool, typer.Option("--denoise", description="Gently remove rumble, hum and steady noise.")
    ] = False,
    rate: Annotated[
        Fraction | None,
        typer.Option(parser=options.rate, metavar="FPS", description="The timeline's frame rate."),
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", description="The timeline's size, such as 1920x1080.")
    ] = None,
    fill: Annotated[bool, typer.Option("--fill", description="Crop other shapes to fill the frame.")] = False,
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
) -> None:
    """Cut footage: choose the camera, and keep the best moments."""
    outputs = outputs or []
    check_outputs(outputs, [*files, *filter(None, [transcript])], overwrite=overwrite)
    left_in, language = _kinds(leave_in or [], clean), (language or "").lower()
    require_known(language, speech_model or "")
    import_models_if_new(files)
    with reporting() as report:
        takes = find_takes(
            files, order_of(synced, sequence, separate), options.offsets(offsets), on_progress=report
        )
        check_outputs(outputs, (path for found in takes for path in found.paths), overwrite=overwrite)
        cameras = options.with_roles(chosen_take(takes, take).cameras, roles)
        brief = Brief(
            length=length,
            sound=sound_named(sound, cameras) if sound else None,
            rate=rate,
            size=options.size(size) if size else None,
            fill=fill,
            transcript=transcript,
            view_taste=ViewTaste(
                float(pace or ViewTaste.shot_seconds), options.shares(cameras, shares), style or ""
            ),
            reel_taste=ReelTaste(query or "", model or "", tighten, clean, left_in),
            language=language,
            speech_model=speech_model or "",
        )
        project = first_cut(cameras, brief, on_progress=report)
        project = replace(project, finish=replace(project.finish, denoise=denoise))
        write(project, outputs, overwrite, report)
    if not (
        roles or offsets
    ):  # With either, the project holds the user's corrections as well as suggestions.
        for path in outputs:
            if path.suffix.lower() == SUFFIX:
                note_first_cut(path)
    print_project(project, as_json=as_json)
    if not outputs:
        print(
            "Nothing was written. Add -o cut.mp4 for a video, or -o cut.cutaway to edit it.", file=sys.stderr
        )


def _kinds(names: list[str], clean: bool) -> tuple[Blemish, ...]:
    if not set(names) <= set(Blemish):
        raise typer.BadParameter(f"Choose from {', '.join(Blemish)}.", param_hint="--leave-in")
    if names and not clean:
        raise typer.BadParameter(
            "Add --clean, since nothing is taken out without it.", param_hint="--leave-in"
        )
    return tuple(kind for kind in Blemish if kind in names)

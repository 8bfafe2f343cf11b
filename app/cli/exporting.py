"""Writing a project out, and reading an edit of it back in."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from app.base.errors import NameTakenError, OutputError
from app.cli import options
from app.edit.finish import Codec, Preset
lazy from app.base.progress import Notice, OnProgress
lazy from app.cli.progress import reporting
lazy from app.cli.summary import print_project
lazy from app.edit.cuts import alone, open_cut
lazy from app.edit.output.framing import with_subjects
lazy from app.edit.output.reframing import shift_crop
lazy from app.edit.project import Project
lazy from app.edit.project_file import SUFFIX, load
lazy from app.workflows.analysis.sources import check_sources
lazy from app.workflows.analysis.subjects import find_subjects
lazy from app.workflows.export import check_outputs, check_preset
lazy from app.workflows.export import export as export_project
lazy from app.workflows.music import music_for
lazy from app.workflows.read_back import read_back as read_timeline

_Cut = Annotated[str | None, typer.Option(metavar="NAME", description="Which cut. Otherwise the open one.")]


def export(
    project: options.ProjectFile,
    outputs: options.Outputs,
    cut: _Cut = None,
    preset: Annotated[
        Preset | None, typer.Option(case_sensitive=False, description="The video's size, shape and loudness.")
    ] = None,
    codec: Annotated[
        Codec | None,
        typer.Option(case_sensitive=False, description="auto is HEVC for HDR or copied HEVC, else H.264."),
    ] = None,
    loudness: Annotated[
        float | None, typer.Option(metavar="LUFS", description="Such as -16. Publishing presets use -14.")
    ] = None,
    denoise: Annotated[
        bool | None,
        typer.Option("--denoise/--no-denoise", description="Gently remove rumble, hum and steady noise."),
    ] = None,
    music: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, description="A track that ducks under speech."),
    ] = None,
    no_music: Annotated[
        bool, typer.Option("--no-music", description="Leave out the project's music.")
    ] = False,
    music_level: Annotated[
        float | None, typer.Option(metavar="DB", description="Against the cut's own sound. -3 at first.")
    ] = None,
    dissolve: Annotated[
        float | None, typer.Option(metavar="SECONDS", description="Dissolve between keeps.")
    ] = None,
    burn_captions: Annotated[
        bool | None,
        typer.Option("--burn-captions/--no-burn-captions", description="Draw captions in the picture."),
    ] = None,
    shifts: Annotated[
        list[str] | None,
        typer.Option(
            "--shift",
            metavar="SHOT=RIGHT[,DOWN]",
            description="Move a shot's crop, in frames' widths: 3=-0.2.",
        ),
    ] = None,
    encode: Annotated[
        bool | None,
        typer.Option("--encode/--copy", description="Encode every frame, or copy what can be copied."),
    ] = None,
    flat: Annotated[
        bool | None,
        typer.Option("--flat/--multicam", description="FCPXML as plain clips, or as a multicam clip."),
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a saved project as a video, sound, a timeline or captions. Options replace the project's own."""
    loaded, outputs = _opened(project, cut), outputs or []
    kept = [project, *filter(None, [music]), *(media.path for media in loaded.media)]
    check_outputs(outputs, kept, overwrite=overwrite)
    finish = _changed(
        replace(loaded.finish, music=None) if no_music or music else loaded.finish,
        preset=preset,
        codec=codec,
        loudness_lufs=loudness,
        denoise=denoise,
        dissolve_seconds=dissolve,
        burn_captions=burn_captions,
        always_encode=encode,
        flat=flat,
    )
    check_preset(finish.preset, outputs)
    if music_level is not None and not (music or finish.music):
        raise typer.BadParameter("There is no music. Add it with --music FILE.", param_hint="--music-level")
    with reporting() as report:
        if music:
            check_sources(alone(replace(loaded, finish=finish)), report)
            finish = replace(finish, music=music_for(loaded, music, on_progress=report))
        if finish.music:
            finish = replace(finish, music=_changed(finish.music, level_db=music_level))
        write(_shifted(replace(loaded, finish=finish), shifts or [], report), outputs, overwrite, report)


def read_back(
    project: options.ProjectFile,
    timeline: Annotated[
        Path,
        typer.Argument(
            metavar="TIMELINE", readable=False, description="An .otio or FCP7 .xml of the same footage."
        ),
    ],
    outputs: options.Outputs = None,
    cut: _Cut = None,
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
) -> None:
    """Take over a cut that you finished in another editor, as your own decisions."""
    loaded = _opened(project, cut)
    check_outputs(outputs or [], [timeline, *(media.path for media in loaded.media)], overwrite=overwrite)
    with reporting() as report:
        edited = read_timeline(loaded, timeline, on_progress=report)
        write(edited, outputs or [], overwrite, report)
    print_project(edited, as_json=as_json)
    if not outputs:
        print("Nothing was written. Add -o edited.cutaway to keep this cut.", file=sys.stderr)


def write(project: Project, outputs: Sequence[Path], overwrite: bool, report: OnProgress) -> None:
    renamed = []
    # The project first: it takes no time, and saves the work if a render fails.
    for path in sorted(outputs, key=lambda path: path.suffix.lower() != SUFFIX):
        try:
            export_project(project, path, overwrite=overwrite, on_progress=report)
        except NameTakenError as error:
            renamed.append(path)
            report(Notice(str(error)))
        else:
            report(Notice(f"Wrote {path}"))
    if renamed:  # Still an error, or a script would mistake the old file for the new one.
        raise OutputError(f"Not replaced: {', '.join(map(str, renamed))}. Use the new names above.")


def _opened(path: Path, cut: str | None) -> Project:
    return load(path) if cut is None else open_cut(load(path), cut)


def _changed(settings: Any, **given: object) -> Any:
    try:
        return replace(settings, **{name: value for name, value in given.items() if value is not None})
    except ValueError as error:
        raise typer.BadParameter(f"{error}.") from None


def _shifted(project: Project, shifts: list[str], report: OnProgress) -> Project:
    number = r"([-+]?(?:\d{1,3}\.?\d*|\.\d+))"
    matches = [re.fullmatch(rf"(\d{{1,6}})={number}(?:,{number})?", text.strip()) for text in shifts]
    moves = [(int(m[1]), float(m[2]), float(m[3] or 0)) for m in matches if m]
    if len(moves) < len(shifts) or not all(1 <= shot <= len(project.shots) for shot, _, _ in moves):
        raise typer.BadParameter(
            f"Give a shot from 1 to {len(project.shots)} and how far to move it, such as 1=-0.2.",
            param_hint="--shift",
        )
    if moves:
        project = with_subjects(project, find_subjects(project, on_progress=report))
    for shot, across, down in moves:
        project = shift_crop(project, project.shots[shot - 1], across=across, down=down)
    return project

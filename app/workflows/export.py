"""Writing a project as a video, sound, a timeline, captions or a project file, never harming a source."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from app.base.errors import EditError, OutputError
from app.base.files import remove_abandoned, replacing
from app.base.progress import Notice, OnProgress
from app.edit import project_file
from app.edit.cuts import alone
from app.edit.finish import Preset
from app.edit.mixing import solo_warning
from app.edit.output.captions import spoken
from app.edit.output.framing import any_zoomed, punched_in, with_subjects
from app.edit.project import Project
from app.interchange import otio_extra
from app.media.export.plan import plan
from app.media.export.render import CONTAINERS, estimated_bytes, render
from app.media.export.sound_only import SOUND_KINDS, render_sound, sound_bytes
from app.workflows.analysis.sources import check_sources, refuse_changed
from app.workflows.analysis.subjects import find_subjects, with_lenses
from app.workflows.overwriting.replaced_projects import save_over
from app.workflows.overwriting.sidecars import is_sidecar
lazy from app.interchange import edl, fcp7, fcpxml, otio, subtitles
lazy from app.workflows.analysis.narration import narration  # Nothing else in an export needs a model.

type Writer = Callable[[Project, str], str]  # From a project and its title to the file's text.

# Each writer is behind a lambda, so that its module is imported only when that format is written.
TIMELINES: dict[str, Callable[[], Writer]] = {
    ".fcpxml": lambda: fcpxml.write,
    ".xml": lambda: fcp7.write,
    ".otio": lambda: otio.write,
    ".edl": lambda: edl.write,
}
CAPTIONS: dict[str, Callable[[], Writer]] = {
    ".srt": lambda: subtitles.write_srt,
    ".vtt": lambda: subtitles.write_vtt,
}
_DOCUMENTS = (*TIMELINES, *CAPTIONS, project_file.SUFFIX)
SUFFIXES = (*CONTAINERS, *SOUND_KINDS, *_DOCUMENTS)


def check_outputs(paths: Sequence[Path], sources: Iterable[Path], *, overwrite: bool) -> None:
    """Refuse, before any slow work, what could not or must not be written."""
    sources = list(sources)
    footage = [source for source in sources if source.suffix.lower() not in _DOCUMENTS]
    source_files = {_file_key(source) for source in sources} - {None}
    targets = [os.path.realpath(path) for path in paths]
    for path, target in zip(paths, map(Path, targets), strict=True):
        exists = _file_key(path)
        if exists in source_files:
            raise OutputError(f"{path} is a source, and is never overwritten. Choose another name.")
        if path.suffix.lower() not in SUFFIXES:
            raise OutputError(
                f"Cannot tell what to write to {path}. End it with one of {', '.join(SUFFIXES)}."
            )
        otio_extra.require_for(path)
        if targets.count(str(target)) > 1:
            raise OutputError(f"{path} is asked for twice. Give each output its own name.")
        if exists and not target.is_file():
            raise OutputError(f"{path} is a folder or a device. Choose a file's name.")
        if exists:
            _check_replaceable(path, footage)
        if exists and not overwrite:
            raise OutputError(f"{path} exists already. Choose another name, or pass --overwrite.")
        if not target.parent.is_dir():
            raise OutputError(f"The folder for {path} does not exist. Create it, or choose another.")
        if not os.access(target.parent, os.W_OK):
            raise OutputError(f"The folder for {path} may not be written to. Choose another.")


def _check_replaceable(path: Path, footage: Sequence[Path]) -> None:
    if is_sidecar(path, footage):
        raise OutputError(
            f"{path} is one of the camera's own files, so it is a source, and is never overwritten. "
            "Choose another name."
        )
    if path.suffix.lower() != project_file.SUFFIX:
        if path.resolve().suffix.lower() == project_file.SUFFIX:
            raise OutputError(f"{path} is a link to the project {path.resolve()}. Choose another name.")
    elif project_file.is_of_newer_format(path):
        raise OutputError(
            f"{path} is a project of a newer format, and is never overwritten. "
            "Choose another name, or update Cutaway."
        )


def check_preset(preset: Preset, paths: Iterable[Path]) -> None:
    for path in paths:
        if preset is Preset.PRORES and path.suffix.lower() == ".mp4":
            raise OutputError(f"{path} cannot hold ProRes. End its name with .mov, or choose another preset.")


def export(project: Project, path: Path, *, overwrite: bool, on_progress: OnProgress) -> Path:
    """Write the open cut, or as a project file every cut. No cut's music is ever overwritten."""
    check_outputs([path], (media.path for media in project.media), overwrite=overwrite)
    check_preset(project.finish.preset, [path])
    remove_abandoned(path.resolve().parent)
    suffix = path.suffix.lower()
    if suffix == project_file.SUFFIX:
        save_over(project, path, on_progress)
        return path
    project = alone(project)
    if not project.shots:
        raise EditError(f"Nothing is kept, so {path} would be empty. Keep a span first.")
    if suffix not in TIMELINES and (warning := solo_warning(project)):
        on_progress(Notice(warning))
    # Opened before the slow work, so that no other export can take the name meanwhile.
    with replacing(path, is_output=True) as partial:
        if suffix in CONTAINERS:
            _write_video(project, path, partial, on_progress)
        elif suffix in SOUND_KINDS:
            _write_sound(project, path, partial, on_progress)
        elif suffix in CAPTIONS:
            refuse_changed(project, on_progress)
            partial.write_bytes(_text(_captioned(project, path, on_progress), path, CAPTIONS[suffix]()))
        else:
            check_sources(project, on_progress)
            partial.write_bytes(_text(project, path, TIMELINES[suffix]()))
            if left_out := _only_in_video(project):
                on_progress(Notice(f"{path.name} holds the cut without its {', '.join(left_out)}."))
        refuse_changed(project, on_progress)  # Again, since a source may have been edited meanwhile.
    return path


def _write_video(project: Project, path: Path, partial: Path, on_progress: OnProgress) -> None:
    check_sources(project, on_progress)
    project = with_lenses(project, shown_only=True)  # A shot that loses its border cannot be copied.
    planned = plan(project, on_progress)
    _require_space(path, estimated_bytes(project, planned))
    if project.finish.burn_captions:
        project = _captioned(project, path, on_progress)
    elif project.finish.music:
        project = _with_words(project, on_progress)
    project = with_subjects(project, find_subjects(project, on_progress=on_progress))
    if count := punched_in(project):
        on_progress(Notice(f"Punched in on {count} of {len(project.shots)} shots.", is_minor=True))
    followed = render(project, planned, partial, CONTAINERS[path.suffix.lower()], on_progress)
    if followed.copies:
        on_progress(
            Notice(
                f"Copied {followed.copied_frames} of {followed.frame_count} frames without loss.",
                is_minor=True,
            )
        )


def _write_sound(project: Project, path: Path, partial: Path, on_progress: OnProgress) -> None:
    if not (project.sound or project.finish.music):
        raise EditError(f"The footage has no sound, so {path} would be silent. Export a video, or add music.")
    check_sources(project, on_progress)
    kind = SOUND_KINDS[path.suffix.lower()]
    _require_space(path, sound_bytes(project, kind))
    render_sound(
        _with_words(project, on_progress) if project.finish.music else project, partial, kind, on_progress
    )


def _require_space(path: Path, needed: int) -> None:
    if needed > (free := shutil.disk_usage(path.resolve().parent).free):
        raise OutputError(
            f"{path} needs about {needed / 1e6:,.1f} MB, and its drive has {free / 1e6:,.1f} MB free. "
            "Free some space, or choose another drive."
        )


def _text(project: Project, path: Path, write: Writer) -> bytes:
    try:
        text = write(project, path.stem)
    except OutputError as error:
        raise OutputError(f"Cannot write {path}. {error}") from None
    return text.encode()


def _captioned(project: Project, path: Path, on_progress: OnProgress) -> Project:
    project = _with_words(project, on_progress)
    if not any(spoken(project)):
        raise EditError(
            f"Nobody speaks in the cut, so there are no captions for {path}. "
            "Export without them, or cut the footage again with a transcript."
        )
    return project


def _with_words(project: Project, on_progress: OnProgress) -> Project:
    if project.words or not project.sound:
        return project

    check_sources(project, on_progress)
    return replace(project, words=narration(project, None, on_progress=on_progress))


def _only_in_video(project: Project) -> list[str]:
    finish, is_zoomed = project.finish, any_zoomed(project)
    used = {
        "crops": finish.preset.crops or finish.shifts or is_zoomed,
        "zooms": is_zoomed,
        "dissolves": finish.dissolve_seconds,
        "music": finish.music,
        "burned captions": finish.burn_captions,
        "loudness": finish.loudness_lufs,
        "noise clean-up": finish.denoise,
        "mix of microphones": project.mix and project.mix.speakers,
    }
    return [name for name, is_used in used.items() if is_used]


def _file_key(path: Path) -> tuple[int, int] | None:
    """The same for every name and link of one file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino

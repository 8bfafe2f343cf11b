"""Finding a project's footage again, by its content."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from app.base.contents import file_identity, holds, known_digest
from app.base.errors import MediaError
from app.base.progress import OnProgress, Progress
from app.edit.project import Project
from app.edit.take import MediaFile
from app.workflows.analysis.sources import read_whole
from app.workflows.importing.cards import files_in


def missing_or_changed(project: Project, *, on_progress: OnProgress) -> list[Path]:
    """The files that are missing, or hold something other than what was cut."""
    read_whole([media for media in project.media if media.digest], on_progress)
    return known_missing_or_changed(project)[0]


def known_missing_or_changed(project: Project) -> tuple[list[Path], bool]:
    """The files known to be missing or changed without reading any whole, and whether that is all of them.

    If it may not be all, `missing_or_changed` gives the full answer.
    """
    held = {
        media: holds(media.path, media.identity, media.digest, read_whole=False) for media in project.media
    }
    is_all = all(known_digest(media.path) for media in held if held[media] and media.digest)
    return [media.path for media in held if not held[media]], is_all


def relinked(project: Project, folder: Path, *, on_progress: OnProgress) -> Project:
    """The project with each missing or changed file replaced by one under `folder` with the same content."""
    lost = missing_or_changed(project, on_progress=on_progress)
    missing: defaultdict[str, set[MediaFile]] = defaultdict(set)
    for media in project.media:
        if media.path in lost:
            missing[media.identity].add(media)
    names = {path.name for path in lost}
    candidates = sorted(files_in(folder), key=lambda path: path.name not in names)
    found: dict[Path, Path] = {}
    for done, path in enumerate(candidates):
        on_progress(Progress("Looking for the footage", done / len(candidates)))
        with suppress(OSError):
            for media in missing.get(file_identity(path), ()):
                if media.path not in found and holds(path, media.identity, media.digest):
                    found[media.path] = path.absolute()
        if len(found) == len(set(lost)):
            break
    if lost and not found:
        raise MediaError(f"{folder} holds no file with the content of {lost[0].name}. Choose another folder.")
    return project.with_paths(lambda media: found.get(media.path, media.path))

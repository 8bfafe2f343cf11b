"""Finding a project's footage again, by its content."""

from contextlib import suppress
from pathlib import Path

from app.base.errors import MediaError
from app.base.progress import OnProgress, Progress
from app.edit.project import Project
from app.media.identity import file_identity, is_unchanged
from app.workflows.importing.cards import files_in


def astray(project: Project) -> list[Path]:
    """The files that are missing, or hold something other than what was cut."""
    return [media.path for media in project.media if not is_unchanged(media)]


def relinked(project: Project, folder: Path, *, on_progress: OnProgress) -> Project:
    """With each file that is astray replaced by its content under `folder`, whatever its name is now."""
    missing = {media.identity: media.path for media in project.media if not is_unchanged(media)}
    names = {path.name for path in missing.values()}
    candidates = sorted(files_in(folder), key=lambda path: path.name not in names)
    found: dict[str, Path] = {}
    for done, path in enumerate(candidates):
        on_progress(Progress("Looking for the footage", done / len(candidates)))
        with suppress(OSError):
            if (identity := file_identity(path)) in missing:
                found.setdefault(identity, path.absolute())
        if len(found) == len(missing):
            break
    if missing and not found:
        name = next(iter(missing.values())).name
        raise MediaError(f"{folder} holds no file with the content of {name}. Choose another folder.")
    return project.with_paths(lambda media: found.get(media.identity, media.path))

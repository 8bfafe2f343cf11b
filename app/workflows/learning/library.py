"""Many videos or projects to learn from or to measure on, where one bad file must not stop the rest."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from app.base.errors import MediaError, ProjectError
from app.base.progress import Notice, OnProgress
from app.edit import project_file
from app.edit.project import Project
from app.edit.take import MediaFile
from app.workflows.analysis.features import picture_features
from app.workflows.analysis.sources import recognise_copies
from app.workflows.importing.cards import find_footage
from inference.measures import Pictures


def videos_in(paths: Sequence[Path], on_progress: OnProgress) -> list[MediaFile]:
    """Copies of one video count once."""
    found: dict[str, MediaFile] = {}
    for path in paths:
        with _skipping_if_bad(path, paths, on_progress):
            for media in find_footage([path], on_progress):
                found.setdefault(media.identity, media)
    return [media for media in found.values() if media.picture]


def readable_projects(paths: Sequence[Path], on_progress: OnProgress) -> dict[Path, Project]:
    found = {}
    for path in paths:
        with _skipping_if_bad(path, paths, on_progress):
            found[path] = project_file.load(path)
    return found


def readable_features(files: Iterable[MediaFile], on_progress: OnProgress) -> dict[MediaFile, Pictures]:
    files = list(files)
    recognise_copies(files, on_progress)
    features = picture_features(files, on_progress, skip_unreadable=True)
    return {media: features[media.path] for media in files if media.path in features}


@contextmanager
def _skipping_if_bad(path: Path, paths: Sequence[Path], on_progress: OnProgress) -> Iterator[None]:
    """Report a bad path and go on, unless it is the only one, or does not exist and so was mistyped."""
    try:
        yield
    except (MediaError, ProjectError) as error:
        if len(paths) == 1 or not path.exists():
            raise
        on_progress(Notice(f"Left out: {error}"))

"""Making sure that a project's files still hold what was cut, down to the last byte."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from app.base.contents import file_digest, holds, known_digest, was_read_whole
from app.base.progress import OnProgress, Progress
from app.edit.project import Project
from app.edit.take import MediaFile
from app.media.reading.container import changed, open_source, unreadable
from app.workflows.analysis.muted_words import muted_file

_STAGE = "Checking the footage"


def check_sources(project: Project, on_progress: OnProgress) -> None:
    """Each must be there, and unchanged."""
    for media in project.media:
        open_source(media).close()
    refuse_changed(project, on_progress)
    if music := project.finish.music:
        _require_unchanged([music.media], on_progress)


def refuse_changed(project: Project, on_progress: OnProgress) -> None:
    """The project's words and scores are of its files as they were. A file that is offline passes."""
    _require_unchanged([media for media in project.recordings if media.path.is_file()], on_progress)
    if muted := muted_file(project):
        raise changed(muted.path)


def _require_unchanged(files: list[MediaFile], on_progress: OnProgress) -> None:
    read_whole([media for media in files if media.digest], on_progress)
    for media in files:
        if not holds(media.path, media.identity, media.digest):
            raise changed(media.path)


def recognise_copies(files: Iterable[MediaFile], on_progress: OnProgress) -> None:
    """Lets the cache serve files that were only copied, moved or touched. New footage is not read."""
    read_whole([media for media in files if was_read_whole(media.identity)], on_progress)


@contextmanager
def taking_digests(
    files: Iterable[MediaFile], on_progress: OnProgress
) -> Iterator[Callable[[Project], Project]]:
    """Reads new files beside the block's work. Yields a function that puts their digests in a project."""
    files = list(files)
    recognise_copies(files, on_progress)
    pool = ThreadPoolExecutor(1, "digests")
    digests = {media.path: pool.submit(digest_of, media) for media in files}

    def with_digest(media: MediaFile) -> MediaFile:
        if media.path not in digests:
            return media
        if not digests[media.path].done():
            on_progress(Progress(_STAGE, list(digests).index(media.path) / len(digests)))
        if (digest := digests[media.path].result()) != digest_of(media):  # It changed during the work.
            raise changed(media.path)
        return replace(media, digest=digest)

    try:
        yield lambda project: project.with_media(with_digest)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def read_whole(files: list[MediaFile], on_progress: OnProgress) -> None:
    """Takes the digests that are not known yet."""
    unread = [media for media in files if media.path.is_file() and not known_digest(media.path)]
    for done, media in enumerate(unread):
        on_progress(Progress(_STAGE, done / len(unread)))
        digest_of(media)


def digest_of(media: MediaFile) -> str:
    try:
        return file_digest(media.path)
    except OSError:
        open_source(media).close()  # Its error says best what is wrong.
        raise unreadable(media.path) from None

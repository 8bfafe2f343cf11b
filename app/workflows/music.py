"""Choosing a music track for the cut."""

from dataclasses import replace
from pathlib import Path

from app.base.errors import MediaError
from app.base.progress import OnProgress, Progress
from app.edit.finish import Music
from app.edit.project import Project
from app.media.audio.loudness import cut_lufs, file_lufs
from app.workflows.analysis.file_facts import cached_probe
from app.workflows.analysis.sources import digest_of

_QUIETEST_LUFS = -30.0  # A quieter cut is mostly hiss, so the music is matched to this loudness instead.


def music_for(project: Project, path: Path, *, on_progress: OnProgress) -> Music:
    """The music, with a gain that matches the cut's loudness, so a level means the same for any track."""
    on_progress(Progress("Reading the music", 0))
    media = cached_probe(path)
    digest = digest_of(media)
    if not media.tracks or (own := file_lufs(media)) is None:
        raise MediaError(f"{path} has no sound. Choose another file for the music.")
    cut = cut_lufs(replace(project, finish=replace(project.finish, music=None)), on_progress)
    return Music(
        replace(media, digest=digest), 0.0 if cut is None else round(max(cut, _QUIETEST_LUFS) - own, 1)
    )

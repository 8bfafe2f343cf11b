"""Looking for the subject wherever a crop has to follow it, and for each lens's border."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import TypeAdapter

from app.base.errors import CutawayError, ModelError
from app.base.progress import Notice, OnProgress, Progress
from app.base.threads import in_threads
from app.edit.finish import Lens, Sighting, Subject
from app.edit.output.framing import needs_analysis, with_subjects
from app.edit.output.reframing import framing_people
from app.edit.output.sightings import main_people
from app.edit.project import Project
from app.edit.take import Clip, MediaFile, Role
from app.media.analysis.lens import find_lens
from app.workflows.analysis.file_facts import shown_size
from app.workflows.runtime import cache
lazy from app.media.analysis.subject import sightings  # OpenCV takes a tenth of a second to load.
lazy from app.workflows.analysis.people import PeopleFinder

_VERSION = 1
_LENS = TypeAdapter[Lens | None](Lens | None)


def find_subjects(project: Project, *, on_progress: OnProgress) -> tuple[Subject, ...]:
    """The sightings that the project lacks, for `framing.with_subjects`. Only seconds in the cut are read."""
    project = with_subjects(project, shapes := _shapes(project, list(needs_analysis(project))))
    # Asked again, since a file's shape and border decide whether it has pixels to spare for a punch-in.
    wanted = needs_analysis(project, try_again=True)
    total, done, found = sum(map(len, wanted.values())), 0, list(shapes)
    finder = PeopleFinder(on_progress) if wanted and project.finish.frames_people else None
    close_ups = {clip for camera in project.cameras if camera.role is Role.EGO for clip in camera.clips}

    def look(clip: Clip, seconds: Sequence[int]) -> Iterator[Sighting]:
        nonlocal finder
        try:
            if finder:
                for one in finder.sightings(clip.media, seconds):
                    yield one._replace(people=main_people(one, is_close_up=clip in close_ups))
                return
        except ModelError as error:
            on_progress(Notice(f"{error} Until then, crops follow movement, and nothing is punched in."))
            finder = None
        yield from sightings(clip.media, seconds)

    for clip, seconds in wanted.items():
        seen: dict[int, Sighting] = {}
        for sighting in look(clip, seconds):
            seen.setdefault(sighting.second, sighting)
            on_progress(Progress("Finding the subject", (done + len(seen)) / total))
        done += len(seen)
        found.append(_subject(project, clip.media, tuple(seen.values())))
    return tuple(found)


def with_new_framing(project: Project) -> Project:
    """For a first cut, so that it shows no border from the start. Of a card of clips, a reel uses few."""
    return with_lenses(framing_people(project), shown_only=len(project.picture_cameras) == 1)


def with_lenses(project: Project, *, shown_only: bool = False) -> Project:
    """The quick part of `find_subjects`: each file's shape and border."""
    every = [clip for camera in project.picture_cameras for clip in camera.clips]
    return with_subjects(project, _shapes(project, list(needs_analysis(project)) if shown_only else every))


def _shapes(project: Project, clips: Sequence[Clip]) -> tuple[Subject, ...]:
    """A subject with no sightings, for each file that has none yet."""
    known = {subject.identity for subject in project.finish.subjects}
    files = [clip.media for clip in clips if clip.media.identity not in known]
    return tuple(in_threads(lambda media: _subject(project, media, ()), files))


def _subject(project: Project, media: MediaFile, seen: tuple[Sighting, ...]) -> Subject:
    (width, height), lens = shown_size(media), None
    if project.finish.frames_people:
        entry = cache.entry("lenses", media, _VERSION)
        with suppress(CutawayError):  # The damage may be in a part that the cut does not use.
            lens = cache.cached_value(entry, _LENS, lambda: find_lens(media))
    return Subject(media.identity, width / height, seen, lens)

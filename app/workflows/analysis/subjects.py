"""Looking for the subject wherever a crop has to follow it."""

from app.base.progress import OnProgress, Progress
from app.edit.finish import Subject
from app.edit.output.framing import needs_analysis
from app.edit.project import Project
from app.workflows.analysis.file_facts import shown_size
lazy from app.media.analysis.subject import sightings  # OpenCV takes a tenth of a second to load.


def find_subjects(project: Project, *, on_progress: OnProgress) -> tuple[Subject, ...]:
    """The sightings that the project lacks, for `framing.with_subjects`. Only seconds in the cut are read."""
    wanted = needs_analysis(project)
    total, done, found = sum(map(len, wanted.values())), 0, []
    for clip, seconds in wanted.items():
        seen = []
        for sighting in sightings(clip.media, seconds):
            seen.append(sighting)
            on_progress(Progress("Finding the subject", (done + len(seen)) / total))
        done += len(seen)
        width, height = shown_size(clip.media)
        found.append(Subject(clip.media.identity, width / height, tuple(seen)))
    return tuple(found)

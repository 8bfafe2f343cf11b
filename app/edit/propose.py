"""The one function that makes a cut, for the command line, the sliders and cutting again alike."""

from app.edit.angles.choose import choose_angles
from app.edit.angles.jumps import with_jumps_hidden
from app.edit.flashes import without_flashes
from app.edit.keeps.choose import choose_keeps
from app.edit.keeps.keyframes import on_keyframes
from app.edit.learning.habits import Evidence
from app.edit.learning.lessons import Lessons, chosen_by_lessons
from app.edit.project import Project


def propose(project: Project) -> Project:
    """The project with new suggested keeps and angles. It reads no file, so it is quick and repeatable.

    The evidence is `curves` and `words`. The user's wishes are `length`, `view_taste` and `reel_taste`.
    Whatever they accepted, overrode, trimmed, ordered or dropped stays as it is.
    """
    return without_flashes(propose_angles(on_keyframes(choose_keeps(project, project.length))))


def propose_angles(
    project: Project, lessons: Lessons | None = None, evidence: Evidence | None = None
) -> Project:
    """For the keeps as they are. By default it goes by what the project's locks teach."""
    return chosen_by_lessons(project, lambda one: with_jumps_hidden(choose_angles(one)), lessons, evidence)

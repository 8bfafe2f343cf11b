"""Keeping what one project learned as a style for the next. Cheap to import: the window lists them.

It is stored apart from a taught style of the same name, so neither replaces the other. The name gives both.
"""

from dataclasses import replace

import numpy as np
from pydantic import TypeAdapter

from app.base.errors import EditError, ModelError
from app.edit.habit import Habit
from app.edit.learning.lessons import Lessons, lessons_of
from app.edit.project import Project
from app.edit.switching import ViewTaste
from app.workflows.scoring import taught_models

_VERSION = "1"
_HABITS = TypeAdapter(tuple[Habit, ...])


def style_names() -> list[str]:
    """Taught and kept."""
    return sorted({*taught_models.names("views"), *taught_models.names("habits")}, key=str.casefold)


def is_kept(name: str) -> bool:
    """In any case of its letters, since on macOS and Windows those are one file."""
    return taught_models.checked_name(name).casefold() in map(str.casefold, taught_models.names("habits"))


def lessons_to_keep(project: Project) -> Lessons:
    """What was learned here, on top of the style that the project started from."""
    taste, learned = project.view_taste, lessons_of(project)
    if not learned:
        raise EditError("Nothing is learned yet. Override a few shots in the same way, and then keep that.")
    totals: dict[Habit, float] = {}
    for habit in (*taste.habits, *learned.habits):
        key = replace(habit, weight=0.0)
        totals[key] = totals.get(key, 0) + habit.weight
    habits = tuple(replace(habit, weight=total) for habit, total in totals.items() if abs(total) > 1e-6)
    return Lessons(habits, learned.shot_seconds or taste.shot_seconds)


def keep_style(name: str, lessons: Lessons) -> None:
    """It replaces one that was kept under that name, so ask first if `is_kept`."""
    tensors = {"shot_seconds": np.array([lessons.shot_seconds or ViewTaste.shot_seconds])}
    model = taught_models.TaughtModel(tensors, 1.0, {"habits": _HABITS.dump_json(lessons.habits).decode()})
    taught_models.save("habits", name, model, version=_VERSION)


def with_style(taste: ViewTaste, name: str) -> ViewTaste:
    """With the style of that name, or Cutaway's own for none. A pace that the user set stays.

    The habits are copied into the taste, so the project does not need the style's file again.
    """
    name = name and taught_models.checked_name(name)
    is_own_pace = taste.shot_seconds != (taste.style_seconds or ViewTaste.shot_seconds)
    pace = taste.shot_seconds if is_own_pace else ViewTaste.shot_seconds
    plain = replace(taste, shot_seconds=pace, style=name, kept_style="", habits=(), style_seconds=0.0)
    if name not in taught_models.names("habits"):
        if name and name.casefold() not in map(str.casefold, taught_models.names("views")):
            others = (
                f"choose one of: {', '.join(style_names())}" if style_names() else "use the model that ships"
            )
            raise ModelError(
                f'No model is called "{name}". Teach it with `cutaway learn views`, or {others}.'
            )
        return plain
    try:
        kept = taught_models.load("habits", name, version=_VERSION)
        seconds = float(kept.tensors["shot_seconds"][0])
        return replace(
            plain,
            shot_seconds=pace if is_own_pace else seconds,
            style=name if name in taught_models.names("views") else "",
            kept_style=name,
            habits=_HABITS.validate_json(kept.about["habits"]),
            style_seconds=0.0 if is_own_pace else seconds,
        )
    except (ModelError, LookupError, ValueError) as error:
        raise ModelError(
            f'The style "{name}" is damaged, or from a newer Cutaway. '
            "Open the project that it came from, and keep it again from the Review menu."
        ) from error

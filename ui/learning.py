"""Turning learning from overrides off, forgetting what it learned, and keeping that as a style."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from app.base.errors import CutawayError, EditError, ModelError
from app.edit.following import with_learning, with_lessons_forgotten
from app.edit.learning.lessons import Lessons
from app.workflows.scoring import kept_styles, taught_models
from ui.actions import Action, in_menu
from ui.dialogs.messages import ask, ask_text, show_error
from ui.session import Session

_MENU = "&Review"


class Learning:
    def __init__(self, window: QWidget, session: Session, on_kept: Callable[[], None]) -> None:
        self._window, self._session, self._on_kept = window, session, on_kept

    def added_to(self, table: Sequence[Action]) -> list[Action]:
        """At the end of the Review menu."""
        end = max(index for index, action in enumerate(table, 1) if action.menu == _MENU)
        actions = in_menu(
            _MENU,
            [
                Action("learn", "Learn from my choices of camera", "", self._switch, checked=False),
                Action("forget", "Forget what was learned", "", self._forget),
                Action("keep_style", "Keep what was learned as a style…", "", self._ask_for_name),
            ],
        )
        return [*table[:end], *actions, *table[end:]]

    def show_state_on(self, switch: QAction) -> None:
        """It belongs to the open cut, so Undo and opening another change it too."""
        session = self._session
        session.changed.connect(
            lambda: switch.setChecked(session.is_open and session.project.view_taste.learns)
        )

    def _switch(self, is_on: bool) -> None:
        state = "on" if is_on else "off"
        self._session.change(
            f"Turn learning {state}", partial(with_learning, is_on=is_on), done=f"Learning is {state}."
        )

    def _forget(self) -> None:
        done = "Forgotten. Your own shots stay as they are."
        self._session.change("Forget what was learned", with_lessons_forgotten, done=done)

    def _ask_for_name(self) -> None:
        try:
            lessons = kept_styles.lessons_to_keep(self._session.committed)
        except EditError as error:
            self._session.said.emit(str(error))
            return
        name = self._session.committed.view_taste.kept_style
        ask_text(
            self._window, "Name for the style", name, partial(self._ask_if_taken, lessons), check=_check_name
        )

    def _ask_if_taken(self, lessons: Lessons, name: str) -> None:
        name = taught_models.checked_name(name)
        keep = partial(self._keep, lessons, name)
        if kept_styles.is_kept(name):
            ask(
                self._window,
                f"You have kept a style called {name} already.",
                {"Replace it": keep},
                cancel_by_default=True,
            )
        elif name in kept_styles.style_names():
            question = f"You have taught a style called {name}. What it was taught stays either way."
            ask(self._window, question, {"Add to it": keep})
        else:
            keep()

    def _keep(self, lessons: Lessons, name: str) -> None:
        try:
            kept_styles.keep_style(name, lessons)
        except CutawayError as error:
            show_error(self._window, str(error))
            return
        self._on_kept()
        cameras = sorted({camera for habit in lessons.habits for camera in habit.cameras})
        named = f" What it knows of {' and '.join(cameras)} holds where a camera is called so." * bool(
            cameras
        )
        self._session.said.emit(f"Kept as {name}, under Style in the Cut panel.{named}")


def _check_name(name: str) -> None:
    try:
        taught_models.checked_name(name)
    except ModelError as error:
        raise EditError(str(error)) from None

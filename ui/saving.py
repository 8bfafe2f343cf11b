"""Reading and writing the project's file, without ever writing over work that the window has not seen."""

import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

import platformdirs
from PySide6.QtWidgets import QWidget

from app.base.errors import CutawayError
from app.base.files import FileState, file_state, free_name
from app.base.folders import data_folder
from app.base.progress import Notice, Progress
from app.edit import project_file
from app.edit.project import Project
from app.workflows.export import check_outputs
from app.workflows.importing.names import is_on_card
from app.workflows.overwriting.replaced_projects import save_over
from resources import FOLDER
from ui.background_thread import BackgroundThread
from ui.banner import Banners
from ui.dialogs.messages import ask, choose_output, show_error
from ui.recovery import lock
from ui.session import Origin, Session
from ui.settings import remember_project

_LOCK_MILLISECONDS = 30_000
_NEWER_FORMAT = (
    "{path.name} is now in a format that earlier versions of Cutaway cannot open. "
    "The file as it was is kept beside it, as {copy.name}"
)


class Saving:
    def __init__(
        self, window: QWidget, session: Session, banners: Banners, text_cache: project_file.TextCache
    ) -> None:
        self._banners, self._text_cache = banners, text_cache
        self._window, self._session, self._files = window, session, BackgroundThread("project file")
        self._discarded: Project | None = None
        # Set on the writing thread, since a second save may start before the session learns of the first.
        self._last_written: tuple[object, Path, FileState] | None = None

    def stop(self) -> None:
        self._files.close()

    def read(self, path: Path, then: Callable[[Project, FileState], object]) -> None:
        self._files.run(
            lambda: (file_state(path), project_file.load(path)),
            lambda found: then(found[1], found[0]),
            self._show_error,
        )

    def save(self, then: Callable[[], object] | None = None) -> None:
        if origin := self._session.origin:
            self._write(origin.path, then, seen=origin.state)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        suggested = self.suggested_path(project_file.SUFFIX)
        choose_output(
            self._window,
            "Save the project",
            suggested,
            lambda path: self._write(path, then, file_state(path)),
        )

    def suggested_path(self, suffix: str, taken: Collection[Path] = (), cut: str = "") -> Path:
        """A name that is free, beside the project or the footage."""
        session = self._session
        folder = session.path.parent if session.path else _output_folder(session.committed.media[0].path)
        stem = f"{session.name} {cut}" if cut else session.name if session.path else f"{session.name} cut"
        return free_name(folder / f"{stem}{suffix}", taken)

    def when_saved(self, then: Callable[[], object]) -> None:
        """Go on once the user's edits are saved or discarded."""
        session = self._session

        def discard() -> None:
            self._discarded = session.committed
            then()

        if session.has_unsaved_edits and not (session.busy and session.committed is self._discarded):
            question = f"Save the changes to “{session.name}”?"
            ask(self._window, question, {"Save": partial(self.save, then), "Discard my edits": discard})
        else:
            then()

    def _write(self, path: Path, then: Callable[[], object] | None, seen: FileState) -> None:
        """`seen` is the file's state when the user opened it or chose to replace it. A newer file is kept."""
        project, history = self._session.committed, self._session.history
        is_own_file = self._session.origin == Origin(path, seen)
        notices: list[Progress | Notice] = []

        def write() -> FileState:
            check_outputs([path], (media.path for media in project.media), overwrite=True)
            # Without the lock, two windows could both find the file unchanged, and then both write it.
            (saving_lock := lock(data_folder() / "saving.lock")).tryLock(_LOCK_MILLISECONDS)
            try:
                state = file_state(path)
                if state not in (seen, None) and (history, path, state) != self._last_written:
                    return None
                if not is_own_file:
                    save_over(project, path, notices.append)
                elif copy := project_file.save(project, path, is_output=True, cache=self._text_cache):
                    notices.append(Notice(_NEWER_FORMAT.format(path=path, copy=copy)))
                self._last_written = history, path, (state := file_state(path))
                return state
            finally:
                saving_lock.unlock()

        def written(state: FileState) -> None:
            if state is None:
                question = f"{path.name} was changed elsewhere since it was opened here."
                ask(self._window, question, {"Save under another name…": partial(self.save_as, then)})
                return
            remember_project(path)
            if self._session.history is history:
                self._session.note_saved(project, Origin(path, state))
                self._session.said.emit(f"Saved {path}")
            message = " ".join(one.message for one in notices if isinstance(one, Notice))
            if message and then:  # What follows may close the window, and a banner with it.
                ask(self._window, message, {"Continue": then})
            elif message:
                self._banners.say(message)
            elif then:
                then()

        self._files.run(write, written, self._show_error)

    def _show_error(self, error: CutawayError) -> None:
        show_error(self._window, str(error))


def _output_folder(footage: Path) -> Path:
    """Where to suggest saving: beside the footage, but not on a card or among Cutaway's own files."""
    if is_on_card(footage) or footage.is_relative_to(FOLDER) or not os.access(footage.parent, os.W_OK):
        return videos if (videos := platformdirs.user_videos_path()).is_dir() else Path.home()
    return footage.parent

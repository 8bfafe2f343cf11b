"""Exporting in the background, playing the result, and reading an edit back."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from app.edit import cuts
from app.edit.project import Project
from app.media.export.render import CONTAINERS
from ui import tasks
from ui.banner import Banners
from ui.dialogs.export import ask_export
from ui.dialogs.messages import ask, choose_files
from ui.documents import Documents
from ui.jobs import Jobs, RunningJob
from ui.session import Session


class Exports(QObject):
    play_asked = Signal(object, float)  # A file, and the second to start from.

    def __init__(
        self, window: QWidget, session: Session, documents: Documents, jobs: Jobs, banners: Banners
    ) -> None:
        super().__init__()
        self._window, self._session, self._documents = window, session, documents
        self._jobs, self._banners = jobs, banners
        self._latest: dict[Path, RunningJob] = {}  # By the file that each writes.

    @property
    def under_way(self) -> bool:
        return bool(self._being_written())

    def _being_written(self) -> set[Path]:
        return {path for path, job in self._latest.items() if not job.is_over}

    def ask(self) -> None:
        def suggested_path(suffix: str) -> Path:
            cut = cuts.in_file_name(self._session.committed)
            return self._documents.saving.suggested_path(suffix, self._being_written(), cut)

        ask_export(self._window, self._session, self._jobs, suggested_path, self.start)

    def start(self, path: Path) -> None:
        if path.resolve() in self._being_written():
            question = f"{path.name} is being written by another export."
            ask(self._window, question, {"Choose another name…": self.ask})
            return
        task = tasks.Export(self._session.committed, path)
        self._latest[path.resolve()] = self._jobs.start("Exporting", task, lambda _: self._announce(path))

    def read_timeline(self) -> None:
        kinds = "Timelines (*.otio *.xml)"
        choose_files(self._window, "Read an edit of this footage", kinds, lambda paths: self._read(paths[0]))

    def _read(self, path: Path) -> None:
        def adopt(edited: Project) -> None:
            now = self._session.committed
            # Only the cut, so that settings which were changed meanwhile stay.
            cut = {
                name: getattr(edited, name)
                for name in ("angles", "keeps", "drops", "length", "left_out", "set_aside")
            }
            if now.name != edited.name:
                self._banners.say(f"Another cut was opened while {path.name} was being read. Read it again.")
            elif (now.cameras, now.timeline) != (edited.cameras, edited.timeline):
                self._banners.say(f"The footage changed while {path.name} was being read. Read it again.")
            elif self._session.edit(f"Read {path.name}", lambda project: replace(project, **cut)):
                self._banners.say(f"This is now the cut of {path.name}. Undo brings yours back.")

        self._jobs.start("Reading the timeline", tasks.ReadBack(self._session.committed, path), adopt)

    def play_source(self) -> None:
        project, time = self._session.project, self._session.playhead
        if shown := self._session.shot or project.angle_at(time):
            clip = project.camera(shown.camera).clip_at(time)
            self.play_asked.emit(clip.media.path, max(float(clip.to_source_time(time)), 0))

    def _announce(self, path: Path) -> None:
        play = {"Play": lambda: self.play_asked.emit(path, 0.0)} if path.suffix.lower() in CONTAINERS else {}
        folder = QUrl.fromLocalFile(str(path.absolute().parent))
        self._banners.say(
            f"Exported {path}", {**play, "Show in folder": lambda: QDesktopServices.openUrl(folder)}
        )

"""The commands of the Tools and Help menus that are about Cutaway itself, and not about the cut."""

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QWidget

from app.base.log import diagnostics, log_path
from app.workflows.runtime import cache
from app.workflows.scoring.taught_models import Kind
from ui import tasks
from ui.banner import Banners
from ui.dialogs.messages import ask, opened
from ui.dialogs.teach import TeachDialog
from ui.jobs import Jobs
from ui.saving import Saving
from ui.session import Session


class Tools(QObject):
    taught = Signal()
    cache_cleared = Signal()

    def __init__(
        self, window: QWidget, session: Session, saving: Saving, jobs: Jobs, banners: Banners
    ) -> None:
        super().__init__()
        self._window, self._session, self._saving = window, session, saving
        self._jobs, self._banners = jobs, banners

    def teach(self, kind: Kind) -> None:
        def start(task: tasks.Teach) -> None:
            self._jobs.start("Teaching", task, finished)

        def finished(outcome: str) -> None:
            self._banners.say(f"{outcome} What you teach is listed in the Cut panel.")
            self.taught.emit()

        opened(TeachDialog(self._window, kind, self._session, self._saving.save, start))

    def clear_cache(self) -> None:
        def clear() -> None:
            cache.trim(0)
            self.cache_cleared.emit()

        megabytes = cache.size_bytes() / 10**6
        question = f"The cache holds {megabytes:,.0f} MB of analysis and previews, and no edit or model."
        ask(self._window, question, {"Clear it": clear})

    def copy_diagnostics(self) -> None:
        QApplication.clipboard().setText(diagnostics())
        self._session.said.emit("Copied the versions and the end of the log, with no names, paths or words.")

    def show_log(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(log_path()))
        self._banners.say(f"The log is {log_path()}")

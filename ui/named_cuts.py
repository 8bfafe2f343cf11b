"""Making, naming, opening and deleting a project's cuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu, QPushButton, QWidget

from app.base.time import clock_text
from app.edit import cuts
from app.edit.project import Project
from ui.dialogs.messages import ask_text
from ui.documents import Documents
from ui.session import Session
from ui.widgets import MENU_BUTTON_STYLE, configured, escape_ampersands

CUTS_MENU = "&Cuts"
_NAME_PIXELS = 220


class NamedCuts:
    def __init__(self, window: QWidget, session: Session, documents: Documents) -> None:
        self._window, self._session, self._documents = window, session, documents

    def open(self, name: str) -> None:
        if self._session.editable:
            self._documents.amend(cuts.open_cut(self._session.committed, name))

    def open_next(self, by: int) -> None:
        project = self._session.committed
        if len(every := project.cuts) == 1:
            self._session.said.emit("This is the project's only cut. The Cuts menu makes another.")
        else:
            self.open(every[(len(project.cuts_before) + by) % len(every)].name)

    def duplicate(self) -> None:
        project = self._session.committed
        name = cuts.free_name(project, f"{project.name} copy")
        self._ask_name("Duplicate cut", "Name of the copy", name, cuts.duplicate_cut)

    def new(self) -> None:
        question = "Name of the new cut. It keeps your cameras and drops, and chooses its moments afresh."
        name = cuts.free_name(self._session.committed, "New cut")
        self._ask_name("New cut", question, name, lambda p, name: cuts.new_cut(p, name, p.length))

    def rename(self) -> None:
        self._ask_name("Rename cut", "Name of this cut", self._session.committed.name, cuts.rename_cut)

    def delete(self) -> None:
        name = self._session.committed.name
        if self._session.edit("Delete cut", cuts.delete_cut):
            self._session.said.emit(f"Deleted the cut “{name}”. Undo brings it back.")

    def _ask_name(self, step: str, question: str, text: str, edit: Callable[[Project, str], Project]) -> None:
        def named(name: str) -> None:
            if session.edit(step, lambda project: edit(project, name)):
                session.said.emit(f"You are editing the cut “{session.committed.name}”.")

        session = self._session
        ask_text(self._window, question, text, named, check=lambda name: edit(session.committed, name))


class CutChooser(QPushButton):
    """Names the open cut, and drops down the Cuts menu, at whose top it lists them all."""

    def __init__(self, window: QMainWindow, session: Session, named_cuts: NamedCuts, menu: QMenu) -> None:
        super().__init__()
        configured(self, focusPolicy=Qt.FocusPolicy.TabFocus, accessibleName="Open cut")
        self.setStyleSheet(MENU_BUTTON_STYLE)
        self._session, self._named_cuts, self._listed = session, named_cuts, list[QAction]()
        self._bar = window.menuBar()
        self.setMenu(menu)
        if self._bar.isNativeMenuBar():  # The system's own menu bar can hold no button.
            window.statusBar().addPermanentWidget(self)
        else:
            self._bar.setCornerWidget(self)
        menu.aboutToShow.connect(self._list_cuts)
        session.changed.connect(self._show_name)
        self._show_name()

    def _show_name(self) -> None:
        session, text = self._session, ""
        if session.history and not session.shows_draft:
            project = session.committed
            before, after = len(project.cuts_before), len(project.cuts_after)
            place = f" {before + 1} of {before + 1 + after}" * bool(before or after)
            text = f"Cut{place}: {self._menu_text(project.name)}"
        self.setVisible(bool(text))
        if text != self.text():
            self.setText(text)
            self._bar.adjustSize()  # A menu bar does not notice that its corner has changed in width.

    def _list_cuts(self) -> None:
        menu, session = self.menu(), self._session
        for action in self._listed:
            menu.removeAction(action)
            action.deleteLater()
        self._listed = []
        if session.history and not session.shows_draft:
            project = session.committed
            for cut in project.cuts:
                length = clock_text(project.with_cuts([cut], 0).output_duration)
                action = QAction(f"{self._menu_text(cut.name)}   ({length})", menu, checkable=True)
                action.setMenuRole(QAction.MenuRole.NoRole)  # macOS would move a cut called "About us".
                action.setChecked(cut.name == project.name)
                action.setEnabled(session.editable)
                action.triggered.connect(partial(self._open, cut.name))
                self._listed.append(action)
        menu.insertActions(menu.actions()[0], self._listed)

    def _open(self, name: str, *_: object) -> None:
        self._named_cuts.open(name)

    def _menu_text(self, name: str) -> str:
        return escape_ampersands(
            self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_PIXELS)
        )

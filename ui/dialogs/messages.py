"""Errors, short questions and file choosers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QToolButton,
    QWidget,
)

from app.base.errors import EditError
from ui.settings import settings
from ui.theme import icon
from ui.widgets import button, column, configured, escape_ampersands, label, row

_ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


def opened[Dialog: QDialog](dialog: Dialog) -> Dialog:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
    return dialog


def first_and_count(items: Sequence[object]) -> str:
    """Such as "a.mp4 and 2 more"."""
    return str(items[0]) + f" and {len(items) - 1} more" * (len(items) > 1)


def show_error(parent: QWidget, message: str, details: str = "") -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, "Cutaway", message, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    opened(box)


def show_notes(parent: QWidget, title: str, notes: Sequence[str]) -> None:
    dialog = configured(QDialog(parent), windowTitle=title)
    text = configured(QPlainTextEdit(readOnly=True, plainText="\n".join(notes)), accessibleName="Notes")
    dialog.setLayout(column(text, row(None, button("Close", dialog.accept, primary=True)), margin=14))
    dialog.resize(640, 360)
    opened(dialog)


def ask(
    parent: QWidget,
    question: str,
    choices: Mapping[str, Callable[[], object]],
    *,
    cancel_by_default: bool = False,
) -> None:
    """The first choice is the usual default. Cancel is always offered, and does nothing."""
    box = QMessageBox(
        QMessageBox.Icon.Question, "Cutaway", question, QMessageBox.StandardButton.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    runs = {
        box.addButton(escape_ampersands(name), QMessageBox.ButtonRole.AcceptRole): run
        for name, run in choices.items()
    }
    box.setDefaultButton(QMessageBox.StandardButton.Cancel if cancel_by_default else next(iter(runs)))
    box.finished.connect(
        lambda: next((run() for one, run in runs.items() if one is box.clickedButton()), None)
    )
    opened(box)


def ask_text(
    parent: QWidget,
    question: str,
    text: str,
    then: Callable[[str], object],
    *,
    check: Callable[[str], object] | None = None,
) -> None:
    """If `check` raises an `EditError`, the dialog shows it and stays open."""

    def confirm() -> None:
        try:
            if check:
                check(field.text())
        except EditError as error:
            refusal.setText(str(error))
            refusal.show()
        else:
            dialog.accept()

    refusal = configured(label(kind="heading", wrap=True), visible=False)
    dialog = configured(QDialog(parent), windowTitle="Cutaway")
    field = configured(QLineEdit(text), accessibleName=question, minimumWidth=360)
    field.selectAll()
    field.returnPressed.connect(confirm)
    buttons = row(None, button("Cancel", dialog.reject), button("OK", confirm, primary=True))
    dialog.setLayout(column(label(question), field, refusal, buttons, margin=14))
    dialog.accepted.connect(lambda: then(field.text()))
    opened(dialog)


def choose_files(parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]) -> None:
    _choose(
        QFileDialog(parent, title, _last_folder(), kinds, fileMode=QFileDialog.FileMode.ExistingFiles), then
    )


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title, _last_folder(), fileMode=QFileDialog.FileMode.Directory)
    _choose(dialog, lambda paths: then(paths[0]))


def choose_output(
    parent: QWidget, title: str, suggested: Path, then: Callable[[Path], object], also: Collection[str] = ()
) -> None:
    """Asks before replacing a file. The path's suffix is the suggested one, or one of `also`."""
    dialog = QFileDialog(parent, title, str(suggested.parent), f"*{suggested.suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix[1:])
    dialog.selectFile(suggested.name)

    def chosen(path: Path) -> None:
        # Qt takes the end of "take v1.2" for a suffix.
        known = path.suffix.lower() in (suggested.suffix, *also)
        whole = path if known else path.with_name(path.name + suggested.suffix)
        if not known and whole.exists():
            ask(parent, f"{whole.name} exists already.", {"Replace it": lambda: then(whole)})
        else:
            then(whole)

    _choose(dialog, lambda paths: chosen(paths[0]))


def _choose(dialog: QFileDialog, then: Callable[[list[Path]], object]) -> None:
    def chosen(names: list[str]) -> None:
        settings().setValue("folder", str(Path(names[0]).parent))
        then([Path(name) for name in names])

    dialog.filesSelected.connect(chosen, Qt.ConnectionType.QueuedConnection)
    opened(dialog)
    # Where Qt draws the dialog itself, its own arrows cannot be seen in a dark theme.
    for name, picture in _ARROWS.items():
        if arrow := dialog.findChild(QToolButton, name):
            arrow.setIcon(icon(picture))


def _last_folder() -> str:
    return str(settings().value("folder", str(Path.home())))

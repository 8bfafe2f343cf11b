"""Teaching a cutting style or a highlight model, from finished videos and from projects."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QSpinBox, QWidget

from app.base.errors import ModelError
from app.workflows.scoring import taught_models
from ui import tasks
from ui.dialogs.messages import choose_files, choose_folder, show_error
from ui.session import Session
from ui.settings import settings
from ui.widgets import (
    button,
    check_box,
    column,
    combo,
    combo_value,
    configured,
    fill_combo,
    label,
    row,
    widget_with,
)

_EXPLAINED: dict[taught_models.Kind, tuple[str, str]] = {
    "views": (
        "Teach a cutting style",
        "Cut like these: add a folder of finished videos.\n"
        "Cut like me: add projects in which you accepted and overrode shots.",
    ),
    "highlights": (
        "Teach a taste in highlights",
        "Add folders of videos, one for each topic: what the short ones show is taken for highlights.\n"
        "Or add projects: what you kept outranks what you dropped.",
    ),
}
_USUAL_SECONDS = {"Short from": 8, "Short to": 15, "Long from": 45, "Long to": 60}
_BACKBONES = {
    "DINOv2, which every analysis has already": "dinov2",
    "X-CLIP: 790 MB to fetch, and far slower, for every take that uses it too": "xclip",
}


class TeachDialog(QDialog):
    """It opens with its last settings, so that cancelled teaching can be resumed with one click."""

    def __init__(
        self,
        parent: QWidget,
        kind: taught_models.Kind,
        session: Session,
        save: Callable[[Callable[[], object]], object],
        start: Callable[[tasks.Teach], object],
    ) -> None:
        """`save` saves the open project, and then calls its argument."""
        super().__init__(parent)
        title, explanation = _EXPLAINED[kind]
        self.setWindowTitle(title)
        self._kind, self._start = kind, start
        self.sources = configured(QListWidget(), accessibleName="What to learn from")
        self.sources.addItems(cast(list[str], settings().value(f"teach/{kind}/paths", [], list)))
        self.name = configured(
            QLineEdit(str(settings().value(f"teach/{kind}/name", "Mine"))), accessibleName="Name"
        )
        this = button("Add this project", lambda: save(lambda: self._add([cast(Path, session.path)])))
        this.setEnabled(session.editable)
        adding = row(
            button("Add a folder…", lambda: choose_folder(self, title, lambda folder: self._add([folder]))),
            button("Add files…", lambda: choose_files(self, title, "", self._add)),
            this,
            None,
            button("Remove", lambda: self.sources.takeItem(self.sources.currentRow())),
        )
        self.options = _HighlightOptions()
        if kind != "highlights":
            self.options.hide()
        note = "It runs in the background. If you cancel, teaching the same again goes on from there."
        closing = row(None, button("Close", self.reject), button("Teach", self._teach, primary=True))
        parts = (
            label(explanation, wrap=True),
            self.sources,
            adding,
            self.options,
            row(label("Name"), self.name),
        )
        self.setLayout(
            column(label(title, "title"), *parts, label(note, "dim", wrap=True), closing, margin=16)
        )
        self.resize(620, 500)

    @property
    def _paths(self) -> list[str]:
        return [self.sources.item(index).text() for index in range(self.sources.count())]

    def _add(self, paths: Sequence[Path]) -> None:
        self.sources.addItems([str(path) for path in paths if str(path) not in self._paths])

    def _teach(self) -> None:
        try:
            name = taught_models.checked_name(self.name.text())
            if not self._paths:
                raise ModelError("There is nothing to learn from. Add a folder or a project first.")
        except ModelError as error:
            show_error(self, str(error))
            return
        settings().setValue(f"teach/{self._kind}/paths", self._paths)
        settings().setValue(f"teach/{self._kind}/name", name)
        self.options.remember()
        self.accept()
        paths, options = list(map(Path, self._paths)), self.options
        self._start(tasks.Teach(self._kind, paths, name, combo_value(options.backbone), options.lengths))


class _HighlightOptions(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.seconds = {name: _seconds_box(name, usual) for name, usual in _USUAL_SECONDS.items()}
        short_from, short_to, long_from, long_to = self.seconds.values()
        lengths = widget_with(
            row(
                label("Short"),
                short_from,
                label("to"),
                short_to,
                None,
                label("Long"),
                long_from,
                label("to"),
                long_to,
            )
        )
        self._follow = check_box(
            "Let my videos' own lengths decide what is short and what is long", lengths.setDisabled
        )
        self._follow.setChecked(bool(settings().value("teach/follow", False, bool)))
        lengths.setDisabled(self._follow.isChecked())
        self.backbone = combo("Features")
        fill_combo(self.backbone, _BACKBONES.items(), settings().value("teach/backbone"))
        features = row(label("Features"), self.backbone)
        features.setStretch(1, 1)
        self.setLayout(column(lengths, self._follow, features))

    @property
    def lengths(self) -> tuple[tasks.SecondsRange, tasks.SecondsRange] | None:
        short_from, short_to, long_from, long_to = (box.value() for box in self.seconds.values())
        return None if self._follow.isChecked() else ((short_from, short_to), (long_from, long_to))

    def remember(self) -> None:
        chosen = {"follow": self._follow.isChecked(), "backbone": combo_value(self.backbone)}
        for key, value in (chosen | {name: box.value() for name, box in self.seconds.items()}).items():
            settings().setValue(f"teach/{key}", value)


def _seconds_box(name: str, usual: int) -> QSpinBox:
    box = configured(QSpinBox(maximum=36_000, suffix=" s"), accessibleName=name)
    box.setValue(cast(int, settings().value(f"teach/{name}", usual, int)))
    return box

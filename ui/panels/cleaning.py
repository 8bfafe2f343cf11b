"""The switch that cleans up the speech, with one for each kind of drop."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from app.base.time import clock_text
from app.edit.moments import Blemish, Cleanup
from app.edit.project import Project
from ui.widgets import check_box, column, label, row, widget_with
from ui.words import Words


class CleaningBox(QWidget):
    def __init__(self, words: Words) -> None:
        super().__init__()
        self.switch = check_box("Clean up the speech", words.set_cleaning)
        self.switch.setToolTip("Takes out fillers, fluffed lines and long pauses.")
        self.kinds = {kind: check_box(kind.title(), partial(words.set_kind, kind)) for kind in Blemish}
        self.saved = label(kind="dim")
        self._kinds_row = widget_with(row(*self.kinds.values(), None))
        self.setLayout(column(row(self.switch, None, self.saved), self._kinds_row))

    def show_project(self, project: Project, cleaned: Sequence[Cleanup]) -> None:
        taste, counts = project.reel_taste, Counter(cleanup.kind for cleanup in cleaned)
        self.switch.setChecked(taste.clean)
        # Never hidden: appearing would push the switch up, and put another box under the mouse.
        self._kinds_row.setEnabled(taste.clean)
        for kind, box in self.kinds.items():
            box.setChecked(kind not in taste.left_in)
            box.setText(kind.title() + f" ({counts[kind]})" * bool(counts[kind]))
        seconds = sum(cleanup.span[1] - cleanup.span[0] for cleanup in cleaned)
        self.saved.setText((f"{clock_text(seconds)} out" if cleaned else "Nothing is out") * taste.clean)

"""Asking what to do with files that could not be synced with each other."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from app.workflows.importing.takes import Order, Take, on_one_clock
from ui.decoding.pool import DecoderPool
from ui.dialogs.messages import opened
from ui.dialogs.sync import SyncDialog
from ui.widgets import button, column, configured, label, row


class TakesDialog(QDialog):
    cameras_chosen = Signal(object)
    order_chosen = Signal(object)

    def __init__(self, parent: QWidget, takes: Sequence[Take], decoders: DecoderPool) -> None:
        super().__init__(parent)
        configured(self, windowTitle="How do these fit together?")
        self._takes, self._decoders = takes, decoders
        self.list = configured(QListWidget(), accessibleName="Takes", wordWrap=True, spacing=3)
        self.list.addItems([str(take) for take in takes])
        self.list.setCurrentRow(max(range(len(takes)), key=lambda index: len(takes[index].cameras)))
        self.list.itemActivated.connect(self._cut_one)
        choices = row(
            button("They are cameras that start together", lambda: self._choose(Order.TOGETHER)),
            button("They are takes of one film", lambda: self._choose(Order.SEPARATE)),
            button("Make one reel of them all", lambda: self._choose(Order.ONE_AFTER_ANOTHER)),
            None,
        )
        self.setLayout(
            column(
                label("Cutaway is unsure how these line up", "title"),
                label("If they are separate takes, choose the one to cut.", wrap=True),
                self.list,
                label("Or use them all.", wrap=True),
                choices,
                row(
                    button("Line them up by hand…", self._by_hand),
                    None,
                    button("Cancel", self.reject),
                    button("Cut the selected take", self._cut_one, primary=True),
                ),
                margin=16,
            )
        )
        self.resize(640, 400)

    def _cut_one(self) -> None:
        self.accept()
        self.cameras_chosen.emit(self._takes[self.list.currentRow()].cameras)

    def _choose(self, order: Order) -> None:
        self.accept()
        self.order_chosen.emit(order)

    def _by_hand(self) -> None:
        dialog = SyncDialog(self, on_one_clock(self._takes), self._decoders)
        dialog.lined_up.connect(self.accept)
        dialog.lined_up.connect(self.cameras_chosen)
        opened(dialog)

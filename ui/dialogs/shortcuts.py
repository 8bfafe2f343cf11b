"""The list of keyboard shortcuts, where any can be changed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QHeaderView, QKeySequenceEdit, QTreeWidget, QTreeWidgetItem, QWidget

from ui.actions import Actions
from ui.dialogs.messages import ask
from ui.widgets import button, column, configured, label, row

_NAME = Qt.ItemDataRole.UserRole


class ShortcutsDialog(QDialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Keys")
        self._actions = actions
        self.tree = configured(QTreeWidget(columnCount=2), headerHidden=True, accessibleName="Keys")
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setStretchLastSection(False)
        self.tree.setColumnWidth(1, 170)
        self.items: dict[str, QTreeWidgetItem] = {}
        menus: dict[str, QTreeWidgetItem] = {}
        for action in actions.table:
            menu = menus.get(action.menu) or menus.setdefault(
                action.menu, QTreeWidgetItem(self.tree, [action.menu.replace("&", "")])
            )
            self.items[action.name] = QTreeWidgetItem(menu, [action.text.removesuffix("…")])
            self.items[action.name].setData(0, _NAME, action.name)
        self.tree.expandAll()
        self.key = configured(QKeySequenceEdit(maximumSequenceLength=1), accessibleName="New key")
        self.key.editingFinished.connect(self._rebind, Qt.ConnectionType.QueuedConnection)
        note = label("Select a command, then press its new key in the box.", "dim", wrap=True)
        closing = row(
            button("Restore the defaults", self._restore), None, button("Close", self.accept, primary=True)
        )
        self.setLayout(column(self.tree, row(label("New key"), self.key), note, closing, margin=14))
        self.resize(520, 600)
        self._show_keys()

    def _rebind(self) -> None:
        item, key = self.tree.currentItem(), self.key.keySequence()
        self.key.clear()
        self.tree.setFocus()
        if not item or not (name := item.data(0, _NAME)) or key.isEmpty() or key == QKeySequence("Esc"):
            return

        def take() -> None:
            self._actions.rebind(name, key)
            self._show_keys()

        if holder := next(
            (a for other, a in self._actions.items() if other != name and key in a.shortcuts()), None
        ):
            ask(self, f"{key.toString()} is the key for “{holder.text()}”.", {"Take it": take})
        else:
            take()

    def _restore(self) -> None:
        self._actions.restore_keys()
        self._show_keys()

    def _show_keys(self) -> None:
        for name, item in self.items.items():
            keys = (
                key.toString(QKeySequence.SequenceFormat.NativeText)
                for key in self._actions[name].shortcuts()
            )
            item.setText(1, "  or  ".join(keys))

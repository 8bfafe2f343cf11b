"""The takes, their cameras and their clips: a picture of each, its length, its sync and how much is used."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.edit.project import Project
from app.edit.shoot import Usage
from ui.actions import Actions
from ui.panels.footage_rows import PICTURE, Row, paint_row, rows_of
from ui.panels.footage_tree import FootageTree
from ui.panels.panel import Panel
from ui.session import Session
from ui.takes import Part, Takes
from ui.theme import faded, theme
from ui.thumbnails import Thumbnails
from ui.widgets import button, column, row, tool_button, tooltip

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOOLS = "take_earlier", "take_later", "rename_camera", "remove_footage"
_MOST_TAKES_OPENED = 3


class _Rows(QStandardItemModel):
    """An item holds only its row's number. What it says is worked out when it comes into view."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.items: dict[Part, QStandardItem] = {}
        self.project: Project
        self.usage: Usage

    def fill(self, takes: Sequence[Row]) -> None:
        def item_of(one: Row) -> QStandardItem:
            item = self.items[one.part] = QStandardItem(one.title)
            item.setEditable(False)
            item.setData(len(self.rows), _Role.UserRole)
            self.rows.append(one)
            item.appendRows([item_of(child) for child in one.children])
            return item

        self.clear()
        self.rows, self.items = [], {}
        self.invisibleRootItem().appendRows([item_of(take) for take in takes])

    def row_at(self, index: _Index) -> Row:
        number: int = super().data(index, _Role.UserRole)
        return self.rows[number]

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.AccessibleTextRole:
            one = self.row_at(index)
            return f"{one.title} {one.subtitle}: {one.facts(self.project, self.usage)}"
        if role == _Role.ToolTipRole:
            return tooltip(", ".join(str(clip.media.path) for clip in self.row_at(index).clips[:8]))
        return super().data(index, role)


class _Painter(QStyledItemDelegate):
    def __init__(self, model: _Rows, thumbnails: Thumbnails) -> None:
        super().__init__(model)
        self._model, self._thumbnails = model, thumbnails
        self.playing: int | None = None

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(PICTURE.width(), max(PICTURE.height(), 2 * option.fontMetrics.height()) + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        one, project, usage = self._model.row_at(index), self._model.project, self._model.usage
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, faded(theme().accent, 0.22))
        painter.setOpacity(0.5 if one.part.take in project.left_out else 1)
        camera = project.camera(one.camera.name)
        picture = self._thumbnails.at(camera, *one.moment()) if camera.picture else None
        is_playing = one.part.take == self.playing and not one.part.camera and len(project.takes) > 1
        paint_row(
            painter,
            option.rect,
            one,
            picture,
            one.facts(project, usage),
            one.used(usage),
            is_playing=is_playing,
        )
        painter.restore()


class FootagePanel(Panel):
    def __init__(self, session: Session, takes: Takes, thumbnails: Thumbnails) -> None:
        super().__init__("Footage", session)
        self._takes, self._listed = takes, object()
        self.model, self.tree = _Rows(), FootageTree()
        self._painter = _Painter(self.model, thumbnails)
        self.tree.setModel(self.model)
        self.tree.setItemDelegate(self._painter)
        self.tree.setStyleSheet("QTreeView { selection-background-color: transparent }")
        self.tree.clicked.connect(self._go_to)
        self.tree.activated.connect(self._go_to)
        self.tree.moved.connect(self._move)
        self.tree.selectionModel().selectionChanged.connect(self._name_the_button)
        self._leave_out = button("Leave out", takes.leave_out_or_bring_back)
        self._buttons = row(self._leave_out, None)
        self.set_contents(column(self.tree, self._buttons))
        takes.selection = self._selected
        thumbnails.arrived.connect(self._repaint)
        session.playhead_moved.connect(self._follow_playhead)

    def add_buttons(self, actions: Actions) -> None:
        self._leave_out.setToolTip(actions["leave_out"].toolTip())
        for name in _TOOLS:
            self._buttons.addWidget(tool_button(actions[name]))
        self.tree.addActions(
            [actions[name] for name in ("leave_out", *_TOOLS, "line_up", "join_takes", "add_files")]
        )
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_project(self, project: Project) -> None:
        self.model.project, self.model.usage = project, Usage(project)
        if (listed := (project.cameras, project.take_order, project.timeline.rate)) != self._listed:
            self._list(project)
        self._listed = listed
        self._leave_out.setEnabled(self._session.editable and len(project.takes) > 1)
        self._follow_playhead()
        self._name_the_button()
        self._repaint()

    def _list(self, project: Project) -> None:
        """What was selected, opened and in view stays so."""
        model, tree = self.model, self.tree
        selected = [model.row_at(index).part for index in tree.selectedIndexes()]
        closed = {
            part: not tree.isExpanded(item.index())
            for part, item in model.items.items()
            if item.hasChildren()
        }
        scrolled = tree.verticalScrollBar().value()
        model.fill(takes := rows_of(project))
        for part, item in model.items.items():
            is_unsure = model.row_at(item.index()).is_unsure
            is_opened_at_first = not part.camera and (len(takes) <= _MOST_TAKES_OPENED or is_unsure)
            if item.hasChildren() and not closed.get(part, not is_opened_at_first):
                tree.expand(item.index())
        tree.setRootIsDecorated(any(take.children for take in takes))
        tree.doItemsLayout()
        tree.verticalScrollBar().setValue(scrolled)
        if indexes := [model.items[part].index() for part in selected if part in model.items]:
            tree.setCurrentIndex(indexes[0])
            tree.scrollTo(indexes[0])
            selection = QItemSelection()
            for index in indexes:
                selection.select(index, index)
            tree.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _selected(self) -> list[Part]:
        if not self._is_on_top:
            return []
        project, names = self._session.project, {None, *(c.name for c in self._session.project.cameras)}
        parts = (self.model.row_at(index).part for index in self.tree.selectedIndexes())
        # The list catches up a moment after an edit, so a row may be of footage that is gone.
        return [part for part in parts if part.take in project.takes and part.camera in names]

    def _name_the_button(self) -> None:
        self._leave_out.setText("Bring the take back" if self._takes.are_left_out else "Leave the take out")

    def _follow_playhead(self) -> None:
        if (
            self._is_on_top
            and (take := self._session.project.take_at(self._session.playhead)) != self._painter.playing
        ):
            self._painter.playing = take
            self._name_the_button()
            self._repaint()

    def _repaint(self) -> None:
        if self._is_on_top:
            self.tree.viewport().update()

    def _go_to(self, index: QModelIndex) -> None:
        self._session.seek(self.model.row_at(index).spans[0].start)

    def _move(self, place: int, to: int) -> None:
        self._takes.move(self.model.row_at(self.model.index(place, 0)).part.take, to)

"""What a newcomer sees first."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QListWidget, QWidget

from ui.documents import Documents
from ui.session import Session
from ui.settings import recent_projects
from ui.theme import application_icon
from ui.widgets import button, column, configured, label, row, widget_with

_INVITATION = "Drop footage here"


class StartScreen(QWidget):
    def __init__(self, session: Session, documents: Documents) -> None:
        super().__init__()
        logo = QLabel(pixmap=application_icon().pixmap(56, 56))
        words = (
            title := label(_INVITATION, "title"),
            label("Several cameras, in one take or many: Cutaway lines them up and chooses the view.", "dim"),
            label("One long clip, or a whole card: it finds the best moments.", "dim"),
        )
        for text in words:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        session.changed.connect(
            lambda: title.setText("Reading your footage…" if session.busy else _INVITATION)
        )
        self.sample = button("Try the synthetic sample", documents.open_sample)
        buttons = row(
            None,
            button("Open files…", documents.choose_files, primary=True),
            button("Open a folder…", documents.choose_folder),
            self.sample,
            None,
        )
        inside = column(None, *words, label(), buttons, None, margin=24)
        zone = configured(QFrame(), objectName="dropZone", minimumHeight=230)
        zone.setLayout(inside)
        self.recent = configured(
            QListWidget(),
            accessibleName="Recent projects",
            maximumHeight=130,
            textElideMode=Qt.TextElideMode.ElideMiddle,
        )
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        paths = recent_projects()
        self.recent.addItems([f"{path.stem}   —   {path.parent}" for path in paths])
        self.recent.itemActivated.connect(lambda item: documents.open([paths[self.recent.row(item)]]))
        recent = [label("Recent projects", "heading"), self.recent] if paths else []
        private = label("Nothing leaves this machine, and your footage is never changed.", "dim")
        private.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = widget_with(
            column(
                None, row(None, logo, label("Cutaway", "banner"), None), label(), zone, *recent, private, None
            )
        )
        middle.setFixedWidth(660)
        self.setLayout(row(None, middle, None))

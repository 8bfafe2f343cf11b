"""The selected source and its settings: what the lanes share with the Sound menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from app.edit import mixing
from app.edit.mix import Source
from app.edit.project import Project
from ui.session import Session

MIX_ALL = "Mix every microphone"
NO_MIX = f"This project hears one source at a time. Sound → {MIX_ALL} gives it the mix."


class Mixer(QObject):
    changed = Signal()  # Which source is selected, or which have lanes.
    naming_asked = Signal(str)  # A speaker's id.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.shows_all = session, False
        self.picked: int | None = None  # The number of the source that the user selected.
        session.replaced.connect(partial(self.select, None))

    @property
    def selected(self) -> Source | None:
        """The one that the user clicked, or else the one that is heard most."""
        project = self._session.project
        sources = project.mix.sources if project.mix else ()
        main = [(one.camera, one.track) for one in project.sound[:1]]
        return max(
            sources,
            key=lambda one: (one.number == self.picked, (one.camera, one.track) in main),
            default=None,
        )

    def select(self, number: int | None) -> None:
        if number != self.picked:
            self.picked = number
            self.changed.emit()

    def show_all(self, shown: bool) -> None:
        self.shows_all, self.picked = shown, self.picked if shown else None
        self.changed.emit()

    def switch_mute(self, source: Source) -> None:
        verb = "Unmute" if source.muted else "Mute"
        self._edit(f"{verb} {source.label}", source, mixing.set_muted, not source.muted)

    def switch_solo(self, source: Source) -> None:
        name = f"Take {source.label} out of solo" if source.solo else f"Solo {source.label}"
        if self._edit(name, source, mixing.set_solo, not source.solo):
            self._session.said.emit(mixing.solo_warning(self._session.committed))

    def set_gain(self, source: Source, gain_db: float) -> None:
        self._edit(f"Gain of {source.label}", source, mixing.set_gain, gain_db)

    def _edit[Value](
        self, name: str, source: Source, setting: Callable[[Project, int, Value], Project], value: Value
    ) -> bool:
        self.select(source.number)
        return self._session.edit(name, lambda project: setting(project, source.number, value))

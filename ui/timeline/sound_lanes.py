"""The timeline's sound: one plain lane, or a lane and a header for each source."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from app.edit.mix import Source
from ui.decoding.pool import DecoderPool
from ui.decoding.waveforms import source_waveforms, take_waveform
from ui.session import Session
from ui.timeline.lanes import SOURCES_GUTTER, Lanes
from ui.timeline.mixer import NO_MIX, Mixer
from ui.timeline.source_header import SourceHeader
from ui.timeline.source_model import SourceModel, has_settings, source_models
from ui.timeline.waveform import Waveforms

PLAIN = 0  # In place of a source's number, for the waveform of all that is heard.


class SoundLanes:
    def __init__(
        self,
        timeline: QWidget,
        session: Session,
        sound: Mixer,
        decoders: DecoderPool,
        redraw: Callable[[], object],
    ) -> None:
        self._timeline, self._session, self._sound = timeline, session, sound
        self.waveforms = Waveforms(decoders, redraw)
        self.shown: dict[int, SourceModel] = {}  # Empty for the one plain lane.
        self.headers: dict[int, SourceHeader] = {}
        self._models: dict[int, SourceModel] = {}
        self._modelled: object = None

    @property
    def selected(self) -> int | None:
        return source.number if self.shown and (source := self._sound.selected) else None

    @property
    def spares(self) -> list[SourceModel]:
        """Those that have a lane only when the user asks."""
        return [one for one in self._models.values() if not one.is_in_use] if len(self._models) > 1 else []

    @property
    def spares_text(self) -> tuple[str, str]:
        """For the row that shows and hides them: beside it, and in it."""
        if self._sound.shows_all:
            return "▾ Hide what is not heard", ""
        unheard = [one for one in self.spares if one.source.number not in self.shown]
        names = (
            one.source.label + "".join(f" ({text.lower()})" for _, text, _ in one.notes) for one in unheard
        )
        return f"▸ {len(unheard)} not heard" if unheard else "▸ Every source", " · ".join(names)

    def follow_project(self) -> None:
        session = self._session
        project = session.project
        if (modelled := (project.mix, project.cameras)) != self._modelled:
            self._modelled, self._models = modelled, source_models(project)
        picked = self._sound.picked
        shown = {
            n: one for n, one in self._models.items() if one.is_in_use or self._sound.shows_all or n == picked
        }
        is_plain = len(shown) == 1 and not any(
            has_settings(one.source) or one.notes for one in shown.values()
        )
        self.shown = {} if is_plain and not self._sound.shows_all and picked is None else shown
        for number in self.headers.keys() - self.shown:
            self.headers[number].hide()
            self.headers.pop(number).deleteLater()
        for number, one in self.shown.items():
            assert project.mix
            if number not in self.headers:
                self.headers[number] = SourceHeader(self._timeline, self._sound, one.source)
            self.headers[number].show_source(project.mix, one.source, editable=session.editable)
        self._fetch_waveforms()

    def place(self, lanes: Lanes) -> None:
        for number, lane in lanes.sources.items():
            self.headers[number].setGeometry(0, int(lane.top()), SOURCES_GUTTER - 8, int(lane.height()))
            self.headers[number].show()

    def press(self, lanes: Lanes, point: QPointF) -> bool:
        """Selects the source there. True if the press has shown or hidden lanes, and is used up."""
        for number, lane in lanes.sources.items():
            if lane.top() <= point.y() <= lane.bottom():
                self._sound.select(number)
        if is_switch := self._is_switch(lanes, point):
            self._sound.show_all(not self._sound.shows_all)
        return is_switch

    def hint(self, lanes: Lanes, point: QPointF, take_time: float) -> str:
        if self._is_switch(lanes, point):
            return "Click to show or hide the lanes of the sources that are not heard."
        for number, lane in lanes.sources.items():
            if lane.contains(point):
                one = self.shown[number]
                state = "Open" if one.open.within(take_time, take_time) else "Closed"
                return f"{one.source.label}: {one.note_at(take_time) or state}. Right-click for more."
        return NO_MIX * (lanes.sound.contains(point) and not self._session.project.mix)

    def _is_switch(self, lanes: Lanes, point: QPointF) -> bool:
        if self.shown:
            return lanes.spares.top() < point.y() < lanes.spares.bottom()
        sound = lanes.sound
        return bool(self.spares) and point.x() < sound.left() and sound.top() < point.y() < sound.bottom()

    def _fetch_waveforms(self) -> None:
        project = self._session.project
        clips = [(camera.name, camera.clips) for camera in project.cameras]
        if not self._session.savable and not project.curves.pauses:
            # A draft whose sound is still being analysed. Decoding it here too would slow the analysis.
            self.waveforms.forget()
        elif self.shown:
            # Without the user's settings, which leave a source's own waveform as it is.
            sources = [
                Source(n, one.source.camera, one.source.track, one.source.channel)
                for n, one in self._models.items()
            ]
            self.waveforms.want((sources, clips), partial(source_waveforms, project, sources))
        else:
            self.waveforms.want(
                (project.sound, project.mix, clips), lambda decoder: {PLAIN: take_waveform(project, decoder)}
            )

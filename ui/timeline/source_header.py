"""A source's name, mute, solo and gain, beside its lane."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSizePolicy, QToolButton, QWidget

from app.edit.mix import GAIN_RANGE_DB, Mix, Source
from ui.theme import theme
from ui.timeline.lanes import SOURCES_GUTTER
from ui.timeline.mixer import Mixer
from ui.widgets import configured, label, row, tooltip

_BUTTON_PIXELS, _GAIN_PIXELS = 18, 50
_NAME_PIXELS = SOURCES_GUTTER - 2 * _BUTTON_PIXELS - _GAIN_PIXELS - 22


class SourceHeader(QWidget):
    def __init__(self, timeline: QWidget, sound: Mixer, source: Source) -> None:
        super().__init__(timeline)
        self._sound, self._source, self._is_speaker = sound, source, False
        self.name = label()
        self.mute, self.solo = self._switch("M", sound.switch_mute), self._switch("S", sound.switch_solo)
        least, most = GAIN_RANGE_DB
        self.gain = configured(
            QDoubleSpinBox(suffix=" dB", minimum=least, maximum=most, decimals=0),
            keyboardTracking=False,
            frame=False,
            focusPolicy=Qt.FocusPolicy.StrongFocus,
        )
        self.gain.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.gain.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.gain.valueChanged.connect(lambda gain_db: sound.set_gain(self._source, gain_db))
        self.gain.lineEdit().returnPressed.connect(timeline.setFocus)  # So that Space plays the result.
        for part, width in (
            (self.mute, _BUTTON_PIXELS),
            (self.solo, _BUTTON_PIXELS),
            (self.gain, _GAIN_PIXELS),
        ):
            part.setFixedWidth(width)
            part.setMaximumHeight(20)
            part.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        parts = row(self.name, self.mute, self.solo, self.gain)
        parts.setSpacing(2)
        parts.setContentsMargins(8, 0, 0, 0)
        self.setLayout(parts)
        self.setCursor(Qt.CursorShape.ArrowCursor)

    def show_source(self, mix: Mix, source: Source, *, editable: bool) -> None:
        self._source, self._is_speaker = source, str(source.number) in mix.speakers
        name = source.speaker or source.label
        self.name.setText(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_PIXELS))
        self.name.setToolTip(tooltip(source.label + ". Double-click to name the speaker." * self._is_speaker))
        for part, what in ((self.mute, "Mute"), (self.solo, "Solo"), (self.gain, "Gain of")):
            configured(
                part,
                accessibleName=f"{what} {source.label}",
                toolTip=tooltip(f"{what} {name}"),
                enabled=editable,
            )
        for switch, is_on, colour in (
            (self.mute, source.muted, theme().playhead),
            (self.solo, source.solo, theme().highlight),
        ):
            fill, ink = (colour, theme().on_accent) if is_on else (theme().raised, theme().dim)
            fill = fill if is_on or editable else "transparent"  # Like any other button that is disabled.
            style = f"QToolButton {{ padding: 0; border-radius: 3px; background: {fill}; color: {ink} }}"
            switch.setChecked(is_on)
            if style != switch.styleSheet():
                switch.setStyleSheet(style)
        if self.gain.value() != source.gain_db:
            with QSignalBlocker(self.gain):
                self.gain.setValue(source.gain_db)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._sound.select(self._source.number)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._is_speaker and self.mute.isEnabled():
            self._sound.naming_asked.emit(str(self._source.number))

    def _switch(self, letter: str, run: Callable[[Source], object]) -> QToolButton:
        made = configured(QToolButton(), text=letter, checkable=True, focusPolicy=Qt.FocusPolicy.TabFocus)
        made.clicked.connect(lambda: run(self._source))
        return made

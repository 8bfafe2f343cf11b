"""The length of the open cut, typed or dragged, and what to do when the locks do not allow it."""

import math
from dataclasses import replace
from fractions import Fraction

from PySide6.QtWidgets import QLineEdit, QWidget

from app.base import typed_time
from app.base.errors import EditError
from app.base.time import clock_text, total_duration
from app.edit import cuts
from app.edit.locks import locked_duration, locks_outlast
from app.edit.project import Project
from app.edit.propose import propose
from ui.panels.live_slider import LiveSlider
from ui.session import Session
from ui.widgets import button, column, configured, label, row, tooltip

_STEPS = 100
_SHORTEST_REEL_SECONDS = 3
_ALL = "All"
_NOTICEABLY_LONGER = Fraction(11, 10)  # A proposal may run a little over, to finish a sentence.


class LengthBox(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        # A length that the locks ruled out. The cut stays as it is until the user has chosen what to do.
        self._refused: Fraction | None = None
        self.field = configured(QLineEdit(placeholderText=_ALL), accessibleName="Length", maximumWidth=84)
        self.field.setToolTip(tooltip("Such as 45 or 1:30. Leave it empty to keep all of the footage."))
        self.field.editingFinished.connect(self._typed)
        self.field.returnPressed.connect(self._leave_field)
        self.slider = LiveSlider("Length", session, 0, _STEPS, lambda p, n: _with_length(p, _length_at(p, n)))
        self.slider.commit = lambda step: self._ask_for(_length_at(session.committed, step))
        self.slider.sliderPressed.connect(self.field.clearFocus)
        self._running, self.note = label(kind="dim"), label(wrap=True)
        self._new_cut = button("New cut", self._make_new_cut, primary=True)
        self._shorten = button("Shorten this one", lambda: self._commit(self._refused))
        self._shorten.setToolTip(tooltip("As far as the locks allow"))
        heading = row(label("Length", "heading"), self.field, None, self._running)
        self.setLayout(column(heading, self.slider, self.note, row(self._new_cut, self._shorten)))
        session.edited.connect(self._forget_refusal)

    def show_project(self, project: Project) -> None:
        wanted = self._refused or project.length
        self.slider.follow(_STEPS if wanted is None else _step_of(project, wanted))
        self._running.setText(
            f"{_short(project.output_duration)} of {_short(total_duration(project.usable))}"
        )
        if self.field.isModified():  # The user is typing, or has typed something that is no time.
            return
        self.field.setText(_short(wanted) if wanted else "")
        # Nothing appears during a drag, since a scroll bar might then narrow the slider under the mouse.
        if not self.slider.isSliderDown():
            self._show_note(project, wanted)

    def start_typing(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _show_note(self, project: Project, wanted: Fraction | None) -> None:
        note, is_outlasted = "", locks_outlast(replace(project, length=wanted))
        if wanted and is_outlasted:
            locked = locked_duration(project)
            note = (
                f"What you accepted or trimmed lasts {_short(locked)}, so this cut cannot be "
                f"{_short(wanted)}. A new cut can, and leaves this one as it is."
            )
            self._new_cut.setText(f"New cut of {_short(wanted)}")
            can_shorten = self._refused is not None and project.output_duration > locked + 1
            self._shorten.setVisible(can_shorten)
        elif wanted and project.output_duration < wanted - 1:
            note = "Shorter than asked: the rest was dropped or left out."
        elif wanted and project.output_duration > max(wanted + 1, wanted * _NOTICEABLY_LONGER):
            note = "Longer than asked. To fit it again, press Enter in the box. Locked shots stay."
        self._say(note, with_offer=is_outlasted)

    def _say(self, note: str, *, with_offer: bool = False) -> None:
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self._new_cut.setVisible(with_offer)
        if not with_offer:
            self._shorten.hide()

    def _typed(self) -> None:
        if not self.field.isModified():
            return
        text = self.field.text().strip()
        try:
            length = None if text.casefold() in ("", _ALL.casefold()) else typed_time.duration(text)
        except EditError as error:
            self._say(str(error))
            return
        self.field.setModified(False)
        self._ask_for(length)

    def _leave_field(self) -> None:
        """So that Space plays the result. A mistake stays in the field, to be put right."""
        if self.field.isModified():
            self._typed()
        elif not self._refused and (length := self._session.committed.length):
            self._ask_for(length)  # Edits may have made the film longer or shorter since.
        if not self.field.isModified():
            self.field.clearFocus()

    def _ask_for(self, length: Fraction | None) -> None:
        self.field.setModified(False)
        if locks_outlast(replace(self._session.committed, length=length)):
            self._refused = length
            self._session.preview(None)
        else:
            self._commit(length)

    def _commit(self, length: Fraction | None) -> None:
        self._session.edit("Length", lambda project: _with_length(project, length))

    def _forget_refusal(self) -> None:
        self._refused = None
        if not self.field.hasFocus():
            self.field.setModified(False)

    def _make_new_cut(self) -> None:
        old = self._session.committed
        name, length = cuts.free_name(old, "Short"), self._refused or old.length
        if self._session.edit("New cut", lambda project: cuts.new_cut(project, name, length)):
            self._session.said.emit(
                f"This is the new cut “{name}”. “{old.name}” is in the Cuts menu, as it was."
            )


def _short(seconds: Fraction) -> str:
    return clock_text(seconds).removesuffix(".0")


def _range(project: Project) -> tuple[float, float]:
    """The shortest length, and how many times longer the footage is. The slider is logarithmic in between."""
    whole = float(total_duration(project.usable))
    shortest = min(_SHORTEST_REEL_SECONDS, whole / 2)
    return shortest, whole / shortest


def _step_of(project: Project, length: Fraction) -> int:
    shortest, ratio = _range(project)
    return round(_STEPS * math.log(length / shortest, ratio))


def _length_at(project: Project, step: int) -> Fraction | None:
    shortest, ratio = _range(project)
    return None if step == _STEPS else Fraction(max(round(10 * shortest * ratio ** (step / _STEPS)), 1), 10)


def _with_length(project: Project, length: Fraction | None) -> Project:
    return propose(replace(project, length=length))

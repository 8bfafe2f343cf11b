"""The commands of the Sound menu."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from PySide6.QtWidgets import QWidget

from app.base.time import Span
from app.edit import mixing, places
from app.edit.mix import Source, speaker_at, speaker_name
from app.edit.project import Project
from ui import tasks
from ui.banner import Banners
from ui.dialogs.messages import ask_text, show_notes
from ui.documents import Documents
from ui.session import Session
from ui.timeline.mixer import MIX_ALL, NO_MIX, Mixer

_OFFER = "This project hears one source at a time, as it did when it was made."


class Sound(Mixer):
    def __init__(self, window: QWidget, session: Session, documents: Documents, banners: Banners) -> None:
        super().__init__(session)
        self._window, self._documents, self._banners = window, documents, banners
        self.naming_asked.connect(self.name_speaker)
        documents.project_opened.connect(self._offer_mix)
        self._last_edited: Project | None = None
        session.edited.connect(self._withdraw_old_notices)

    def on_selected(self, command: Callable[[Source], object]) -> None:
        if source := self.selected:
            command(source)
        else:
            self._session.said.emit(NO_MIX if self._session.project.sound else "This footage has no sound.")

    def select_after(self, source: Source) -> None:
        mix = self._session.project.mix
        assert mix
        following = mix.sources[(mix.sources.index(source) + 1) % len(mix.sources)]
        self.select(following.number)
        self._session.said.emit(f"The Sound menu now acts on {following.label}.")

    def change_gain(self, by_db: float, source: Source) -> None:
        self.set_gain(source, source.gain_db + by_db)

    def end_solo(self) -> None:
        self._session.change("Turn solo off", mixing.without_solo, futile="No source is in solo.")

    def give(self, source: Source) -> None:
        def given(project: Project) -> Project:
            return reduce(lambda so_far, span: mixing.give_range(so_far, span, source.number), spans, project)

        if spans := self._marked():
            done = f"Only {source.label} is heard there."
            self._session.change(f"Give the range to {source.label}", given, done=done, futile=done)
        else:
            self._session.said.emit(f"Mark a range first, with I and O, to give it to {source.label}.")

    def give_back(self) -> None:
        """The marked range or, without marks, the given range under the playhead."""
        mix, time = self._session.project.mix, self._session.playhead
        spans = self._marked() or [one.span for one in (mix.given if mix else ()) if time in one.span]
        self._session.change(
            "Give the range back to the mix",
            lambda project: reduce(
                lambda so_far, span: mixing.give_range(so_far, span, None), spans, project
            ),
            done="The mix decides there again.",
            futile="No range was given to a source here.",
        )

    def name_speaker(self, speaker: str = "") -> None:
        """By default the wearer of the selected microphone, or else whoever speaks at the playhead."""
        mix = self._session.project.mix
        if not mix or not mix.speakers:
            self._session.said.emit("Speakers are told apart only where each has a microphone of their own.")
            return
        candidates = speaker, str(self.picked), speaker_at(mix, self._session.playhead), mix.speakers[0]
        speaker = next(one for one in candidates if one in mix.speakers)

        def name(text: str) -> None:
            if text != speaker_name(mix, speaker):
                self._session.edit(
                    "Name the speaker", partial(mixing.name_speaker, speaker=speaker, name=text)
                )

        question = f"Who speaks into {mix.source(int(speaker)).label}?"
        ask_text(self._window, question, speaker_name(mix, speaker), name)

    def explain(self) -> None:
        project = self._session.project
        if not project.mix or not project.sound:
            self.on_selected(lambda _: None)
            return
        notes = [*filter(None, [mixing.solo_warning(project)]), *mixing.notices(project)]
        plain = f"{project.sound[0].camera} is heard. Nothing had to be filled in or left out."
        show_notes(self._window, "What the mix does", notes or [plain])

    def mix_all(self) -> None:
        self._banners.withdraw(_OFFER)
        self._documents.rework(MIX_ALL, tasks.MixAgain(self._session.committed))

    def _withdraw_old_notices(self) -> None:
        """Such as that a camera fills in, once Undo has taken that camera away."""
        old, new = self._last_edited, self._session.committed
        self._last_edited = new
        if old and old.mix is not new.mix and self._banners.messages:
            for notice in set(mixing.notices(old)) - set(mixing.notices(new)):
                self._banners.withdraw(notice)

    def _marked(self) -> list[Span]:
        """In take time. A range of the film may hold several spans of the footage."""
        session = self._session
        if not (marked := session.marked_film):
            return list(filter(None, [session.marked_in_sight]))

        def in_footage(part: Span, to_take_time: Callable[[Fraction], Fraction]) -> Span:
            return Span(to_take_time(part.start), to_take_time(part.end))

        return [
            in_footage(part, shot.to_take_time)
            for shot in places.shots_within(session.project, marked)
            if (part := shot.output_span.overlap(marked))
        ]

    def _offer_mix(self) -> None:
        """Only where there is more than the cameras' own sound, of which the mix too would play just one."""
        project = self._session.committed
        if not project.mix and any(not one.picture or one.track_count > 1 for one in project.cameras):
            self._banners.say(_OFFER, {MIX_ALL: self.mix_all})

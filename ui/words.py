"""The commands on speech: transcribing it, and cleaning it up."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.base.time import clock_text, total_duration
from app.edit import cleanups
from app.edit.keeps.choose import reel_length
from app.edit.moments import Blemish, Cleanup
from ui import tasks
from ui.dialogs.messages import choose_files, opened
from ui.dialogs.speech import SpeechDialog
from ui.documents import Documents
from ui.session import Session


class Words:
    def __init__(self, window: QWidget, session: Session, documents: Documents) -> None:
        self._window, self._session, self._documents = window, session, documents

    def transcribe(self, transcript: Path | None = None) -> None:
        self._documents.rework("Transcribe", tasks.Transcribe(self._session.committed, transcript))

    def choose_transcript(self) -> None:
        choose_files(
            self._window, "Open a transcript", "*.srt *.vtt", lambda paths: self.transcribe(paths[0])
        )

    def choose_recognition(self) -> None:
        def transcribe(language: str, speech_model: str) -> None:
            project = replace(self._session.committed, language=language, speech_model=speech_model)
            self._documents.rework("Transcribe", tasks.Transcribe(project))

        if self._has_sound():
            opened(SpeechDialog(self._window, self._session.committed, transcribe))

    def set_cleaning(self, on: bool) -> None:
        project, name = self._session.committed, "Clean up the speech" if on else "Turn cleaning off"
        if on and not self._has_sound():
            self._session.changed.emit()  # So that the menu's tick goes back.
            return
        # As with `auto --clean`, a talk is kept whole, unless the user has chosen a length.
        if on and project.length == reel_length(total_duration(project.footage)):
            project = replace(project, length=None)
        wanted = replace(project, reel_taste=replace(project.reel_taste, clean=on))
        if cleanups.needs_listening(wanted):
            self._documents.rework(name, tasks.CutAgain(wanted))
        else:
            self._session.edit(name, lambda _: cleanups.set_cleaning(project, on))

    def set_kind(self, kind: Blemish, on: bool) -> None:
        name = f"Take out {kind}" if on else f"Leave {kind} in"
        self._session.edit(name, partial(cleanups.set_kind, kind=kind, on=on))

    def bring_back(self, cleanup: Cleanup) -> None:
        self._session.change(
            "Bring back what was cleaned out",
            partial(cleanups.bring_back, cleanup=cleanup),
            done=f"Brought back, at {clock_text(cleanup.span[0])}. {cleanup.reason}",
        )

    def bring_back_here(self) -> None:
        """The nearest, since the playhead cannot rest in what the film leaves out."""
        time = float(self._session.playhead)
        if found := cleanups.cleaned_out(self._session.committed):
            self.bring_back(min(found, key=lambda one: max(one.span[0] - time, time - one.span[1])))
        else:
            self._session.said.emit("Cleaning has taken nothing out.")

    def _has_sound(self) -> bool:
        if not self._session.committed.sound:
            self._session.said.emit("This footage has no sound.")
        return bool(self._session.committed.sound)

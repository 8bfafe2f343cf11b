"""Choosing the language, and which Whisper recognises it."""

from collections.abc import Callable

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from app.edit.project import Project
from ui.widgets import button, column, combo, combo_value, configured, fill_combo, label, row
lazy from app.workflows.analysis.listening import SPEECH_LANGUAGES, SPEECH_MODELS

_MODEL_NOTES = frozendict(
    base="the quickest", small="slower, with fewer errors", turbo="the largest and slowest"
)
_STANDARD_CODES = frozendict(jw="jv")  # Whisper's code for Javanese is not ISO 639's.


class SpeechDialog(QDialog):
    def __init__(self, parent: QWidget, project: Project, transcribe: Callable[[str, str], object]) -> None:
        """`transcribe` gets the project's `language` and `speech_model`."""
        super().__init__(parent)
        configured(self, windowTitle="Transcribe", minimumWidth=420)
        self.language, self.model = combo("Language"), combo("Whisper")
        languages = sorted((_language_name(code), code) for code in SPEECH_LANGUAGES)
        fill_combo(self.language, [("Find it for each stretch of speech", ""), *languages], project.language)
        models = [(f"{name.title()}: {_MODEL_NOTES[name]}", name) for name in SPEECH_MODELS]
        fill_combo(self.model, [("Cutaway's choice", ""), *models], project.speech_model)
        form = QFormLayout()
        form.addRow("Language", self.language)
        form.addRow("Whisper", self.model)
        note = "A model is downloaded when it is first used."
        note += " The new words replace the present ones, except for those that you corrected." * bool(
            project.words
        )
        start = configured(button("Transcribe", self.accept, primary=True), default=True)
        buttons = row(None, button("Cancel", self.reject), start)
        self.setLayout(column(form, label(note, "dim", wrap=True), None, buttons, margin=14))
        self.accepted.connect(lambda: transcribe(combo_value(self.language), combo_value(self.model)))


def _language_name(code: str) -> str:
    language = QLocale.codeToLanguage(_STANDARD_CODES.get(code, code))
    return code if language is QLocale.Language.AnyLanguage else QLocale.languageToString(language)

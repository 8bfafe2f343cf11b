"""Choosing what to export, and where."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QFrame, QWidget

from app.base.time import clock_text
from app.edit.finish import LONGEST_DISSOLVE_SECONDS, MUSIC_RANGE_DB, PUBLISHING_LUFS, Codec, Music, Preset
from app.edit.mixing import solo_warning, without_solo
from app.edit.output.framing import output_size
from app.edit.project import Project
from app.media.export.sound_only import SOUND_KINDS
from app.workflows.export import CAPTIONS, SUFFIXES, TIMELINES
from ui import tasks
from ui.dialogs.messages import choose_files, choose_output, opened
from ui.jobs import Jobs, RunningJob
from ui.session import Session
from ui.widgets import (
    button,
    check_box,
    column,
    combo,
    combo_value,
    configured,
    fill_combo,
    label,
    row,
    widget_with,
)

_VIDEO = "Video"
# Each kind's file suffix and, for FCPXML, whether the timeline is flat or multicam.
_KINDS: dict[str, tuple[str, bool | None]] = {
    _VIDEO: (".mp4", None),
    "Sound alone (WAV)": (".wav", None),
    "Sound alone (MP3)": (".mp3", None),
    "Final Cut Pro, multicam (FCPXML)": (".fcpxml", False),
    "Final Cut Pro or Resolve, flat (FCPXML)": (".fcpxml", True),
    "Premiere or Resolve (FCP7 XML)": (".xml", None),
    "OpenTimelineIO": (".otio", None),
    "Edit decision list (CMX 3600)": (".edl", None),
    "Captions (SRT)": (".srt", None),
    "Captions (WebVTT)": (".vtt", None),
}
_PRESETS = {
    Preset.SOURCE: "Like the source",
    Preset.YOUTUBE: "YouTube 1080p",
    Preset.YOUTUBE_4K: "YouTube 4K",
    Preset.VERTICAL: "Vertical 9:16",
    Preset.SQUARE: "Square",
    Preset.PRORES: "ProRes, for finishing",
}
_CODECS = {Codec.AUTO: "Automatic", Codec.H264: "H.264", Codec.HEVC: "HEVC"}
_LOUDNESSES = {
    -14.0: "−14 LUFS, for the web",
    -16.0: "−16 LUFS, for speech",
    -23.0: "−23 LUFS, for broadcast",
}


def ask_export(
    parent: QWidget,
    session: Session,
    jobs: Jobs,
    suggested_path: Callable[[str], Path],
    start: Callable[[Path], object],
) -> None:
    """`start` exports the session's project to a path that the user has agreed may be replaced."""
    dialog = ExportDialog(parent, session, jobs)
    dialog.accepted.connect(
        lambda: choose_output(parent, "Export", suggested_path(dialog.suffix), start, SUFFIXES)
    )
    opened(dialog)


class ExportDialog(QDialog):
    """Each choice is an edit, made at once, so that the monitor shows the shape and plays the music."""

    def __init__(self, parent: QWidget, session: Session, jobs: Jobs) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Export", minimumWidth=480)
        self._session, self._jobs = session, jobs
        self._reading: RunningJob | None = None
        self.kind = combo("What to export", self._choose_kind)
        fill_combo(self.kind, _KINDS.items(), _KINDS[_VIDEO])
        self.preset = combo("Preset", lambda: self._change(preset=combo_value(self.preset)))
        self.codec = combo("Codec", lambda: self._change(codec=combo_value(self.codec)))
        self.loudness = combo("Loudness", lambda: self._change(loudness_lufs=combo_value(self.loudness)))
        self.dissolve = _number("Dissolve", " s", (0, LONGEST_DISSOLVE_SECONDS), 0.25)
        self.dissolve.setSpecialValueText("None")
        self.dissolve.valueChanged.connect(lambda seconds: self._change(dissolve_seconds=seconds))
        self.music_level = _number("Music level", " dB", MUSIC_RANGE_DB, 1)
        self.music_level.valueChanged.connect(self._set_music_level)
        self._music_name, self._summary = label(), label(kind="dim", wrap=True)
        self._remove_music = button("Remove", lambda: self._change(music=None))
        self._captions = check_box(
            "Burn captions into the picture", lambda on: self._change(burn_captions=on)
        )
        self.denoise = check_box("Clean up rumble, hum and steady noise", lambda on: self._change(denoise=on))
        self._encode = check_box(
            "Encode every frame, copying none", lambda on: self._change(always_encode=on)
        )
        self.solo_warning = label(kind="heading", wrap=True)
        end_solo = button("Turn solo off", lambda: session.edit("Turn solo off", without_solo), primary=True)
        self._solo = configured(QFrame(), objectName="banner")
        self._solo.setLayout(row(self.solo_warning, end_solo, margin=8))
        self._export = button("Export…", self.accept, primary=True)

        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Preset", self.preset)
        form.addRow("Codec", self.codec)
        form.addRow("Loudness", self.loudness)
        form.addRow("", self.denoise)
        form.addRow(
            "Music",
            row(
                self._music_name,
                None,
                self.music_level,
                button("Choose…", self._ask_music),
                self._remove_music,
            ),
        )
        form.addRow("Dissolve at jumps", self.dissolve)
        form.addRow("", self._captions)
        form.addRow("", self._encode)
        self._video = widget_with(form)
        buttons = row(None, button("Close", self.reject), self._export)
        self.heading = label(f"Export the cut “{session.project.name}”", "heading", wrap=True)
        self.setLayout(
            column(self.heading, self.kind, self._video, self._summary, None, self._solo, buttons, margin=14)
        )
        session.changed.connect(self._show)
        self.finished.connect(self._stop_following)
        self._show()

    @property
    def suffix(self) -> str:
        suffix: str = combo_value(self.kind)[0]
        return ".mov" if suffix == ".mp4" and self._session.project.finish.preset is Preset.PRORES else suffix

    def _change(self, **settings: Any) -> None:
        def changed(project: Project) -> Project:
            return replace(project, finish=replace(project.finish, **settings))

        if not self._session.edit("Change the export's settings", changed):
            self._show()

    def _choose_kind(self) -> None:
        if (flat := combo_value(self.kind)[1]) is not None:
            self._change(flat=flat)
        self._show()

    def _set_music_level(self, level_db: float) -> None:
        if music := self._session.project.finish.music:
            self._change(music=replace(music, level_db=level_db))

    def _ask_music(self) -> None:
        choose_files(self, "Choose the music", "", lambda paths: self._read_music(paths[0]))

    def _read_music(self, path: Path) -> None:
        def chosen(music: Music) -> None:
            self._change(music=music)

        if self._reading:
            self._reading.cancel()
        self._reading = self._jobs.start(
            "Reading the music", tasks.ReadMusic(self._session.committed, path), chosen
        )
        self._reading.ended.connect(self._show)
        self._show()

    def _stop_following(self) -> None:
        self._session.changed.disconnect(self._show)
        if self._reading:
            self._reading.cancel()

    def _show(self) -> None:
        project = self._session.project
        finish, is_video = project.finish, self.kind.currentText() == _VIDEO
        is_reading = self._reading is not None and not self._reading.is_over
        usual = f"{PUBLISHING_LUFS:g} LUFS, the preset's own" if finish.preset.publishes else "As recorded"
        others = {finish.loudness_lufs: f"{finish.loudness_lufs:g} LUFS"} if finish.loudness_lufs else {}
        loudnesses = [(None, usual.replace("-", "−")), *(others | _LOUDNESSES).items()]
        fill_combo(self.preset, ((text, preset) for preset, text in _PRESETS.items()), finish.preset)
        fill_combo(self.codec, ((text, codec) for codec, text in _CODECS.items()), finish.codec)
        fill_combo(self.loudness, ((text, lufs) for lufs, text in loudnesses), finish.loudness_lufs)
        with QSignalBlocker(self.dissolve), QSignalBlocker(self.music_level):
            self.dissolve.setValue(finish.dissolve_seconds)
            self.music_level.setValue(finish.music.level_db if finish.music else 0)
        name = "Reading…" if is_reading else finish.music.media.path.name if finish.music else "None"
        self._music_name.setText(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 160))
        self._captions.setChecked(finish.burn_captions)
        self.denoise.setChecked(finish.denoise)
        self._encode.setChecked(finish.always_encode)
        for part in (self.music_level, self._remove_music):
            part.setVisible(finish.music is not None)
        self.codec.setEnabled(is_video and finish.preset is not Preset.PRORES)
        for control in (self.preset, self.dissolve, self._captions, self._encode):
            control.setEnabled(is_video)
        self._video.setEnabled(is_video or self.suffix in SOUND_KINDS)
        self._export.setEnabled(not is_reading)
        warning = solo_warning(project) * (self.suffix not in TIMELINES)
        self.solo_warning.setText(warning)
        self._solo.setVisible(bool(warning))
        self._export.setText("Export the solo…" if warning else "Export…")
        self._export.setDefault(not warning)  # So that a habitual Return does not pass over the warning.
        self._summary.setText(_summary(project, self.suffix))


def _number(name: str, unit: str, limits: tuple[float, float], step: float) -> QDoubleSpinBox:
    made = QDoubleSpinBox(
        suffix=unit, minimum=limits[0], maximum=limits[1], singleStep=step, decimals=2 * (step < 1)
    )
    return configured(made, accessibleName=name, keyboardTracking=False)


def _summary(project: Project, suffix: str) -> str:
    length = clock_text(project.output_duration)
    if suffix in CAPTIONS:
        return f"{length} long. " + (
            "The narration, timed to the cut." if project.words else "The sound is transcribed first."
        )
    if suffix in SOUND_KINDS:
        return f"{length} long, in stereo."
    if suffix in TIMELINES:
        return f"{length} long. It links to the original files, and has each shot's reason as a marker."
    width, height = output_size(project)
    crop = (
        " The crop follows the subject. To move it, close this and drag the picture."
        * project.finish.preset.crops
    )
    return f"{length} long, {width}×{height} at {float(project.timeline.rate):.5g} frames a second.{crop}"

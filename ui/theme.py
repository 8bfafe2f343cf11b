"""Colours, icons and the style sheet."""

from dataclasses import dataclass
from string import Template

import qtawesome
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from app.edit.project import Project
from resources import FOLDER
from ui.settings import settings

# Told apart by people with any common colour blindness, and light enough for dark text.
_CAMERA_COLOURS = (
    "#56b4e9",
    "#f0a93b",
    "#3fc39a",
    "#dc8fbd",
    "#e6d95a",
    "#a99cf5",
    "#f08262",
    "#a8bf8a",
    "#b8bec8",
)
ON_CAMERA_COLOUR = QColor("#10131a")


@dataclass(frozen=True)
class Theme:
    window: str
    base: str
    raised: str
    line: str
    text: str
    dim: str
    accent: str
    on_accent: str
    playhead: str
    highlight: str
    match: str


DARK = Theme(
    window="#1e2127",
    base="#15171c",
    raised="#2c3039",
    line="#383d48",
    text="#e6e8ec",
    dim="#98a0ad",
    accent="#5aa7ff",
    on_accent="#0b1420",
    playhead="#ff5c5c",
    highlight="#ffd166",
    match="#c9a0ff",
)
LIGHT = Theme(
    window="#f1f2f5",
    base="#ffffff",
    raised="#e1e4ea",
    line="#c8ccd5",
    text="#1a1d23",
    dim="#5b6370",
    accent="#1565d0",
    on_accent="#ffffff",
    playhead="#d81e1e",
    highlight="#b07400",
    match="#7a3fd1",
)


class _Applied:
    theme = DARK


_APPLIED = _Applied()  # One for each process, like the QApplication whose palette it must match.


def theme() -> Theme:
    return _APPLIED.theme


def apply_theme(*, light: bool | None = None) -> None:
    """None applies the one last chosen."""
    if light is not None:
        settings().setValue("light", light)
    _APPLIED.theme = chosen = LIGHT if settings().value("light", False, bool) else DARK
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.raised), QColor(chosen.window))
    for colour, roles in (
        (chosen.base, (role.Base, role.ToolTipBase)),
        (chosen.window, (role.AlternateBase,)),
        (chosen.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (chosen.dim, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Link, role.Accent)),
        (chosen.on_accent, (role.HighlightedText,)),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, faded(chosen.dim, 0.7))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(Template((FOLDER / "theme.qss").read_text()).safe_substitute(vars(chosen)))


def icon(name: str) -> QIcon:
    """One of the Material Design Icons, in the theme's colours."""
    return QIcon(qtawesome.icon(f"mdi6.{name}", color=theme().text, color_disabled=faded(theme().dim, 0.5)))


def application_icon() -> QIcon:
    return QIcon(str(FOLDER / "icons" / "cutaway.svg"))


def faded(colour: QColor | str, opacity: float) -> QColor:
    colour = QColor(colour)
    colour.setAlphaF(opacity)
    return colour


def camera_colours(project: Project) -> dict[str, QColor]:
    cameras = enumerate(project.picture_cameras)
    return {camera.name: QColor(_CAMERA_COLOURS[index % len(_CAMERA_COLOURS)]) for index, camera in cameras}

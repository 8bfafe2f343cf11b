"""What the user asks of a first cut."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from app.base.errors import EditError
from app.edit.moments import ReelTaste
from app.edit.project import SoundSource
from app.edit.switching import ViewTaste
from app.edit.take import Camera


@dataclass(frozen=True)
class Brief:
    """Whatever is None, Cutaway chooses."""

    length: Fraction | None = None  # By default all of a multi-camera take, and a reel of one camera.
    sound: SoundSource | None = None
    rate: Fraction | None = None
    size: tuple[int, int] | None = None
    fill: bool = False
    transcript: Path | None = None
    language: str = ""
    speech_model: str = ""
    view_taste: ViewTaste = field(default_factory=ViewTaste)
    reel_taste: ReelTaste = field(default_factory=ReelTaste)


def sound_named(text: str, cameras: Sequence[Camera]) -> SoundSource:
    """From a camera's or a file's name, and perhaps a colon and a track counted from 1."""
    choices = {
        f"{name}{suffix}": SoundSource(camera.name, track)
        for camera in cameras
        for name in (camera.name, *(n for c in camera.clips for n in (c.media.path.name, str(c.media.path))))
        for track in range(camera.track_count)
        for suffix in ([f":{track + 1}"] if track else ["", ":1"])
    }
    if source := choices.get(text) or choices.get(str(Path(text).absolute())):
        return source
    offered = [f"{camera.name}:{track + 1}" for camera in cameras for track in range(camera.track_count)]
    remedy = f"Choose from {', '.join(offered)}." if offered else "None of the files has any."
    raise EditError(f"There is no sound called {text}. {remedy}")

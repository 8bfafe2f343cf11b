"""The options that say who is on which camera."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from app.cli import options
from app.edit.speakers import Correction, Follow, Mic, SpeakerSetup
from app.edit.take import Camera

Speakers = Annotated[
    list[str] | None,
    typer.Option(
        "--speaker",
        metavar="MICROPHONE=CAMERA",
        description="This camera shows whoever speaks into NAME[:TRACK[:CHANNEL]].",
    ),
]
Wide = Annotated[
    str | None, typer.Option(metavar="CAMERA|none", description="The camera that shows all the speakers.")
]
Following = Annotated[
    Follow,
    typer.Option(
        description="Cut to the speaker, or to the work as in a how-to. By default the footage decides."
    ),
]


def speaker_setup(
    cameras: Sequence[Camera], follow: Follow, speakers: list[str] | None, wide: str | None
) -> SpeakerSetup:
    if follow is Follow.WORK and (speakers or wide):
        raise typer.BadParameter(
            "--speaker and --wide need a cut that follows the speaker.", param_hint="--follow"
        )
    shown: dict[Mic | None, str] = {}
    for name, camera in options.pairs(speakers, "--speaker", "anna.wav=left"):
        mic, camera = _microphone(cameras, name), _camera(cameras, camera, "--speaker")
        if shown.setdefault(mic, camera) != camera:
            raise typer.BadParameter(f"{name} is given two cameras. Choose one.", param_hint="--speaker")
    if wide is not None:
        shown[None] = _camera(cameras, wide, "--wide")
    return SpeakerSetup(follow, tuple(Correction(mic, camera) for mic, camera in shown.items()))


def _camera(cameras: Sequence[Camera], name: str, option: str) -> str:
    if name == "none" and all(camera.name != name for camera in cameras):
        return ""
    return options.camera_name(cameras, name, option)


def _microphone(cameras: Sequence[Camera], text: str) -> Mic:
    """By a device's or a file's name. Tracks and channels count from 1."""
    choices: dict[str, set[Mic]] = {}
    for camera in cameras:
        paths = [clip.media.path for clip in camera.clips]
        for name in {camera.name, *(name for path in paths for name in (path.name, path.stem, str(path)))}:
            for suffix, mic in _suffixes(camera).items():
                choices.setdefault(name + suffix, set()).add(mic)
    found = choices.get(text) or choices.get(str(Path(text).absolute())) or set()
    found = {mic for mic in found if mic.device in (text, text.partition(":")[0])} or found
    if len(found) == 1:
        return found.pop()
    offered = dict.fromkeys(mic.label for camera in cameras for mic in _suffixes(camera).values())
    fault = f"Several microphones are called {text}." if found else f"There is no microphone called {text}."
    remedy = f"Choose from {', '.join(offered)}." if offered else "None of the files has any sound."
    raise typer.BadParameter(f"{fault} {remedy}", param_hint="--speaker")


def _suffixes(camera: Camera) -> dict[str, Mic]:
    """What may follow a device's name, and the microphone that it then means."""
    found = {"": Mic(camera.name)} if camera.track_count else {}
    for track in range(camera.track_count):
        count = max(c.media.tracks[track].channels for c in camera.clips if track < len(c.media.tracks))
        found[f":{track + 1}"] = Mic(camera.name, track)
        for channel in range(count if count > 1 else 0):
            for name in (channel + 1, *[("left", "right")[channel % 2]] * (count == 2)):
                found[f":{track + 1}:{name}"] = Mic(camera.name, track, channel)
                if camera.track_count == 1:  # With one track, a single number can only mean a channel.
                    found[f":{name}"] = Mic(camera.name, track, channel)
    return found

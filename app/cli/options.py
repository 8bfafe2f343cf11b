"""Arguments that several commands share."""

import re
from collections import abc
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from app.base import typed_time
from app.base.errors import EditError
from app.base.time import standard_rate
from app.edit.take import Camera, Role


def seconds(text: str) -> Fraction:
    return _parsed(typed_time.seconds, text)


def duration(text: str) -> Fraction:
    return _parsed(typed_time.duration, text)


def _parsed(parse: abc.Callable[[str], Fraction], text: str) -> Fraction:
    """Typer names the option only in an error of its own kind."""
    try:
        return parse(text)
    except EditError as error:
        raise typer.BadParameter(str(error)) from None


def rate(text: str) -> Fraction:
    """A rounded standard rate, such as 29.97, means the exact one: 30000/1001."""
    if (
        not re.fullmatch(r"\d{1,6}(\.\d{1,9}|/[1-9]\d{0,5})?", text)
        or not 1 <= (value := Fraction(text)) <= 240
    ):
        raise typer.BadParameter(f"{text} is not a frame rate. Give one from 1 to 240, such as 25 or 29.97.")
    return standard_rate(value) if abs(standard_rate(value) - value) < Fraction(1, 100) else value


def size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,4})[x×:](\d{1,4})", text.lower())
    if not match or not all(16 <= int(side) <= 8192 and int(side) % 2 == 0 for side in match.groups()):
        raise typer.BadParameter(
            "Give two even sides from 16 to 8192, such as 1920x1080.", param_hint="--size"
        )
    return int(match[1]), int(match[2])


def offsets(given: list[str] | None) -> dict[str, Fraction]:
    return {name: seconds(value) for name, value in pairs(given, "--offset", "head.mp4=2.5")}


def shares(cameras: abc.Sequence[Camera], given: list[str] | None) -> frozendict[str, float]:
    named = pairs(given, "--share", "head=0.5")
    if not all(re.fullmatch(r"[-+]?(1(\.0*)?|0|0?\.\d+)", value) for _, value in named):
        raise typer.BadParameter("Give an amount from -1 to 1, such as head=0.5.", param_hint="--share")
    return frozendict({camera_name(cameras, name, "--share"): float(value) for name, value in named})


def with_roles(cameras: abc.Sequence[Camera], given: list[str] | None) -> list[Camera]:
    named = pairs(given, "--role", "head=ego")
    if not all(value.lower() in tuple(Role) for _, value in named):
        raise typer.BadParameter("A role is ego or exo, as in head=ego.", param_hint="--role")
    roles = {camera_name(cameras, name, "--role"): Role(value.lower()) for name, value in named}
    return [replace(camera, role=roles.get(camera.name, camera.role)) for camera in cameras]


def pairs(given: list[str] | None, option: str, example: str) -> list[tuple[str, str]]:
    named = [text.rpartition("=")[::2] for text in given or ()]
    if not all(name for name, _ in named):
        raise typer.BadParameter(f"Write a name and a value, such as {example}.", param_hint=option)
    return named


def camera_name(cameras: abc.Sequence[Camera], name: str, option: str) -> str:
    filming = [camera for camera in cameras if camera.picture]
    for camera in filming:
        if name == camera.name or any(Path(name).name == clip.media.path.name for clip in camera.clips):
            return camera.name
    for camera in filming:
        if any(name == clip.media.path.stem for clip in camera.clips):
            return camera.name
    known = ", ".join(camera.name for camera in filming)
    raise typer.BadParameter(f"There is no camera called {name}. Choose from {known}.", param_hint=option)


Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", description="Files, folders or whole cards.", readable=False),
]
ProjectFile = Annotated[
    Path, typer.Argument(metavar="PROJECT", description="A .cutaway file.", readable=False)
]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "-o",
        "--output",
        metavar="OUT",
        readable=False,
        description="A file to write. Its ending chooses the kind.",
    ),
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", description="Replace outputs that exist. Never a source.")
]
Json = Annotated[bool, typer.Option("--json", description="Print the result as JSON.")]
Query = Annotated[str | None, typer.Option(metavar="TEXT", description="Favour moments that look like this.")]
Model = Annotated[str | None, typer.Option(metavar="NAME", description="A highlight model that you taught.")]
Synced = Annotated[bool, typer.Option("--synced", description="The files start together.")]
Sequence = Annotated[
    bool, typer.Option("--sequence", description="The files follow one another, in the order given.")
]
Separate = Annotated[
    bool, typer.Option("--separate", description="Whatever cannot be lined up is a take of its own.")
]
Offsets = Annotated[
    list[str] | None,
    typer.Option(
        "--offset", metavar="NAME=SECONDS", description="This file starts so long after the first other one."
    ),
]

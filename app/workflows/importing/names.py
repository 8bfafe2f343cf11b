"""What a file's name and folder tell about the device that wrote it."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

GOPRO = re.compile(r"G(?:OPR|[PHXS](?P<chapter>\d\d))(?P<number>\d{4})", re.IGNORECASE)
# In looping mode the letters, or on older cameras the first digits, name the recording.
_GOPRO_LOOP = re.compile(r"G(?P<loop>[HX][A-Z]{2}|\d{3})(?P<number>\d{4})", re.IGNORECASE)
# Names numbered by a device, or as parts of one recording. Not cam1 or take1, which people number.
_SERIAL = re.compile(
    r"(G[OPHXS]|DJI_|IMG_|VID_|PXL_|MVI_|MOV_|MAH|DSC[_FN]?|ZOOM|P(?=\d{7})|C(?=\d{4})|(?=\d{5}))(PR)?\d"
    r"|(.*[^a-z])?(part|pt)[ _-]?\d+$",
    re.IGNORECASE,
)
_PART = re.compile(r"(?<![a-z])(?:part|pt|seg|segment|chunk|chapter|split)[ _-]?\d+$", re.IGNORECASE)
_PADDED_COUNTER = re.compile(r"(?<!\d)(?:0\d\d|\d{4,6})(?:[_-]?[A-Z]{1,2})?$")
_CAMERA_WORD = re.compile(
    r"(?<![a-z])(?:cam|camera|angle|view|ego|exo|gopro|phone|tripod|head|wide|side|top|overhead|close(?:up)?"
    r"|front|rear|back|left|right)(?![a-z])|(?<![a-z])cam[a-z](?![a-z])",
    re.IGNORECASE,
)
# Which lens of a dashcam or an Insta360 wrote the file. BlackVue puts a letter for the mode before it.
_LENS = re.compile(
    r"(?<![A-Za-z])((?i:front|rear|back|interior|cabin|(?:left|right)(?:_repeater|_pillar)?))(?![A-Za-z])"
    r"|\d{3}[_-]?[NEPM]?([FRBI][HL]?)$|^VID_\d{8}_\d{6}_([01]0)_\d+$"
)
_DASHCAM_FOLDER = re.compile(r"front|rear|back|interior|cabin|[FR]|normal|event|parking|RO", re.IGNORECASE)
_NUMBERED_DEVICES = "cam|camera|angle|view|ego|exo|gopro|phone|tripod|mic|tr|track"
_NUMBERED_OCCASIONS = "take|scene|day|lap|round|run|attempt|trial|session"
_LABEL = re.compile(rf"(?<![a-z])(?:{_NUMBERED_DEVICES})[ _-]?\d{{1,2}}(?!\d)", re.IGNORECASE)
_COUNTS_NO_FILES = re.compile(
    rf"(?<![a-z])(?:{_NUMBERED_DEVICES}|{_NUMBERED_OCCASIONS})[ _-]?\d+\D*$", re.IGNORECASE
)
_TAKE = re.compile(r"(?<![a-z])take[ _-]?\d", re.IGNORECASE)
_DATE = r"(?<!\d)((?:19|20)\d\d)[-_.]?(0[1-9]|1[0-2])[-_.]?([0-3]\d)"
_OCCASION = re.compile(rf"(?<![a-z])({_NUMBERED_OCCASIONS})[ _-]?(\d+)|{_DATE}", re.IGNORECASE)
_LONGER_THAN_A_TAKE = "", "scene", "day", "session"  # "" is a date.
_TIME = re.compile(
    rf"(?:{_DATE}(?:[-_ T.]*| at )|(?<!\d)([12]\d)(\d\d)(\d\d)[-_])"
    r"(\d\d|\d(?=[-_.:h]))[-_.:h]?(\d\d)[-_.:m]?(\d\d)(?:\d{3}(?!\d))?(?:\s([AP]M))?"
)
_COPY = re.compile(r"( \(\d+\)|( -)? copy( \(?\d+\)?)?)+$", re.IGNORECASE)
# A folder such as 100GOPRO. One of eight digits is more likely a date, unless it is in DCIM.
_CARD_FOLDER = re.compile(r"DCIM|[1-9]\d\d(?!\d{5})[0-9A-Z_]{5}|PRIVATE|AVCHD|BDMV|STREAM|M4ROOT|CLIP|XDROOT")


class Occasion(NamedTuple):
    """Such as ("day", "take") and (2, 5). Those with the same words are in the order of their numbers."""

    words: tuple[str, ...]
    numbers: tuple[int, ...]

    @property
    def is_one_take(self) -> bool:
        return self.words[-1] not in _LONGER_THAN_A_TAKE


def card_folder(path: Path) -> Path:
    """The folder that holds the file or, on a card, the card itself."""
    return next(
        folder
        for folder in path.parents
        if not _CARD_FOLDER.fullmatch(folder.name) and folder.parent.name != "DCIM"
    )


def is_on_card(path: Path) -> bool:
    return card_folder(path) != path.parent


def device_folder(path: Path) -> Path:
    """Like `card_folder`, but above the folders into which a dashcam sorts its files by lens and by mode."""
    while is_timed_by_lens(path) and _DASHCAM_FOLDER.fullmatch(path.parent.name):
        path = path.parent.with_name(path.name)
    return card_folder(path)


def is_gopro(path: Path) -> bool:
    return bool(_as_gopro(path))


def is_serial(path: Path) -> bool:
    """Whether the name was numbered automatically, as IMG_0001 is."""
    return is_gopro(path) or bool(_SERIAL.match(path.stem))


def is_counted(path: Path) -> bool:
    """Whether it ends as FILE0001 or segment 2 does, in a number that counts neither cameras nor takes."""
    stem = _without_time(path)
    return bool(_PADDED_COUNTER.search(stem) or _PART.search(stem)) and not _COUNTS_NO_FILES.search(stem)


def is_a_part(path: Path) -> bool:
    """Whether it is named as a piece of something longer, whose date all the pieces may carry."""
    return bool(_PART.search(path.stem)) or (named_time(path) is not None and is_counted(path))


def names_a_camera(path: Path) -> bool:
    """By the file's name or its folder's."""
    return is_named_as_a_camera(path) or bool(_CAMERA_WORD.search(card_folder(path).name))


def is_named_as_a_camera(path: Path) -> bool:
    return bool(lens(path) or _CAMERA_WORD.search(path.stem))


def lens(path: Path) -> str:
    """Which of one device's lenses, such as a dashcam's front and rear. "" if the name does not say."""
    match = _LENS.search(path.stem) if re.search(r"\d{3}", path.stem) else None
    return "".join(match.groups("")).lower() if match else ""


def is_timed_by_lens(path: Path) -> bool:
    """Whether it is named as dashcams name their files: by the time and the lens."""
    return bool(lens(path)) and named_time(path) is not None


def occasion(path: Path) -> Occasion | None:
    """The takes, days or dates in the names of the file and its folders."""
    found = _OCCASION.findall(f"{card_folder(path).as_posix()}/{_without_time(path)}")
    numbers = tuple(int("".join(digits)) for _, *digits in found)
    return Occasion(tuple(word.lower() for word, *_ in found), numbers) if found else None


def without_take(name: str) -> str:
    """Of front_take2, front."""
    return _OCCASION.sub("", name).strip(" _-.")


def words(path: Path) -> list[str]:
    """The words and numbers of the name, apart from its take and its time."""
    return re.findall(r"[^\W\d_]+|\d+", without_take(_without_time(path)).lower())


def is_a_take(path: Path) -> bool:
    """Whether someone named it as one of several attempts."""
    return bool(_TAKE.search(path.stem))


def pattern(path: Path) -> str:
    """The name without its numbers."""
    if is_timed_by_lens(path):
        return "lens"  # The rest of the name changes with the mode, as after a bump.
    return "gopro" if is_gopro(path) else without_numbers(path.stem)


def without_numbers(text: str) -> str:
    return re.sub(r"\d+", "#", text).lower()


def label(path: Path) -> str:
    """The part of the name that says which camera or microphone this is, such as cam2."""
    return " ".join([*_LABEL.findall(path.stem.lower()), lens(path)]).strip()


def counter(path: Path) -> int:
    """The number that the device counts its recordings by."""
    if gopro := _as_gopro(path):
        return int(gopro["number"])
    numbers = re.findall(r"\d+", _without_time(path)) or re.findall(r"\d+", path.stem)
    return int(next((n for n in numbers if len(n) in (4, 5)), numbers[-1] if numbers else 0))


def shared_with_previews(path: Path) -> str:
    """The numbers that a camera repeats in the name of a video's small copy: its time, or else all."""
    return str(named_time(path) or "".join(re.findall(r"\d+", path.stem)))


def named_time(path: Path) -> float | None:
    """In POSIX seconds, as phones, dashcams, drones and screen recorders write it."""
    if not (match := _TIME.search(path.stem)):
        return None
    *numbers, half = match.groups()
    year, month, day, hour, minute, second = map(int, filter(None, numbers))
    hour = hour % 12 + 12 * (half == "PM") if half else hour
    try:
        return datetime(year + 2000 * (year < 100), month, day, hour, minute, second, tzinfo=UTC).timestamp()
    except ValueError:
        return None


def original_name(path: Path) -> str:
    """Without what a file manager adds to a copy."""
    return (_COPY.sub("", path.stem) + path.suffix).lower()


def natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key by which clip2 comes before clip10."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d+)", text.lower())]


def loop(path: Path) -> str:
    """Which of a GoPro's looping recordings this is a chapter of. "" for any other file."""
    match = _GOPRO_LOOP.fullmatch(path.stem)
    return match["loop"].upper() if match else ""


def recording_order(path: Path) -> list[tuple[int, str]]:
    """A sort key for the order of recording. GoPro's names put the chapter before the recording's number."""
    if gopro := _as_gopro(path):
        chapter = loop(path) or gopro["chapter"] or 0
        return natural_order(f"{path.parent.name}/gopro{gopro['number']}-{chapter}")
    return natural_order(f"{path.parent.name}/{path.suffix}/{path.name}")


def _as_gopro(path: Path) -> re.Match[str] | None:
    return GOPRO.fullmatch(path.stem) or _GOPRO_LOOP.fullmatch(path.stem)


def _without_time(path: Path) -> str:
    return _TIME.sub("", path.stem) if named_time(path) is not None else path.stem

"""Listing a folder: the files to open, and the reason for any that may be video and are not opened."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from os.path import isfile, islink
from pathlib import Path

from app.workflows.importing import names
from app.workflows.importing.kinds import Kind, kind_of

# The operating system's own, which hold deleted files and indexes.
_SYSTEM_FOLDER = re.compile(
    r"\.(trash.*|spotlight-v100|fseventsd|temporaryitems|thumbnails|git)"
    r"|\$recycle\.bin|system volume information",
    re.IGNORECASE,
)
_PREVIEW_FOLDER = re.compile(r"/(proxy|proxies|thmbnl|(m4root|xdroot)/sub)/", re.IGNORECASE)

# Each completes "the file ...".
_HIDDEN = "is hidden. Name it to use it"
_SPARE = "is a backup or an unfinished file. Name it to use it"
_LINKED = "is a link to a folder elsewhere. Name it to use it"
_UNLISTED = "is a folder that cannot be read. Check its drive and your permissions"
NO_ORIGINAL = "is a small copy, and its original is not here. Open it by itself to use it"


@dataclass
class Listing:
    files: list[Path] = field(default_factory=list)  # Footage, and files of an unknown kind.
    left_out: dict[Path, str] = field(default_factory=dict)  # Each with the reason.


def listed(folder: Path) -> Listing:
    found, small_copies = Listing(), []
    for path in _walked(folder, found.left_out):
        kind, within = kind_of(path), path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in within.parts)
        if kind is Kind.SMALL_COPY or (kind is Kind.FOOTAGE and _is_among_previews(folder, within)):
            small_copies.append(path)
        elif kind is Kind.FOOTAGE and is_hidden:
            found.left_out[path] = _HIDDEN
        elif kind is Kind.SPARE and not is_hidden:
            found.left_out[path] = _SPARE
        elif kind is Kind.FOOTAGE or (
            kind is Kind.UNKNOWN and not is_hidden and isfile(path) and path.stat().st_size
        ):
            found.files.append(path)
    found.left_out |= dict.fromkeys(without_originals(small_copies, found.files), NO_ORIGINAL)
    return found


def without_originals(small_copies: Iterable[Path], others: Sequence[Path]) -> list[Path]:
    """A copy's name begins with its original's, like `C0001S03`, or has its numbers, like `GL010001`."""
    stems = {path.stem.lower() for path in others}
    numbers = {names.shared_with_previews(path) for path in others} - {""}
    return [
        copy
        for copy in small_copies
        if names.shared_with_previews(copy) not in numbers
        and stems.isdisjoint(copy.stem.lower()[: end + 1] for end in range(len(copy.stem)))
    ]


def _is_among_previews(folder: Path, within: Path) -> bool:
    """Whether the file is in a folder of previews, unless that is the folder that the user chose."""
    path = f"/{folder.absolute().name}/{within.as_posix()}"
    return any(match.end() > len(folder.absolute().name) + 2 for match in _PREVIEW_FOLDER.finditer(path))


def _walked(folder: Path, left_out: dict[Path, str]) -> Iterable[Path]:
    def on_error(error: OSError) -> None:
        left_out[Path(error.filename)] = _UNLISTED

    for parent, folders, files in os.walk(folder, onerror=on_error):
        folders[:] = sorted((n for n in folders if not _SYSTEM_FOLDER.fullmatch(n)), key=names.natural_order)
        for link in filter(islink, (Path(parent, name) for name in folders)):
            if not link.resolve().is_relative_to(folder.resolve()):
                left_out[link] = _LINKED
        yield from (Path(parent, name) for name in sorted(files, key=names.natural_order))

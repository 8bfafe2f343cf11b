"""Telling files apart by what they hold."""

import hashlib
from pathlib import Path

from app.edit.take import MediaFile

_IDENTITY_BLOCKS = 16
_IDENTITY_BLOCK_BYTES = 1 << 15


def file_identity(path: Path) -> str:
    """A digest of the size and of blocks spread through the file, so that a long one costs no more."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    last_block = max(size - _IDENTITY_BLOCK_BYTES, 0)
    with path.open("rb") as file:
        for block in range(_IDENTITY_BLOCKS):
            file.seek(last_block * block // (_IDENTITY_BLOCKS - 1))
            digest.update(file.read(_IDENTITY_BLOCK_BYTES))
    return digest.hexdigest()[:32]


def is_unchanged(media: MediaFile) -> bool:
    """Whether the file is there, with the content that it had."""
    try:
        return media.path.is_file() and file_identity(media.path) == media.identity
    except OSError:
        return False

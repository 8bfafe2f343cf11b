"""Downloading a model's file from the Hugging Face hub, and checking it before anything can load it."""

import hashlib
import io
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import HfFileMetadata, constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
from tqdm import tqdm

_SHA256_DIGITS = 64
_SMALL_BYTES = 1 << 20  # A file of this size is there before its progress could be read.

# Some set this to years, to mean no limit. The client's transport overflows on more than 24 days.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)


class DamagedDownload(Exception):
    pass


def describe(name: str, revision: str, file: str) -> HfFileMetadata:
    """The models are public, so the user's token is never sent."""
    url = hf_hub_url(name, file, revision=revision)
    return get_hf_file_metadata(url, token=False, timeout=constants.HF_HUB_ETAG_TIMEOUT)


def download(name: str, about: HfFileMetadata, target: Path, on_fraction: Callable[[float], None]) -> None:
    """`target` is the file's place in the hub's cache, where it appears only once it is checked."""

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: object, **__: object) -> None:
            if self.total and self.total > _SMALL_BYTES:
                on_fraction(self.n / self.total)

    target.parent.mkdir(parents=True, exist_ok=True)
    staging = target.parents[2] / "download"
    with FileLock(staging.with_suffix(".lock")):
        if target.is_file():  # Another process fetched it meanwhile.
            return
        try:
            fetched = hf_hub_download(
                name, target.name, revision=about.commit_hash, local_dir=staging, token=False, tqdm_class=Bar
            )
            _check(Path(fetched), about.etag or "")
            Path(fetched).replace(target)
        finally:
            shutil.rmtree(staging, ignore_errors=True)  # With whatever a killed download left there.


def _check(path: Path, etag: str) -> None:
    """The hub's tag is a large file's SHA-256, and a small file's Git hash. The client checks only sizes."""
    git_hash = hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb+") as file:
        digest = hashlib.file_digest(file, "sha256" if len(etag) == _SHA256_DIGITS else lambda: git_hash)
        os.fsync(file.fileno())
    if digest.hexdigest() != etag:
        raise DamagedDownload

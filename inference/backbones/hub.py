"""Finding a pretrained model's files. The network is used only when they are not on this machine yet."""

import hashlib
import io
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_COMMIT = re.compile("[0-9a-f]{40}")


class ModelUnavailableError(Exception):
    pass


class DamagedDownload(Exception):
    pass


@dataclass(frozen=True)
class HubModel:
    name: str
    revision: str
    files: tuple[str, ...] = ("config.json", "model.safetensors")

    def local_folder(self, root: Path | None = None) -> Path | None:
        """In the Hugging Face cache, or in another folder that is laid out like it."""
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(self.name, file, root, self.revision) for file in self.files]
        return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None

    def place(self, root: Path | None = None, commit: str = "") -> Path:
        """Where `local_folder` would look for its files."""
        from huggingface_hub.constants import HF_HUB_CACHE

        own = Path(root or HF_HUB_CACHE, "--".join(["models", *self.name.split("/")]))
        return own / "snapshots" / (commit or self.revision)

    def fetch(self, on_fraction: Callable[[float], None]) -> Path:
        if folder := self.local_folder():
            return folder
        try:
            on_fraction(0)
            return self._downloaded(on_fraction)
        except Exception as error:  # The client's errors, its transport's and the disk's share no base.
            raise ModelUnavailableError(
                f"The model {self.name} could not be downloaded ({type(error).__name__}). "
                "It is fetched once, from huggingface.co: check the connection and the free disk space, "
                "then try again, and it goes on from where it stopped. With no network, see "
                "`cutaway models --help`."
            ) from error

    def _downloaded(self, on_fraction: Callable[[float], None]) -> Path:
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
        from huggingface_hub.utils import WeakFileLock  # type: ignore[attr-defined]

        constants.HF_HUB_DISABLE_TELEMETRY = True  # Or the client tells the hub what else is installed.
        commit = self.revision
        for file in self.files:
            # The models are public, so the user's token is never sent.
            about = get_hf_file_metadata(hf_hub_url(self.name, file, revision=commit), token=False)
            commit = commit if _COMMIT.fullmatch(commit) else str(about.commit_hash)
            if not _COMMIT.fullmatch(commit):
                raise ValueError(commit)
            (folder := self.place(commit=commit)).mkdir(parents=True, exist_ok=True)
            with WeakFileLock(folder.parents[1] / "download.lock"):
                if not (folder / file).is_file():
                    url = hf_hub_url(self.name, file, revision=commit)
                    _download(url, about.size, about.etag or "", folder / file, on_fraction)
        if commit != self.revision:
            (names := folder.parents[1] / "refs").mkdir(exist_ok=True)
            (names / self.revision).write_text(commit)
        return folder


def _download(
    url: str, size: int | None, etag: str, path: Path, on_fraction: Callable[[float], None]
) -> None:
    """`hf_hub_download` would start again from the first byte, once its process had ended."""
    from huggingface_hub.file_download import http_get
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO()})

        def display(self, *_: object, **__: object) -> None:
            if self.total and self.total > 1 << 20:
                on_fraction(self.n / self.total)

    partial = path.with_name(f"{path.name}.incomplete")
    is_hashed = len(etag) == 64  # A large file's tag is its SHA-256. Only such a file can safely be resumed.
    with partial.open("ab+" if is_hashed else "wb+") as file:
        if file.tell() < (size or 1):
            http_get(url, file, resume_size=file.tell(), expected_size=size, tqdm_class=Bar)
        file.seek(0)
        os.fsync(file.fileno())
        is_whole = not is_hashed or hashlib.file_digest(file, "sha256").hexdigest() == etag
    if not is_whole:
        partial.unlink()
        raise DamagedDownload
    partial.replace(path)


DINOV2 = HubModel("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056")
SIGLIP2 = HubModel(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    ("model.safetensors", "tokenizer.json"),
)

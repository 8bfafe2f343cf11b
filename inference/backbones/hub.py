"""Finding a pretrained model's files. The network is used only when they are not on this machine yet."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

lazy from huggingface_hub import constants, try_to_load_from_cache

lazy from inference.backbones.download import describe, download

_COMMIT = re.compile("[0-9a-f]{40}")


class ModelUnavailableError(Exception):
    pass


@dataclass(frozen=True)
class HubModel:
    name: str
    revision: str
    files: tuple[str, ...] = ("config.json", "model.safetensors")

    def local_folder(self, root: Path | None = None) -> Path | None:
        """In the Hugging Face cache, or in another folder that is laid out like it."""
        found = [try_to_load_from_cache(self.name, file, root, self.revision) for file in self.files]
        return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None

    def place(self, root: Path | None = None, commit: str = "") -> Path:
        """Where `local_folder` would look for its files."""
        own = Path(root or constants.HF_HUB_CACHE, "--".join(["models", *self.name.split("/")]))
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
                "then try again. With no network, see `cutaway models --help`."
            ) from error

    def _downloaded(self, on_fraction: Callable[[float], None]) -> Path:
        commit = self.revision
        for file in self.files:
            about = describe(self.name, commit, file)
            if not _COMMIT.fullmatch(commit := str(about.commit_hash)):  # It becomes a folder's name.
                raise ValueError(commit)
            download(self.name, about, self.place(commit=commit) / file, on_fraction)
        folder = self.place(commit=commit)
        if commit != self.revision:
            (names := folder.parents[1] / "refs").mkdir(exist_ok=True)
            (names / self.revision).write_text(commit)
        return folder


DETR = HubModel("facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b")
DINOV2 = HubModel("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056")
SIGLIP2 = HubModel(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    ("model.safetensors", "tokenizer.json"),
)
XCLIP = HubModel("microsoft/xclip-base-patch32", "a2e27a78a2b5d802e894b8a1ef14f3a8ce490963")

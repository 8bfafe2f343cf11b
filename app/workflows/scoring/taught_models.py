"""Storing the styles and highlight models that the user taught. Cheap to import: the window lists them."""

import hashlib
import math
import re
import shutil
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save as serialised

from app.base.errors import ModelError
from app.base.files import free_name, replacing
from app.base.folders import data_folder
from app.base.progress import Notice, OnProgress, ignore_progress

Kind = Literal["views", "highlights", "habits"]

_ENDING = ".safetensors"
_LONGEST_NAME = 60
_UNSAFE_IN_FILE_NAMES = re.compile(r'[%/\\:*?"<>|]|^\.')


@dataclass(frozen=True)
class TaughtModel:
    tensors: dict[str, Any]
    weight: float  # How much it counts beside the shipped model, from 0 to 1. See `earned_weight`.
    about: dict[str, str] = field(default_factory=dict)


def earned_weight(accuracy: float, examples: int, *, chance: float = 0.5) -> float:
    """The weight that a model earns by its accuracy on independent examples that it was not trained on.

    It is the share of the way from chance to perfect, once the accuracy has been lowered by a standard
    error (Wilson's bound), so that luck on a few examples earns little.
    """
    if not examples or chance >= 1:
        return 0.0
    spread = math.sqrt(accuracy * (1 - accuracy) / examples + 1 / (4 * examples**2))
    at_least = (accuracy + 1 / (2 * examples) - spread) / (1 + 1 / examples)
    return max((at_least - chance) / (1 - chance), 0.0)


def names(kind: Kind) -> list[str]:
    return sorted((unquote(path.stem) for path in _folder(kind).glob(f"*{_ENDING}")), key=str.casefold)


def checked_name(name: str) -> str:
    """The name as it is stored and listed. Call it before training, so that a bad one costs no time."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= _LONGEST_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise ModelError(f"{name!r} cannot name a model. Choose a name of 1 to {_LONGEST_NAME} characters.")
    return name


def save(
    kind: Kind, name: str, model: TaughtModel, *, version: str, on_progress: OnProgress = ignore_progress
) -> Path:
    """Replace any model of that name, all at once. `version` is a format number, then any backbones."""
    path, replaced_format = _path(kind, name), 0
    with suppress(OSError, SafetensorError), safe_open(path, "numpy") as earlier:
        _refuse_newer(path, about := earlier.metadata() or {}, version)
        replaced_format = _format(about.get("version", ""))
    if not all(np.isfinite(tensor).all() for tensor in model.tensors.values()):
        raise ModelError(f'Training "{name}" went astray, and nothing was saved. Try with more examples.')
    tensors = {key: np.ascontiguousarray(tensor) for key, tensor in model.tensors.items()}
    metadata = model.about | {"version": version, "weight": repr(float(model.weight))}
    if replaced_format and replaced_format != _format(version):
        kept = _keep_copy(kind, name, replaced_format)
        on_progress(
            Notice(f'An earlier Cutaway cannot read the new "{name}", so the old one is kept as "{kept}".')
        )
    with replacing(path, make_folder=True, is_output=True) as partial:
        partial.write_bytes(serialised(tensors, metadata | {"checksum": _checksum(tensors, metadata)}))
    return path


def load(kind: Kind, name: str, *, version: str, earlier: Collection[str] = ()) -> TaughtModel:
    """`earlier` lists the older versions that the caller can still use."""
    path = _path(kind, name)
    if not path.is_file():
        others = f"choose one of: {', '.join(names(kind))}" if names(kind) else "use the model that ships"
        raise ModelError(f'No model is called "{name}". Teach it with `cutaway learn {kind}`, or {others}.')
    try:
        with safe_open(path, "numpy") as file:
            about = dict(file.metadata() or {})
            _refuse_newer(path, about, version)
            tensors = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
        if about.pop("checksum") != _checksum(tensors, about):
            raise ValueError("checksum")
        found_version, weight = about.pop("version"), float(about.pop("weight"))
        if not 0 <= weight <= 1 or not all(np.isfinite(tensor).all() for tensor in tensors.values()):
            raise ValueError(weight)
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged. Teach it again with `cutaway learn {kind}`.") from error
    if found_version not in (version, *earlier):
        raise ModelError(
            f"{path} is from another version of Cutaway. Teach it again with `cutaway learn {kind}`."
        )
    return TaughtModel(tensors, weight, about)


def _keep_copy(kind: Kind, name: str, its_format: int) -> str:
    """The name of the copy, which is a model like any other."""
    shortened = checked_name(name)[: _LONGEST_NAME - len(f".format-{its_format} 99")]
    copy = free_name(_path(kind, f"{shortened}.format-{its_format}"))
    with replacing(copy) as partial:
        shutil.copyfile(_path(kind, name), partial)
    return unquote(copy.stem)


def _format(version: str) -> int:
    """The number that a version starts with, or 0."""
    found = re.match(r"[0-9]{1,6}\b", version)
    return int(found[0]) if found else 0


def _refuse_newer(path: Path, about: dict[str, str], version: str) -> None:
    if _format(about.get("version", "")) > _format(version):
        raise ModelError(f"{path} is from a newer Cutaway. Update this one, or choose another model's name.")


def _checksum(tensors: dict[str, Any], about: dict[str, str]) -> str:
    """Safetensors has no checksum of its own, and a damaged weight would quietly change every cut."""
    digest = hashlib.sha256(ascii(sorted(about.items())).encode())
    for key, tensor in sorted(tensors.items()):
        digest.update(ascii((key, tensor.dtype.str, tensor.shape)).encode() + tensor.tobytes())
    return digest.hexdigest()


def _folder(kind: Kind) -> Path:
    return data_folder() / "models" / kind


def _path(kind: Kind, name: str) -> Path:
    escaped = _UNSAFE_IN_FILE_NAMES.sub(lambda found: f"%{ord(found[0]):02X}", checked_name(name))
    return _folder(kind) / (escaped + _ENDING)

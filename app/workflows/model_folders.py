"""All the pretrained models, and carrying them to a machine with no network."""

import shutil
from pathlib import Path

from app.base.errors import ModelError
from app.base.files import replacing
from app.base.progress import Notice, OnProgress, Progress
from app.workflows.runtime.models import downloaded
from inference.backbones.hub import DETR, DINOV2, SIGLIP2, XCLIP, HubModel
from inference.backbones.sentences import SENTENCES
from inference.backbones.whisper import WHISPER, WHISPERS

USES = {
    DINOV2: "all footage",
    WHISPER: "speech",
    SENTENCES: "what is said",
    SIGLIP2: "search and several tripods",
    DETR: "crops and punch-ins",
    XCLIP: "learning with --backbone xclip",
}


def fetch_all(to: Path | None, *, on_progress: OnProgress) -> None:
    """Download every model. With `to`, also copy it to that folder, for another machine."""
    for model in _carried(None):
        folder = downloaded(model, on_progress)
        if to:
            _copy(model, folder, model.place(to), on_progress)
        on_progress(Notice(f"{model.name} is {f'in {to}' if to else 'here'}."))


def take_from(root: Path, *, on_progress: OnProgress) -> None:
    found = {model: model.local_folder(root) for model in _carried(root)}
    if not any(found.values()):
        raise ModelError(f"{root} holds no model. Choose a folder that `cutaway models --to FOLDER` filled.")
    for model, folder in found.items():
        if folder:
            _copy(model, folder, model.place(), on_progress)
        on_progress(Notice(f"{model.name} is {'here' if model.local_folder() else f'not in {root}'}."))


def _carried(root: Path | None) -> list[HubModel]:
    """The larger Whispers are fetched only when they are chosen, and are carried along if they have been."""
    return [*USES, *(model for model in WHISPERS.values() if model not in USES and model.local_folder(root))]


def _copy(model: HubModel, source: Path, target: Path, on_progress: OnProgress) -> None:
    """As plain files, since a memory stick may hold no links."""
    for done, file in enumerate(model.files):
        on_progress(Progress(f"Copying {model.name}", done / len(model.files)))
        with replacing(target / file, make_folder=True) as partial:
            shutil.copyfile(source / file, partial)

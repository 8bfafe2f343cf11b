"""Fetching pretrained models, with progress and errors in the application's own terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.base.errors import ModelError
from app.base.log import note
from app.base.progress import Notice, OnProgress, Progress
from inference.backbones.hub import HubModel, ModelUnavailableError
lazy from inference.backbones.device import best_device


@contextmanager
def reporting_unavailable() -> Iterator[None]:
    try:
        yield
    except ModelUnavailableError as error:
        raise ModelError(str(error)) from error


def downloaded(model: HubModel, on_progress: OnProgress) -> Path:
    with reporting_unavailable():
        return model.fetch(lambda fraction: on_progress(Progress(f"Downloading {model.name}", fraction)))


@contextmanager
def fetched(model: HubModel, on_progress: OnProgress) -> Iterator[Path]:
    """The model's folder. Load it inside the block, so that a damaged one is reported too."""
    with reporting_unavailable():
        yield downloaded(model, on_progress)

    def announce_fallback(message: str) -> None:
        on_progress(Notice(message))
        on_progress(Progress("", 0, str(device)))

    device = best_device()
    device.on_fallback = announce_fallback
    note(f"The models run on {device}")
    on_progress(Progress("", 0, str(device)))

"""What this machine offers Cutaway, and what to do about what it lacks."""

import shutil
import subprocess
import sys
from dataclasses import dataclass

from app.base.folders import cache_folder
from app.base.log import log_path
from app.media.export.encoders import working_encoders
from app.workflows.model_folders import USES
from inference.backbones.hub import HubModel
lazy from inference.backbones.device import best_device, torch_build

_NEEDS = "Its CUDA builds need driver 580, and a card of the GeForce 16 series (Turing) or later."


@dataclass(frozen=True)
class Finding:
    subject: str
    state: str
    remedy: str = ""


def examine() -> list[Finding]:
    return [
        _device(),
        Finding("Encoders", ", ".join(working_encoders())),
        *_window(),
        *(_model(model, use) for model, use in USES.items()),
        Finding("Cache", str(cache_folder())),
        Finding("Log", str(log_path())),
    ]


def _model(model: HubModel, use: str) -> Finding:
    return Finding(
        "Model", f"{model.name}, for {use}: {'here' if model.local_folder() else 'fetched when first needed'}"
    )


def _device() -> Finding:
    device, card = best_device(), _nvidia_card()
    state = f"{device}; torch {torch_build()}"
    if not card or device.kind == "cuda":
        return Finding("Device", state)
    if "without CUDA" in state and getattr(sys, "frozen", False):
        remedy = "This bundle is for the CPU. docs/install.md says how to build one with CUDA."
    elif "without CUDA" in state:
        remedy = (
            f"This torch cannot use your {card}. {_NEEDS} If you have those, delete .venv and run ./run "
            "again, or install the CUDA build of the same torch version as pytorch.org describes."
        )
    else:
        remedy = f"torch cannot start your {card}. {_NEEDS} Update NVIDIA's driver, if that is older."
    return Finding("Device", state, remedy)


def _nvidia_card() -> str:
    if not (tool := shutil.which("nvidia-smi")):
        return ""
    answer = subprocess.run(
        [tool, "--query-gpu=name", "--format=csv,noheader"], capture_output=True, text=True
    )
    return answer.stdout.strip().partition("\n")[0] if answer.returncode == 0 else "NVIDIA card"


def _window() -> list[Finding]:
    """The window's libraries are checked in another process, since only `ui` may load Qt and VLC."""
    answer = subprocess.run([sys.executable, "-P", "-m", "ui.libraries"], capture_output=True, text=True)
    return [Finding(*line.split("\t")) for line in answer.stdout.splitlines()]

"""Cutting styles: the one that ships, those that the user taught, and their predictions for a take."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from safetensors import safe_open

from app.base.arrays import FloatArray
from app.base.progress import OnProgress, Progress
from app.edit.curves import STEP_SECONDS
from app.edit.take import Role
from app.workflows.runtime import cache
from app.workflows.scoring import taught_models
from app.workflows.scoring.steps import Steps
from inference.backbones.hub import DINOV2
from inference.view_switch.windows import INPUTS, Narration, Track, Views, Windows, joined, windows
from resources import HEADS
lazy from inference.view_switch.network import ego_log_odds

SHIPPED_STYLE = HEADS / "view_style.safetensors"
VERSION = f"1 {DINOV2.revision}"  # A release that changes this must still load older styles.
DETECTOR_INPUTS = [name for name in INPUTS if name != "candidates"]

Tensors = dict[str, FloatArray]


@dataclass(frozen=True)
class Style:
    detector: Tensors  # Empty if it was taught from projects alone, with no pre-training.
    selector: Tensors  # Empty until it is taught from projects.
    weight: float  # How much it counts in the cut, from 0 to 1.
    encoder: str = ""  # Of sentences. Empty for the usual one.
    seen: frozenset[str] = frozenset()  # The identities of the videos and takes that it was trained on.

    def log_odds(self, moments: Windows) -> FloatArray:
        """Of ego: by the selector where it has candidates to compare, and otherwise by the detector."""
        without_candidates = moments.only(DETECTOR_INPUTS)
        has_candidates = not np.array_equal(without_candidates.present, moments.present)
        if self.selector and (has_candidates or not self.detector):
            return ego_log_odds(self.selector, moments)
        return ego_log_odds(self.detector, without_candidates)


def style_names() -> list[str]:
    return taught_models.names("views")


def load_style(name: str) -> Style:
    """The shipped one if `name` is empty."""
    if name:
        model = taught_models.load("views", name, version=VERSION)
        return _style(model.tensors, model.weight, model.about)
    with safe_open(SHIPPED_STYLE, "numpy") as file:
        about = file.metadata()
        return _style({key: file.get_tensor(key) for key in file.keys()}, float(about["weight"]), about)  # noqa: SIM118


def save_style(name: str, style: Style) -> None:
    parts = {"detector": style.detector, "selector": style.selector}
    tensors = {f"{part}/{key}": values for part, network in parts.items() for key, values in network.items()}
    about = {"encoder": style.encoder, "seen": " ".join(sorted(style.seen))}
    taught_models.save(
        "views", name, taught_models.TaughtModel(tensors, style.weight, about), version=VERSION
    )


def take_track(cameras: Sequence[Steps], scores: Mapping[str, FloatArray], narration: Narration) -> Track:
    """At each step, the picture of the best scored camera of each kind."""
    middles, frames = cameras[0].middles, []
    for is_ego in (False, True):
        kind = [steps for steps in cameras if (steps.camera.role is Role.EGO) == is_ego]
        best = np.argmax([np.where(steps.seen, scores[steps.camera.name], -np.inf) for steps in kind], axis=0)
        frames.append(np.array([steps.embeddings() for steps in kind])[best, np.arange(len(middles))])
    return Track(middles, np.array(frames), narration)


def log_odds_after_each_kind(
    style: Style, track: Track, on_progress: OnProgress
) -> tuple[FloatArray, FloatArray]:
    """For each step, the log-odds of ego: if an exo camera has been shown until then, and if an ego one."""
    starts = track.times - STEP_SECONDS / 2
    after = [
        windows(track, Views(np.zeros(1), np.array([is_ego])), starts, starts * 0) for is_ego in (False, True)
    ]
    moments = joined(after)

    def score() -> cache.Arrays:
        on_progress(Progress("Applying the style", 0))
        return {"log_odds": style.log_odds(moments)}

    path = cache.entry("style_log_odds", digest(moments, style.selector or style.detector), VERSION)
    after_exo, after_ego = np.split(cache.cached(path, score)["log_odds"], 2)
    return after_exo, after_ego


def digest(moments: Windows, tensors: Tensors) -> str:
    """A cache key for what a network with these tensors makes of these windows."""
    found = hashlib.sha256()
    for values in (*vars(moments).values(), *(tensors[key] for key in sorted(tensors))):
        found.update(values.tobytes())
    return found.hexdigest()


def _style(tensors: Tensors, weight: float, about: Mapping[str, str]) -> Style:
    detector, selector = (
        {key.removeprefix(part): values for key, values in tensors.items() if key.startswith(part)}
        for part in ("detector/", "selector/")
    )
    return Style(
        detector, selector, weight, about.get("encoder", ""), frozenset(about.get("seen", "").split())
    )

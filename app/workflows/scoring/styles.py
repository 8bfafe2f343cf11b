"""Cutting styles: the one that ships, those that the user taught, and their predictions for a take."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from safetensors import safe_open

from app.base.arrays import FloatArray
from app.base.progress import OnProgress, Progress, ignore_progress
from app.edit.curves import STEP_SECONDS
from app.edit.take import Role
from app.workflows.runtime import cache
from app.workflows.scoring import taught_models
from app.workflows.scoring.steps import Steps
from inference.backbones.hub import DINOV2
from inference.view_switch.simple_model import SIMPLE_INPUTS, simple_log_odds
from inference.view_switch.windows import INPUTS, Narration, Track, Views, Windows, rhythm, windows
from resources import HEADS
lazy from inference.view_switch.network import ego_log_odds

SHIPPED_STYLE = HEADS / "view_style.safetensors"
VERSION = f"2 {DINOV2.revision}"  # A release that changes this must still load older styles.
DETECTOR_INPUTS = [name for name in INPUTS if name != "candidates"]

_FORMAT_1 = f"1 {DINOV2.revision}"
_FORMAT_1_SHIPPED_DETECTOR = "8880ffd9526e7c98"  # How the SHA-256 of its `cls` tensor starts.
_ROUGH_CUT_STEPS = 5  # The rough cut follows the mean of so many, so that it has no flashes.

Tensors = dict[str, FloatArray]


@dataclass(frozen=True)
class Style:
    detector: Tensors  # Empty if it was taught from projects alone, with no pre-training.
    selector: Tensors  # Empty after teaching from videos, until it is taught from projects.
    weight: float  # How much it counts in the cut, from 0 to 1.
    encoder: str = ""  # Of sentences. Empty for the usual one.
    seen: frozenset[str] = frozenset()  # The identities of the videos and takes that it was trained on.
    from_videos: bool = False  # Whether the user taught its detector. If not, that is a shipped one.
    in_reasons: str = "The style"  # What a shot's reason calls it.

    def log_odds(self, moments: Windows) -> FloatArray:
        """Of ego: by the selector where it has candidates to compare, and otherwise by the detector."""
        without_candidates = moments.only(DETECTOR_INPUTS)
        has_candidates = not np.array_equal(without_candidates.present, moments.present)
        if self.selector and (has_candidates or not self.detector):
            return _log_odds(self.selector, moments)
        return _log_odds(self.detector, without_candidates)


def style_names() -> list[str]:
    return taught_models.names("views")


def load_style(name: str) -> Style:
    """The shipped one if `name` is empty."""
    if name:
        model = taught_models.load("views", name, version=VERSION, earlier=[_FORMAT_1])
        return _style(model.tensors, model.weight, model.about)
    with safe_open(SHIPPED_STYLE, "numpy") as file:
        about = file.metadata()
        shipped = _style({key: file.get_tensor(key) for key in file.keys()}, float(about["weight"]), about)  # noqa: SIM118
    return replace(shipped, in_reasons="A typical how-to editor")


def save_style(name: str, style: Style, on_progress: OnProgress = ignore_progress) -> None:
    parts = {"detector": style.detector, "selector": style.selector}
    tensors = {f"{part}/{key}": values for part, network in parts.items() for key, values in network.items()}
    about = {
        "encoder": style.encoder,
        "seen": " ".join(sorted(style.seen)),
        "from_videos": "yes" if style.from_videos else "no",
    }
    model = taught_models.TaughtModel(tensors, style.weight, about)
    taught_models.save("views", name, model, version=VERSION, on_progress=on_progress)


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
    """For each step of a take, the log-odds of ego: if exo has been shown until then, and if ego has."""
    starts = track.times - STEP_SECONDS / 2
    track = track.between(starts[0], starts[-1] + STEP_SECONDS)  # Without what is said in other takes.
    after = [windows(track, Views(starts[:1], np.array([ego])), starts, starts * 0) for ego in (False, True)]
    so_far = rhythm(_rough_cut(starts, after[0]), starts)

    def score() -> cache.Arrays:
        on_progress(Progress("Choosing between close and wide", 0))
        return {"log_odds": np.array([style.log_odds(replace(one, rhythm=so_far)) for one in after])}

    key = digest([so_far, *vars(after[0]).values()], style.selector or style.detector)
    after_exo, after_ego = cache.cached(cache.entry("style_log_odds", key, VERSION), score)["log_odds"]
    return after_exo, after_ego


def digest(arrays: Iterable[np.ndarray], tensors: Tensors) -> str:
    """A cache key for what a network with these tensors makes of these arrays."""
    found = hashlib.sha256()
    for values in (*arrays, *(tensors[key] for key in sorted(tensors))):
        found.update(values.tobytes())
    return found.hexdigest()


def _log_odds(trained: Tensors, moments: Windows) -> FloatArray:
    """A transformer that earned no trust is not run, which spares importing torch."""
    return ego_log_odds(trained, moments) if trained["trust"] else simple_log_odds(trained["simple"], moments)


def _rough_cut(starts: FloatArray, moments: Windows) -> Views:
    """Close wherever the narration, or failing that the hands, call for it.

    Unedited footage has no edit so far, so the style takes its rhythm from this one. The proposal itself
    would not do: it changes with the pace and the locks, which must never need the model to run again.
    """
    for_ego = np.pad(moments.topic + moments.hands_if_topic_unclear, _ROUGH_CUT_STEPS // 2, "edge")
    return Views(starts, sliding_window_view(for_ego, _ROUGH_CUT_STEPS).mean(axis=1) > 0)


def _style(tensors: Tensors, weight: float, about: Mapping[str, str]) -> Style:
    detector, selector = (
        {key.removeprefix(part): values for key, values in tensors.items() if key.startswith(part)}
        for part in ("detector/", "selector/")
    )
    seen, from_videos = frozenset(about.get("seen", "").split()), about.get("from_videos")
    style = Style(detector, selector, weight, about.get("encoder", ""), seen, from_videos == "yes")
    return style if from_videos else _from_format_1(style)


def _from_format_1(style: Style) -> Style:
    """It had the transformer alone. A simple model of zeros, and full trust, give the very same scores."""
    added = {"simple": np.zeros(len(SIMPLE_INPUTS), np.float32), "trust": np.ones(1, np.float32)}
    detector, selector = (network and network | added for network in (style.detector, style.selector))
    from_videos = bool(detector) and not digest([detector["cls"]], {}).startswith(_FORMAT_1_SHIPPED_DETECTOR)
    return replace(style, detector=detector, selector=selector, from_videos=from_videos)

"""Which pictures are unfit to show."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from inference.arrays import FloatArray
from inference.measures import Pictures

_BLACK, _BLANK = 0.07, 0.02
_STILL = 0.005  # In picture widths a second.
_BLOCKING_SHARE, _SCENE_SAMPLES = 0.2, 25
_BLOCK_SAMPLES = 64

Mask = NDArray[np.bool_]


def spoiled(pictures: Pictures) -> dict[str, Mask]:
    """For each state, the samples in it. A picture in two states is worse than a picture in one."""
    brightness, contrast, blown = map(pictures.measure, ("brightness", "contrast", "blown"))
    light, spread = _against_usual(pictures, "brightness"), _against_usual(pictures, "contrast")
    return {
        "covered": (contrast < _BLANK) | (spread < 0.2) | ((light < 0.45) & (spread < 0.4)),
        "black": brightness < _BLACK,
        "blurred": _has_picture(pictures) & (_against_usual(pictures, "sharpness") < 0.45),
        "blown out": blown > np.maximum(0.5, np.quantile(blown, 0.2) + 0.3),
    }


def flawed(pictures: Pictures) -> dict[str, Mask]:
    """Stricter than `spoiled`: worth leaving for another camera, though not worth losing the moment."""
    found, detail, blown = spoiled(pictures), _against_usual(pictures, "sharpness"), pictures.measure("blown")
    # Compression leaves false detail in a blurred picture, so a slight loss counts too if it lasts.
    soft = _grown(_lasting(detail < 0.78, 3) | (detail < 0.5), detail < 0.85)
    return found | {
        "blurred": soft & ~found["covered"] & ~found["black"],
        "blown out": blown > max(0.3, float(np.quantile(blown, 0.2)) + 0.25),
        "swinging": _swinging(pictures),
    }


def _has_picture(pictures: Pictures) -> Mask:
    return (pictures.measure("brightness") >= _BLACK) & (pictures.measure("contrast") >= _BLANK)


def _against_usual(pictures: Pictures, name: str) -> FloatArray:
    """Over its value in the camera's own good moments: some lenses are soft, and some rooms dim."""
    values, fit = pictures.measure(name), _has_picture(pictures)
    return np.asarray((values + 1e-6) / (np.quantile(values[fit] if fit.any() else values, 0.7) + 1e-6))


def _swinging(pictures: Pictures) -> Mask:
    """Where the camera keeps moving far more than it usually does. One quick turn of the head is no fault."""
    motion = pictures.measure("camera_motion")
    if np.quantile(motion, 0.4) < _STILL:
        limit = 0.06
    else:
        # In a violent swing the flow loses the background, and takes it for a subject.
        motion = motion + 2 * pictures.measure("subject_motion")
        limit = max(0.6, 2.2 * float(np.quantile(motion, 0.4)))
    # A swing is still for a moment at each end, so a calm sample between two fast ones belongs to it.
    fast = motion > limit
    return _grown(_lasting(fast | _around(fast)[:, ::2].all(axis=1), 3), motion > limit / 2)


def _around(mask: Mask) -> Mask:
    """(samples, 3): each with its neighbours."""
    return sliding_window_view(np.pad(mask, 1), 3)


def _lasting(mask: Mask, samples: int) -> Mask:
    """Only the runs that are at least so long."""
    ends = sliding_window_view(np.pad(mask, samples - 1), samples).all(axis=1)
    return np.asarray(sliding_window_view(ends, samples).any(axis=1))


def _grown(sure: Mask, likely: Mask) -> Mask:
    """With the likely samples that lie within two of a sure one."""
    for _ in range(2):
        sure = sure | (likely & _around(sure).any(axis=1))
    return sure


def blocked(pictures: Pictures) -> Mask:
    """Where something briefly fills much of a fixed camera's picture, as a passer-by or a slate does."""
    apart = _apart_from_scene(pictures)
    still = np.median(pictures.measure("camera_motion")) < _STILL
    limit = max(_BLOCKING_SHARE, 2.5 * float(np.quantile(apart, 0.7)))
    return _grown(apart > limit, apart > 0.75 * limit) & still & ~spoiled(pictures)["covered"]


def _apart_from_scene(pictures: Pictures) -> FloatArray:
    """The share of each picture that is far from what the camera sees around that time."""
    pixels, shares = pictures.thumbnails.reshape(len(pictures.times), -1).astype(np.float32), []
    scenes = sliding_window_view(pixels, min(_SCENE_SAMPLES, len(pixels)), axis=0)
    for first in range(0, len(pixels), _BLOCK_SAMPLES):
        block = pixels[first : first + _BLOCK_SAMPLES]
        # Four samples share a scene.
        starts = np.arange(first, first + len(block), 4) + 2 - _SCENE_SAMPLES // 2
        apart = block - _median(scenes[starts.clip(0, len(scenes) - 1)]).repeat(4, axis=0)[: len(block)]
        apart -= _median(apart)[:, None]  # A change of exposure hides nothing.
        shares.append((np.abs(apart) > 25).mean(axis=1))
    return np.concatenate(shares)


def _median(values: FloatArray) -> FloatArray:
    """Along the last axis. NumPy sorts short rows several times as fast as it finds their medians."""
    ordered, count = np.sort(np.ascontiguousarray(values)), values.shape[-1]
    return np.asarray((ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2)

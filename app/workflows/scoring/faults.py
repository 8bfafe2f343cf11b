"""Which of a camera's samples are unfit to show. Each fault is named to complete "the camera is ..."."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.weights import views as weights
from inference.measures import Pictures

_BATCH_SAMPLES = 64
_SAMPLES_PER_BACKGROUND = 4  # Neighbouring samples share one background, since the median is slow.

Mask = NDArray[np.bool_]


def severe_faults(pictures: Pictures) -> dict[str, Mask]:
    """For each fault that ruins a picture, the samples that have it. A sample may have several."""
    brightness, contrast = _relative(pictures, "brightness"), _relative(pictures, "contrast")
    blank = (pictures.measure("contrast") < weights.BLANK_CONTRAST) | (contrast < weights.COVERED_CONTRAST)
    dark_cover = (brightness < weights.DARK_COVER_BRIGHTNESS) & (contrast < weights.DARK_COVER_CONTRAST)
    blurred = _relative(pictures, "sharpness") < weights.SEVERE_BLUR_SHARPNESS
    return {
        "covered": blank | dark_cover,
        "black": pictures.measure("brightness") < weights.BLACK_BRIGHTNESS,
        "blurred": _has_picture(pictures) & blurred,
        "blown out": _blown_out(pictures, weights.SEVERE_WHITE_SHARE, weights.SEVERE_WHITE_RISE),
    }


def visible_faults(pictures: Pictures) -> dict[str, Mask]:
    """With the milder ones too: those worth a cut to another camera, but not worth dropping the moment."""
    severe, sharpness = severe_faults(pictures), _relative(pictures, "sharpness")
    # Compression adds false detail to a blurred picture, so a slight loss counts too if it lasts.
    soft = _lasting(sharpness < weights.LASTING_BLUR_SHARPNESS) | (sharpness < weights.BLUR_SHARPNESS)
    blurred = _extended(soft, sharpness < weights.BLUR_EDGE_SHARPNESS)
    return severe | {
        "blurred": blurred & ~severe["covered"] & ~severe["black"],
        "blown out": _blown_out(pictures, weights.WHITE_SHARE, weights.WHITE_RISE),
        "swinging": _swinging(pictures),
    }


def blocked(pictures: Pictures) -> Mask:
    """Where something briefly fills much of a fixed camera's picture, as a passer-by or a slate does."""
    foreground = _foreground_shares(pictures)
    is_fixed = np.median(pictures.measure("camera_motion")) < weights.FIXED_CAMERA_MOTION
    usual = float(np.quantile(foreground, weights.USUAL_FOREGROUND_QUANTILE))
    limit = max(weights.BLOCKED_SHARE, weights.BLOCKED_TIMES_USUAL * usual)
    is_filled = (foreground > limit) & is_fixed
    # A near presenter who walks off changes as much of the picture, but brings nothing new into it.
    is_filled[is_filled] = [_is_unlike_nearby(pictures, row) for row in np.flatnonzero(is_filled).tolist()]
    filled = _extended(is_filled, foreground > weights.BLOCKED_EDGE_SHARE * limit)
    return filled & ~severe_faults(pictures)["covered"]


def poor_throughout(pictures: Pictures, others: Sequence[Pictures]) -> dict[str, Mask]:
    """Faults that last the whole take, which a camera's own usual state cannot reveal.

    A close-up of a plain thing has little detail, and some rooms are dim. So a camera must be both poor in
    itself, and far worse than one of the `others` that film the same take.
    """
    checks: dict[str, tuple[Callable[[Pictures], FloatArray], float]] = {
        "too dark": (light, weights.DARK_THROUGHOUT_LIGHT),
        "out of focus": (lambda camera: camera.measure("sharpness"), weights.SOFT_THROUGHOUT_SHARPNESS),
    }
    for state, (measure, limit) in checks.items():
        if others and (own := _usual(pictures, measure(pictures))) < limit:
            best = max(_usual(other, measure(other)) for other in others)
            if best > max(limit, weights.FAR_BETTER_TIMES * own):
                return {state: _has_picture(pictures)}
    return {}


def light(pictures: Pictures) -> FloatArray:
    """From 0 to 1. It lies between the mean grey and the highlights, so a dark backdrop is not darkness."""
    return np.sqrt(pictures.measure("brightness") * pictures.thumbnails.mean(axis=(1, 2)) / 255)


def _has_picture(pictures: Pictures) -> Mask:
    is_lit = pictures.measure("brightness") >= weights.BLACK_BRIGHTNESS
    return is_lit & (pictures.measure("contrast") >= weights.BLANK_CONTRAST)


def _relative(pictures: Pictures, name: str) -> FloatArray:
    """A measure as a share of the camera's usual value, since some lenses are soft and some rooms dim."""
    values = pictures.measure(name)
    return np.asarray((values + 1e-6) / (_usual(pictures, values) + 1e-6))


def _usual(pictures: Pictures, values: FloatArray) -> float:
    has_picture = _has_picture(pictures)
    return float(np.quantile(values[has_picture] if has_picture.any() else values, weights.USUAL_QUANTILE))


def _blown_out(pictures: Pictures, least_share: float, least_rise: float) -> Mask:
    white = pictures.measure("blown")
    return white > max(least_share, float(np.quantile(white, weights.USUAL_WHITE_QUANTILE)) + least_rise)


def _swinging(pictures: Pictures) -> Mask:
    """Where the camera keeps moving far more than it usually does."""
    motion = pictures.measure("camera_motion")
    if np.quantile(motion, weights.USUAL_MOTION_QUANTILE) < weights.FIXED_CAMERA_MOTION:
        limit = weights.FIXED_SWING_MOTION
        certain = _lasting(_bridged(motion > limit))
    else:
        # In a violent swing, optical flow loses track of the background and reports it as subject motion.
        motion = motion + weights.SWING_SUBJECT_FACTOR * pictures.measure("subject_motion")
        usual = float(np.quantile(motion, weights.USUAL_MOTION_QUANTILE))
        limit = max(weights.WORN_SWING_MOTION, weights.WORN_SWING_TIMES_USUAL * usual)
        is_sustained = _sustained(pictures.times, np.minimum(motion / limit, 1))
        certain = is_sustained & _bridged(motion > weights.SWING_EDGE_SHARE * limit)
    return _extended(certain, motion > weights.SWING_EDGE_SHARE * limit)


def _sustained(times: FloatArray, speed: FloatArray) -> Mask:
    """The samples within any stretch of several seconds whose mean speed is high.

    A head turns often, and which turns the samples catch is a matter of chance. A mean over time is not.
    """
    travelled = np.append(0, np.cumsum(np.diff(times) * (speed[1:] + speed[:-1]) / 2))
    reach = weights.WORN_SWING_SECONDS / 2
    within = np.interp(times + reach, times, travelled) - np.interp(times - reach, times, travelled)
    middles = times[within > weights.WORN_SWING_SHARE * weights.WORN_SWING_SECONDS]
    return np.searchsorted(middles, times - reach) < np.searchsorted(middles, times + reach, "right")


def _bridged(fast: Mask) -> Mask:
    """A swing stops for a moment as it reverses, so a calm sample between two fast ones belongs to it."""
    return np.asarray(fast | _with_neighbours(fast)[:, ::2].all(axis=1))


def _with_neighbours(mask: Mask) -> Mask:
    """(samples, 3): the sample before, the sample itself and the sample after."""
    return sliding_window_view(np.pad(mask, 1), 3)


def _lasting(mask: Mask) -> Mask:
    """Without the runs that are too brief to be a fault."""
    samples = weights.LASTING_SAMPLES
    ends = sliding_window_view(np.pad(mask, samples - 1), samples).all(axis=1)
    return np.asarray(sliding_window_view(ends, samples).any(axis=1))


def _extended(certain: Mask, likely: Mask) -> Mask:
    """Hysteresis: the certain samples, and the likely ones that adjoin them."""
    for _ in range(weights.FAULT_EDGE_SAMPLES):
        certain = certain | (likely & _with_neighbours(certain).any(axis=1))
    return certain


def _is_unlike_nearby(pictures: Pictures, row: int) -> bool:
    reach = weights.BACKGROUND_SAMPLES // 2
    own, usual = (
        pictures.embeddings[row],
        np.median(pictures.embeddings[max(row - reach, 0) : row + reach + 1], 0),
    )
    return bool(own @ usual < weights.BLOCKED_COSINE * np.linalg.norm(own) * np.linalg.norm(usual))


def _foreground_shares(pictures: Pictures) -> FloatArray:
    """The share of each picture that differs from the median picture around that time."""
    pixels, shares = pictures.thumbnails.reshape(len(pictures.times), -1).astype(np.float32), []
    nearby = sliding_window_view(pixels, min(weights.BACKGROUND_SAMPLES, len(pixels)), axis=0)
    for first in range(0, len(pixels), _BATCH_SAMPLES):
        batch = pixels[first : first + _BATCH_SAMPLES]
        middles = np.arange(first, first + len(batch), _SAMPLES_PER_BACKGROUND) + _SAMPLES_PER_BACKGROUND // 2
        starts = (middles - weights.BACKGROUND_SAMPLES // 2).clip(0, len(nearby) - 1)
        difference = batch - _median(nearby[starts]).repeat(_SAMPLES_PER_BACKGROUND, axis=0)[: len(batch)]
        difference -= _median(difference)[:, None]  # So that a change of exposure is not foreground.
        shares.append((np.abs(difference) > weights.FOREGROUND_GREY_LEVELS).mean(axis=1))
    return np.concatenate(shares)


def _median(values: FloatArray) -> FloatArray:
    """Along the last axis. NumPy sorts short rows several times as fast as it finds their medians."""
    ordered, count = np.sort(np.ascontiguousarray(values)), values.shape[-1]
    return np.asarray((ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2)

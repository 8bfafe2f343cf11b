"""Which of a camera's samples are unfit to show. Each fault is named to complete "the camera is ..."."""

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
    filled = _extended(foreground > limit, foreground > weights.BLOCKED_EDGE_SHARE * limit)
    return filled & is_fixed & ~severe_faults(pictures)["covered"]


def _has_picture(pictures: Pictures) -> Mask:
    is_lit = pictures.measure("brightness") >= weights.BLACK_BRIGHTNESS
    return is_lit & (pictures.measure("contrast") >= weights.BLANK_CONTRAST)


def _relative(pictures: Pictures, name: str) -> FloatArray:
    """A measure as a share of the camera's usual value, since some lenses are soft and some rooms dim."""
    values, has_picture = pictures.measure(name), _has_picture(pictures)
    usual = np.quantile(values[has_picture] if has_picture.any() else values, weights.USUAL_QUANTILE)
    return np.asarray((values + 1e-6) / (usual + 1e-6))


def _blown_out(pictures: Pictures, least_share: float, least_rise: float) -> Mask:
    white = pictures.measure("blown")
    return white > max(least_share, float(np.quantile(white, weights.USUAL_WHITE_QUANTILE)) + least_rise)


def _swinging(pictures: Pictures) -> Mask:
    """Where the camera keeps moving far more than it usually does. One quick turn of the head is no fault."""
    motion = pictures.measure("camera_motion")
    if np.quantile(motion, weights.USUAL_MOTION_QUANTILE) < weights.FIXED_CAMERA_MOTION:
        limit = weights.FIXED_SWING_MOTION
    else:
        # In a violent swing, optical flow loses track of the background and reports it as subject motion.
        motion = motion + weights.SWING_SUBJECT_FACTOR * pictures.measure("subject_motion")
        usual = float(np.quantile(motion, weights.USUAL_MOTION_QUANTILE))
        limit = max(weights.WORN_SWING_MOTION, weights.WORN_SWING_TIMES_USUAL * usual)
    # A swing stops for a moment as it reverses, so a calm sample between two fast ones belongs to it.
    fast = motion > limit
    between_fast = _with_neighbours(fast)[:, ::2].all(axis=1)
    return _extended(_lasting(fast | between_fast), motion > weights.SWING_EDGE_SHARE * limit)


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

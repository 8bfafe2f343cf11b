"""What a track's channels hold: stereo, one microphone badly wired, or several microphones."""

import numpy as np

from app.edit.take import Camera
from app.edit.weights import sound as weights
from app.media.audio.levels import LIKE_FIRST, PEAK
from app.media.audio.sound import is_floating_point
from app.workflows.analysis.sound import source_levels
from app.workflows.mixing.microphone import Microphone, quantile
from app.workflows.mixing.wearers import wearers


def microphones_of(camera: Camera, track: int, steps: range) -> list[Microphone]:
    """The whole track, or else each of its channels. The camera has only its clips in this take."""
    files = [(clip.media, clip.media.track_or_last(track)) for clip in camera.clips]
    count = max(media.tracks[its].channels for media, its in files)
    whole = Microphone(camera, track, None, source_levels(camera, track, None, steps))
    channels = [
        Microphone(camera, track, n, source_levels(camera, track, n, steps))
        for n in range(count)
        if count > 1
    ]
    for microphone in (whole, *channels):
        lanes = channels if channels and microphone is whole else [microphone]
        peak = max(quantile(lane.levels[:, PEAK], 1) for lane in lanes)
        # The levels are measured on fewer samples, which can miss the true peak by a little.
        if peak > weights.SURELY_FLOAT_DB or (peak > -1 and any(is_floating_point(*file) for file in files)):
            microphone.over_db = max(peak, 0.01)
    return _apart(channels) or [whole]


def _apart(channels: list[Microphone]) -> list[Microphone]:
    """The channels to treat as sources of their own. None if the track is best as it is."""
    live = [channel for channel in channels if channel.is_audible]
    if not live:
        return []
    if len(channels) > 2:
        is_stereo = live == channels[:2] and not _apart(live)
        is_surround = live[0].camera.picture and len(live) > 2 and not wearers(live, {})
        return [] if is_stereo or is_surround else channels
    if len(live) == 1:
        return channels
    left, right = channels
    loud = left.sounding | right.sounding
    loud = loud if loud.any() else left.rolling
    difference, alike = (left.held - right.held)[loud], quantile(right.levels[loud, LIKE_FIRST], 0.5)
    if _are_two_people(left, right, alike):
        return channels
    if alike < weights.INVERTED:
        return [max(channels, key=lambda channel: channel.loud)]
    # Whatever is heard, one side must be the weaker. Otherwise each has sound of its own.
    weaker_by = max(quantile(difference, 0.1), -quantile(difference, 0.9))
    is_one_sided = weaker_by > (weights.PANNED_DB if alike > weights.SAME_WAVEFORM else weights.ONE_SIDED_DB)
    return channels if is_one_sided or left.is_steady != right.is_steady else []


def _are_two_people(left: Microphone, right: Microphone, alike: float) -> bool:
    if len(voices := wearers([left, right], {})) < 2:
        return False
    difference = left.held - right.held
    high, low = (quantile(difference[voices[channel]], 0.5) for channel in (left, right))
    # Stereo has voices and instruments in the middle too.
    between = np.abs(difference[left.speech | right.speech] - (high + low) / 2) < (high - low) / 6
    is_wide = high - low > weights.STEREO_SEPARATION_DB or abs(alike) < weights.STEREO_CORRELATION
    return is_wide and bool(between.mean() < weights.MOST_TALKING_AT_ONCE)

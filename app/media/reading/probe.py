"""What a file holds, read from its headers and packets. Nearly always without decoding."""

import re
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import cast

from av.container import InputContainer
from av.stream import Stream
from av.video.stream import VideoStream

from app.base.contents import file_identity
from app.base.errors import MediaError
from app.base.time import Span, clock_text, snap, standard_rate
from app.edit.take import Jump, MediaFile, Picture, SoundTrack
from app.media.reading import tracks
from app.media.reading.container import (
    is_avchd,
    is_mp4,
    open_container,
    packets,
    read_tags,
    start_of,
    time_base,
    unreadable,
)
from app.media.reading.extent import CUT_SLACK_SECONDS, SOUND_SLACK_SECONDS, extent, stream_ends
from app.media.reading.jumps import find_jumps
from app.media.reading.stream_start import PixelAspects, StreamStart, read_start
from app.media.reading.survey import usual_picture

EXPORT_MARK = "Cut with Cutaway"  # The comment in its own exports, and their `device`.
_OWN_CLOCK_SECONDS = 10  # Sound that is further than this from every frame has timestamps from another clock.
_TRANSPORT_CLOCK_SECONDS = Fraction(2**33, 90000)  # After this, its timestamps start again from 0.
_DEVICE_TAGS = re.compile(r"(.*\.)?(make|manufacturer|model|firmware|android\.version)$", re.IGNORECASE)


def probe(path: Path, pixel_aspects: PixelAspects | None = None) -> MediaFile:
    """To probe many files, pass the same `pixel_aspects` for all. Otherwise each AVCHD file is decoded."""
    pixel_aspects = {} if pixel_aspects is None else pixel_aspects
    with open_container(path, decode_first=not is_avchd(path)) as container:
        video, video_omissions = tracks.main_video(path, container)
        sounds, sound_omissions = tracks.sounds(path, container)
        first = (
            _start_unless_a_cover(path, container, video, pixel_aspects, has_sound=bool(sounds))
            if video
            else None
        )
        media, first = _timed_file(path, container, first, sounds, pixel_aspects)
        if video and first:
            picture = usual_picture(media, container, video, first.packet_rate)
            media = _on_whole_frames(replace(media, picture=picture))
        tags = read_tags(container)
    return replace(
        media,
        timecode=_timecode(tags, media.picture, sounds[0].sample_rate if sounds else 0),
        recorded_at=_recorded_at(tags),
        device=_device(tags),
        drop_frame=bool(re.search(r"[;.]\d+$", tags.get("timecode", ""))),
        omissions=(*video_omissions, *sound_omissions, *media.omissions),
    )


def continues(earlier: MediaFile, later: MediaFile) -> bool:
    """Whether the files are pieces of one transport stream: the timestamps of `later` carry straight on."""
    if not (earlier.picture and later.picture and is_avchd(earlier.path) and is_avchd(later.path)):
        return False
    if later.jumps:  # They are placed by bytes, which count from the start of its own file.
        return False
    gap = later.origin - earlier.origin - earlier.duration
    gap -= round(gap / _TRANSPORT_CLOCK_SECONDS) * _TRANSPORT_CLOCK_SECONDS
    return abs(gap) < Fraction(3, 2) / earlier.picture.rate


def _start_unless_a_cover(
    path: Path, container: InputContainer, video: VideoStream, pixel_aspects: PixelAspects, *, has_sound: bool
) -> StreamStart | None:
    if video.cctx is None:
        raise MediaError(f"{path} uses a video codec that FFmpeg lacks. Convert it to H.264 or ProRes.")
    if (first := read_start(path, container, video, pixel_aspects)) is None:
        raise unreadable(path)
    return None if has_sound and tracks.is_cover(path, video, first.frames) else first


def _timed_file(
    path: Path,
    container: InputContainer,
    first: StreamStart | None,
    sounds: list[tracks.Sound],
    pixel_aspects: PixelAspects,
) -> tuple[MediaFile, StreamStart | None]:
    """The file with each stream placed in source time, and its start with any timestamp jumps taken out."""
    streams: list[Stream] = [container.streams[first.picture.stream]] if first else []
    if not (streams := streams + [sound.stream for sound in sounds]):
        raise unreadable(path)
    main, start = streams[0].index, first.start if first else start_of(streams[0])
    ends, cut_short = stream_ends(path, container, streams, start)
    if main not in ends:
        raise unreadable(path)
    jumps, spans = find_jumps(path, container, streams, max(ends.values())) or ((), {})
    if not jumps:
        starts = {sound.stream.index: _sound_start(path, container, sound, start) for sound in sounds} | {
            main: start
        }
        spans = {index: Span(starts[index], end) for index, end in ends.items()}
    elif first:  # Its first packets may reach past a jump.
        with open_container(path) as again:
            video = cast(VideoStream, again.streams[main])
            first = read_start(path, again, video, pixel_aspects, jumps) or first

    own = Span(first.start if first else start, spans[main].end if main in spans else start)
    sound_spans = {sound: spans[sound.stream.index] for sound in sounds if sound.stream.index in spans}
    whole, omissions = _used_span(
        own, [s for s in sound_spans.values() if s.duration], first, is_cut=cut_short or is_avchd(path)
    )
    if whole.duration <= 0:
        raise unreadable(path)
    shown = own.moved(-whole.start) if own != whole else None
    media = MediaFile(
        path=path.absolute(),
        identity=file_identity(path),
        origin=whole.start,
        duration=whole.duration,
        picture=replace(first.picture, span=shown) if first else None,
        tracks=tuple(
            SoundTrack(sound.stream.index, sound.channels, sound.sample_rate, span.moved(-whole.start))
            for sound, span in sound_spans.items()
        ),
        cut_short=cut_short,
        jumps=jumps,
        omissions=(*omissions, *_jump_notices(jumps, whole.start)),
    )
    return media, first


def _sound_start(
    path: Path, container: InputContainer, sound: tracks.Sound, picture_start: Fraction
) -> Fraction:
    """When a sound track starts.

    FFmpeg may give the file's start for one that begins after the first seconds.
    """
    stated = start_of(sound.stream)
    if is_mp4(container) or (stated >= picture_start - SOUND_SLACK_SECONDS and not sound.is_late):
        return stated
    with open_container(path) as again:
        first = next(packets(again, again.streams[sound.stream.index]), None)
        return max(stated, (first.pts or 0) * time_base(sound.stream)) if first else stated


def _used_span(
    own: Span, sound_spans: list[Span], first: StreamStart | None, *, is_cut: bool
) -> tuple[Span, list[str]]:
    """The span of timestamps to use, and a sentence on each thing left out.

    `own` is the main stream's span.
    """
    reach = Span(own.start - _OWN_CLOCK_SECONDS, own.end + _OWN_CLOCK_SECONDS)
    omissions = []
    if len(near := [span for span in sound_spans if span.overlap(reach)]) < len(sound_spans):
        omissions.append(
            "has sound that is stamped far from its picture, and is left out. "
            "Copy the sound into a file of its own with a video converter, and add that."
        )
    whole = extent(own, near, CUT_SLACK_SECONDS if is_cut else SOUND_SLACK_SECONDS)
    if first and first.stored_start < own.start and whole.start >= first.stored_start - CUT_SLACK_SECONDS:
        # The stream was cut between two keyframes, and this sound belongs to frames that cannot be decoded.
        if (seconds := own.start - min(whole.start, first.stored_start)) > SOUND_SLACK_SECONDS:
            omissions.append(
                f"starts between two keyframes, so its first {float(seconds):.1f} s cannot be shown and are "
                "left out. If it is part of a longer recording, open that."
            )
        whole = Span(own.start, whole.end)
    return whole, omissions


def _on_whole_frames(media: MediaFile) -> MediaFile:
    """The file with its first frame moved on to a timeline frame, and at least one frame long."""
    assert media.picture is not None
    picture, rate = media.picture, standard_rate(media.picture.rate)
    if picture.span is None:
        return replace(media, duration=max(media.duration, 1 / rate))
    by = snap(picture.span.start, rate) - picture.span.start
    return replace(
        media,
        origin=media.origin - by,
        duration=media.duration + by,
        picture=replace(
            picture, span=picture.span.moved(by), usual_at=picture.usual_at and picture.usual_at + by
        ),
        tracks=tuple(replace(track, span=track.span.moved(by)) for track in media.tracks),
    )


def _jump_notices(jumps: tuple[Jump, ...], origin: Fraction) -> list[str]:
    if not (times := sorted({jump.timestamp - origin for jump in jumps})):
        return []
    more = f" and {len(times) - 1} more times" * (len(times) > 2) + " and once more" * (len(times) == 2)
    return [f"has a clock that jumps at {clock_text(times[0])}{more}. Its parts are played end to end."]


def _timecode(tags: dict[str, str], picture: Picture | None, sample_rate: int) -> Fraction | None:
    if picture is None:
        reference = tags.get("time_reference", "")  # Broadcast WAV: samples since midnight.
        return Fraction(int(reference), sample_rate) if re.fullmatch(r"\d{1,12}", reference) else None
    match = re.fullmatch(r"(\d{1,3}):(\d\d?):(\d\d?)([:;.])(\d{1,5})", tags.get("timecode", ""))
    if not match:
        return None
    rate = standard_rate(picture.rate) if 23 < picture.rate < 61 else picture.rate
    nominal = max(round(rate), 1)
    minutes = int(match[1]) * 60 + int(match[2])
    frames = (minutes * 60 + int(match[3])) * nominal + int(match[5])
    if match[4] != ":":  # Drop-frame skips numbers in nine minutes of every ten.
        frames -= nominal // 15 * (minutes - minutes // 10)
    return frames / rate


def _device(tags: dict[str, str]) -> str:
    if tags.get("comment") == EXPORT_MARK:
        return EXPORT_MARK
    return " ".join(tags[key] for key in sorted(tags) if _DEVICE_TAGS.match(key))


def _recorded_at(tags: dict[str, str]) -> float | None:
    # Apple's own tag survives copying from the phone, which resets `creation_time`.
    text = tags.get("com.apple.quicktime.creationdate") or tags.get("creation_time", "")
    try:
        return datetime.fromisoformat(text).timestamp()
    except ValueError, OverflowError, OSError:
        return None

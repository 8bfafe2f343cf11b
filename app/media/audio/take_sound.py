"""The footage's sound on the one clock, from the sources that the project hears."""

from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np
lazy from scipy.ndimage import map_coordinates  # Slow to import, and only drift needs it.

from app.base.arrays import FloatArray
from app.base.time import ZERO, Span, merged, nearest_frame
from app.edit.mix import Source
from app.edit.mix_gains import Gains, take_gains
from app.edit.project import Project
from app.edit.take import Camera, Clip, MediaFile
from app.media.audio.faders import LIMITER_REACH_SAMPLES, limited, smoothed
from app.media.audio.sound import SoundReader, hidden_seconds
from app.media.reading.chapters import JOIN_SECONDS, recordings
from app.media.reading.open_files import OpenFiles

SAMPLE_RATE = 48000
FADE_SAMPLES = 240  # 5 ms on each side of a jump: no click, and no audible dip.
_CROSSFADE_SAMPLES = 960
_CHAPTER_SLIP_SECONDS = Fraction(1, 25)  # Sound and picture are each cut at the end of a packet.
_EDIT_ROUNDING_SECONDS = Fraction(1, 500)
_SEAM_SAMPLES = 96
_SPLINE_MARGIN_SAMPLES = 32
_OPEN_FILES = 6


def to_samples(time: Fraction) -> int:
    return nearest_frame(time, Fraction(SAMPLE_RATE))


@dataclass(frozen=True)
class _Piece:
    """Samples of take time that one stream supplies."""

    clip: Clip
    track: int
    start: int
    end: int
    continued_in: tuple[Path, ...]
    follows: MediaFile | None


class TakeSound:
    """Reads the footage's sound at any take time. For one thread at a time."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sources: dict[tuple[str, int], _Source] = {}
        at_once = max((len(take.parts) for take in project.mix.takes), default=0) if project.mix else 0
        self._readers = OpenFiles[tuple[_Piece, bool], SoundReader](_OPEN_FILES + at_once)
        self._clicks: dict[tuple[_Source, int], bool] = {}
        self._gains: dict[Span, list[Gains]] = {}

    def close(self) -> None:
        self._readers.close()

    def read(self, start: int, count: int) -> FloatArray:
        """The mix, as float32 (count, 2). A sample is the same however the reads are divided."""
        sound, unmixed = np.zeros((count, 2), np.float32), np.ones((count, 1), np.float32)
        if mix := self._project.mix:
            for take in mix.takes_in(
                Span(Fraction(start, SAMPLE_RATE), Fraction(start + count, SAMPLE_RATE))
            ):
                low = max(to_samples(take.span.start), start)
                high = min(to_samples(take.span.end), start + count)
                if take.span not in self._gains:
                    self._gains[take.span] = take_gains(self._project, mix, take)
                if low < high:
                    sound[low - start : high - start] = self._mixed(take.span, low, high)
                    unmixed[low - start : high - start] = 0
        self._add_first_rolling(sound, start, unmixed)
        return sound

    def read_source(self, source: Source, start: int, count: int) -> FloatArray:
        """One source as it was recorded, whatever the mix does with it."""
        found, end = self._source(source.camera, source.track), start + count
        sound = self._without_clicks(found, start, end, source.channel)
        if not any(low + FADE_SAMPLES <= start and end <= high - FADE_SAMPLES for low, high in found.rolling):
            near = [span for span in found.rolling if span[0] < end and start < span[1]]
            sound *= sum(ramp(np.arange(start, end), *span, FADE_SAMPLES) for span in near)
        return sound

    def _mixed(self, take: Span, start: int, end: int) -> FloatArray:
        every = self._gains[take]
        if len(every) == 1 and every[0].values.tolist() == [1]:
            return self.read_source(every[0].source, start, end - start)
        start, end = start - LIMITER_REACH_SAMPLES, end + LIMITER_REACH_SAMPLES
        seconds = (np.arange(start, end) - to_samples(take.start)) / SAMPLE_RATE
        sound = np.zeros((end - start, 2), np.float32)
        for gains in every:
            if (fader := smoothed(gains, seconds)).any():
                sound += fader * self.read_source(gains.source, start, end - start)
        return limited(sound)

    def _add_first_rolling(self, sound: FloatArray, start: int, unfilled: FloatArray) -> None:
        """Without a mix, the master source is heard, and the other sources fill its gaps in turn."""
        end = start + len(sound)
        for chosen in self._project.sound:
            if not unfilled.any():
                break
            source, share = self._source(chosen.camera, chosen.track), np.zeros_like(unfilled)
            for low, high in source.rolling:
                if low < end and start < high:
                    fade = _CROSSFADE_SAMPLES if len(self._project.sound) > 1 else FADE_SAMPLES
                    share += unfilled * ramp(np.arange(start, end), low, high, fade)
            if share.any():
                sound += 10 ** (chosen.gain_db / 20) * share * self._without_clicks(source, start, end, None)
                unfilled -= share

    def _source(self, camera: str, track: int) -> _Source:
        """Building one opens each of its files, so it is put off until that source is needed."""
        if (camera, track) not in self._sources:
            self._sources[camera, track] = _Source(self._project.camera(camera), track)
        return self._sources[camera, track]

    def _without_clicks(self, source: _Source, start: int, end: int, channel: int | None) -> FloatArray:
        sound = self._source_sound(source, start, end, channel)
        for seam in source.seams:
            low, high = seam - FADE_SAMPLES, seam + FADE_SAMPLES
            if low < end and start < high and self._clicks_at(source, seam):
                sound *= 1 - ramp(np.arange(start, end), low, high, FADE_SAMPLES)
        return sound

    def _clicks_at(self, source: _Source, seam: int) -> bool:
        """Whether the waveform jumps where two files meet, as it does between recordings but not chapters."""
        if (source, seam) not in self._clicks:
            around = self._source_sound(source, seam - _SEAM_SAMPLES, seam + _SEAM_SAMPLES, None)
            # Average groups of eight samples, because a codec rings for a few samples at either end of a
            # file.
            curvature = np.abs(np.diff(around.reshape(-1, 8, 2).mean(axis=1), 2, axis=0)).max(axis=1)
            self._clicks[source, seam] = bool(
                curvature.max() > 5 * np.median(curvature) + 0.1 * np.abs(around).max()
            )
        return self._clicks[source, seam]

    def _source_sound(self, source: _Source, start: int, end: int, channel: int | None) -> FloatArray:
        sound = np.zeros((end - start, 2), np.float32)
        for piece in source.pieces:
            low, high = max(piece.start, start), min(piece.end, end)
            if low < high:
                sound[low - start : high - start] = self._piece_sound(piece, low, high, channel)
        return sound

    def _piece_sound(self, piece: _Piece, start: int, end: int, channel: int | None) -> FloatArray:
        """In stereo, or as one column if it is one channel."""
        clip, apart = piece.clip, channel is not None
        last = clip.media.tracks[piece.track].channels - 1
        wanted = slice(None) if channel is None else [min(channel, last)]
        reader = self._readers.get(
            (piece, apart),
            lambda: SoundReader(
                clip.media,
                piece.track,
                SAMPLE_RATE,
                continued_in=piece.continued_in,
                follows=piece.follows,
                apart=apart,
            ),
        )
        source_start = clip.to_source_time(Fraction(start, SAMPLE_RATE))
        if not clip.drift_ppm:
            return reader.read(to_samples(source_start), end - start)[:, wanted]

        positions = float(source_start * SAMPLE_RATE) + np.arange(end - start) / float(clip.stretch)
        first = int(positions[0]) - _SPLINE_MARGIN_SAMPLES
        around = reader.read(first, int(positions[-1]) + _SPLINE_MARGIN_SAMPLES - first)[:, wanted]
        return np.stack([map_coordinates(side, [positions - first], order=5) for side in around.T], axis=1)


class _Source:
    """Where one source has sound, in samples of take time."""

    def __init__(self, camera: Camera, wanted_track: int) -> None:
        self.pieces: list[_Piece] = []
        spans: list[Span] = []
        earlier: Clip | None = None
        for placed, continued_in in recordings(camera):
            if not placed.media.tracks:
                continue
            track = placed.media.track_or_last(wanted_track)
            track_span = placed.media.tracks[track].span
            clip, follows, from_time = placed, None, placed.to_take_time(max(track_span.start, ZERO))
            if earlier and (slip := _slip(earlier, spans[-1].end, placed, track)) is not None:
                clip = replace(placed, offset=placed.offset + slip)
                follows, from_time = earlier.media, spans[-1].end
            spans.append(Span(from_time, clip.to_take_time(track_span.end)))
            start, end = to_samples(spans[-1].start), to_samples(spans[-1].end)
            if self.pieces and start < self.pieces[-1].end:
                self.pieces[-1] = replace(self.pieces[-1], end=start)
            self.pieces.append(_Piece(clip, track, start, end, continued_in, follows))
            earlier = placed
        self.seams = sorted({edge for piece in self.pieces for edge in (piece.start, piece.end)})[1:-1]
        # A gap between two files that is only codec padding is too short to fill from another source.
        self.rolling = [
            (to_samples(s.start), to_samples(s.end)) for s in merged(spans, bridging=JOIN_SECONDS)
        ]


def _slip(earlier: Clip, sound_end: Fraction, later: Clip, track: int) -> Fraction | None:
    """How far to move the later file's sound so that it continues the earlier file's. None if it does not.

    A GoPro starts each chapter's sound timestamps at 0, although that sound really starts wherever the
    previous chapter's last whole packet ended.
    """
    gap = later.to_take_time(later.media.tracks[track].span.start) - sound_end
    if abs(gap) > JOIN_SECONDS or not _may_be_chapters(earlier, later):
        return None
    hidden = hidden_seconds(later.media, track)
    if not hidden:
        return -gap if abs(gap) <= _CHAPTER_SLIP_SECONDS else None
    # A file with an edit list is timed correctly already, but the list may hide the sound that fills the gap.
    if abs(gap - hidden) <= _EDIT_ROUNDING_SECONDS:
        return hidden - gap
    return ZERO if _EDIT_ROUNDING_SECONDS < gap < hidden else None


def _may_be_chapters(earlier: Clip, later: Clip) -> bool:
    one, other = earlier.media, later.media
    step = ZERO if one.timecode is None or other.timecode is None else other.timecode - one.timecode
    formats = [[(track.channels, track.sample_rate) for track in media.tracks] for media in (one, other)]
    return (
        abs(later.offset - earlier.span.end) <= _CHAPTER_SLIP_SECONDS
        and formats[0] == formats[1]
        and (not step or abs(step - one.duration) <= 1)
    )


def ramp(positions: np.ndarray, start: int, end: int, fade_samples: int) -> FloatArray:
    """(positions, 1): 0 outside the span, rising to 1 within `fade_samples` of its edges."""
    inside = np.clip(np.minimum(positions + 1 - start, end - positions) / fade_samples, 0, 1)
    return np.asarray(inside * inside * (3 - 2 * inside), np.float32)[:, None]

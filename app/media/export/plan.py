"""How a cut becomes a video: its codec and colours, and which frames are copied."""

from dataclasses import dataclass, replace
from fractions import Fraction

from av.video.reformatter import ColorPrimaries, ColorTrc

from app.base.progress import OnProgress, Progress
from app.base.time import Span, nearest_frame
from app.edit.finish import Codec, Preset
from app.edit.output.framing import is_zoomed, output_size
from app.edit.output.pieces import by_clip, dissolves, shot_camera
from app.edit.project import Project
from app.edit.take import Clip, MediaFile
from app.media.export.copying import Copy, find_copies
from app.media.export.encoders import PRORES, SOFTWARE, Encoding, quickest
from app.media.picture.colour import BT2020_MATRIX, SDR, Colour
from app.media.picture.frames import Appearance, appearance

_LEAST_COPIED = 0.1
_LEAST_COPIED_FOR_ANOTHER_CODEC = 0.5  # The rest goes through x265, which is several times slower.
_MOST_PATCHED = 0.3  # With at most this share of frames to encode, the faster settings for patches are used.
# Deliberately low for H.264 and HEVC, whose size depends on the picture, so that an export which would fit on
# the drive is never refused.
_BITS_A_PIXEL = {PRORES: 3.0}
_USUAL_BITS_A_PIXEL = 0.03

_Spans = dict[Clip, list[tuple[Span, Fraction]]]


@dataclass(frozen=True)
class Plan:
    encoding: Encoding
    frame_count: int
    copies: tuple[Copy, ...] = ()  # In output order.

    @property
    def copied_frames(self) -> int:
        return sum(len(copy.order) for copy in self.copies)

    @property
    def encoded(self) -> list[range]:
        """The frames between the copies."""
        edges = [
            0,
            *(edge for c in self.copies for edge in (c.frames.start, c.frames.stop)),
            self.frame_count,
        ]
        return [frames for frames in map(range, edges[::2], edges[1::2], strict=False) if frames]

    @property
    def picture_bytes(self) -> int:
        """An estimate."""
        width, height = self.encoding.size
        bits = _BITS_A_PIXEL.get(self.encoding.encoder, _USUAL_BITS_A_PIXEL) * width * height
        return sum(c.size_bytes for c in self.copies) + round(
            bits * (self.frame_count - self.copied_frames) / 8
        )


def plan(project: Project, on_progress: OnProgress) -> Plan:
    finish, rate = project.finish, project.timeline.rate
    spans = _unblended_spans(project)
    appearances = {clip.media: appearance(clip.media) for clip in spans}
    colour, count = _colour(project, list(appearances.values())), nearest_frame(project.output_duration, rate)
    if finish.preset is Preset.PRORES:
        return Plan(
            Encoding(PRORES, output_size(project), rate, replace(colour, pixel_format="yuv422p10le")), count
        )
    codec = Codec.HEVC if colour.is_hdr or finish.codec is Codec.HEVC else Codec.H264
    software = Encoding(SOFTWARE[codec], output_size(project), rate, colour)
    copying = (
        None
        if finish.always_encode or finish.burn_captions
        else _copying(project, spans, appearances, Plan(software, count), on_progress)
    )
    return copying or Plan(quickest(codec, software), count)


def _colour(project: Project, appearances: list[Appearance]) -> Colour:
    """HDR only if every source is HDR and the output can carry it.

    Vertical and square videos are SDR, since phones show them beside SDR ones. So is H.264, since players do
    not decode it in 10 bits.
    """
    finish = project.finish
    can_carry = finish.preset is Preset.PRORES or not (finish.preset.crops or finish.codec is Codec.H264)
    if not (can_carry and all(source.colour.is_hdr for source in appearances)):
        return SDR
    hlg = ColorTrc.ARIB_STD_B67, ColorPrimaries.BT2020
    is_hlg = all((source.colour.transfer, source.colour.primaries) == hlg for source in appearances)
    return Colour(
        "yuv420p10le", False, BT2020_MATRIX, ColorPrimaries.BT2020, hlg[0] if is_hlg else ColorTrc.SMPTE2084
    )


def _unblended_spans(project: Project) -> _Spans:
    """For each file that is shown: take times with no retiming, zoom or dissolve, and their output times."""
    rate, spans = project.timeline.rate, _Spans()
    blended = [Span(one.frames.start / rate, one.frames.stop / rate) for one in dissolves(project)]
    for shot in project.shots:
        later_by = shot.output_start - shot.span.start
        for clip, span in by_clip(shot_camera(project, shot), shot.span, rate):
            found = spans.setdefault(clip, [])
            is_plain = shot.speed == 1 and not is_zoomed(project, shot, clip)
            for part in span.moved(later_by).without(blended) if is_plain else ():
                taken, output_start = part.moved(-later_by), part.start
                # Neighbouring shots may show one camera, and a copy need not stop between them.
                if found and _continues(*found[-1], taken, output_start):
                    earlier, output_start = found.pop()
                    taken = Span(earlier.start, taken.end)
                found.append((taken, output_start))
    return spans


def _continues(earlier: Span, earlier_output_start: Fraction, later: Span, output_start: Fraction) -> bool:
    return earlier.end == later.start and earlier_output_start + earlier.duration == output_start


def _copying(
    project: Project,
    spans: _Spans,
    appearances: dict[MediaFile, Appearance],
    usual: Plan,
    on_progress: OnProgress,
) -> Plan | None:
    """The plan that copies the most frames, with the codec and colours of those sources. None if too few."""
    finish, rate = project.finish, project.timeline.rate
    copies: dict[Encoding, list[Copy]] = {}
    for done, clip in enumerate(spans):
        source = appearances[clip.media]
        if not spans[clip] or not _matches(clip, source, usual.encoding, exactly=finish.preset.publishes):
            continue
        on_progress(Progress("Finding what can be copied", done / len(spans)))
        for copy in find_copies(clip, spans[clip], rate):
            encoding = replace(usual.encoding, encoder=SOFTWARE[copy.header.codec], colour=source.colour)
            copies.setdefault(encoding, []).append(copy)
    may_change_codec = finish.codec is Codec.AUTO and not finish.preset.publishes
    plans = []
    for encoding, found in copies.items():
        share = sum(len(copy.order) for copy in found) / usual.frame_count
        is_usual = encoding.encoder == usual.encoding.encoder
        least = _LEAST_COPIED if is_usual else _LEAST_COPIED_FOR_ANOTHER_CODEC
        if share >= least and (is_usual or may_change_codec):
            in_order = tuple(sorted(found, key=lambda copy: copy.order[0]))
            plans.append(
                Plan(replace(encoding, only_patches=1 - share <= _MOST_PATCHED), usual.frame_count, in_order)
            )
    return max(plans, key=lambda one: one.copied_frames, default=None)


def _matches(clip: Clip, source: Appearance, wanted: Encoding, *, exactly: bool) -> bool:
    """Whether the clip's frames can be copied.

    Unless `exactly`, its range, matrix and bit depth may differ.
    """
    assert clip.media.picture is not None
    colour = source.colour
    own = replace(
        wanted.colour, pixel_format=colour.pixel_format, full_range=colour.full_range, matrix=colour.matrix
    )
    return (
        source.is_plain
        and source.size == wanted.size
        and abs(clip.media.picture.rate / wanted.rate - 1) < Fraction(1, 100)
        and colour.pixel_format in {"yuv420p", "yuv420p10le"}
        and colour == (wanted.colour if exactly else own)
    )

"""Writing the cut as a video."""

import io
import math
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import av
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.packet import Packet
from av.video.frame import PictureType
from av.video.stream import VideoStream

from app.base.errors import OutputError
from app.base.progress import OnProgress, Progress
from app.base.read_ahead import read_ahead
from app.edit.finish import Preset
from app.edit.project import Project
from app.media.audio.loudness import cut_sound, finishing_gain_db
from app.media.audio.take_sound import SAMPLE_RATE
from app.media.export.encoders import SOFTWARE_DELAY_FRAMES, Encoding
from app.media.export.pictures import Pictures
from app.media.export.plan import Plan
from app.media.export.splice import Splice
from app.media.reading.container import damage_notice
from app.media.reading.nal import Unjoinable
from app.media.reading.probe import EXPORT_MARK

CONTAINERS = {".mp4": "mp4", ".mov": "mov"}
_AAC_BITS_A_SECOND = 256_000
# These tools save bits at low rates. At this one they would only triple the time.
_AAC_OPTIONS = {"aac_coder": "fast"} | dict.fromkeys(("aac_tns", "aac_ms", "aac_is", "aac_pns"), "0")
_INDEX_BYTES_A_PACKET, _INDEX_BYTES = 48, 16384  # The most that an MP4's index can take.
_SOUND_PACKETS_A_SECOND = 47


def render(project: Project, plan: Plan, path: Path, container_format: str, on_progress: OnProgress) -> Plan:
    """Write the video, and return the plan that was followed.

    It has no copies if they could not be joined.
    """
    gain_db = finishing_gain_db(project, on_progress) if _has_sound(project) else None
    try:
        _write(project, plan, gain_db, path, container_format, on_progress)
    except Unjoinable:  # For example, the sources have more parameter sets than one header can list.
        plan = Plan(replace(plan.encoding, only_patches=False), plan.frame_count)
        _write(project, plan, gain_db, path, container_format, on_progress)
    return plan


def estimated_bytes(project: Project, plan: Plan) -> int:
    bits_a_second = SAMPLE_RATE * 48 if project.finish.preset is Preset.PRORES else _AAC_BITS_A_SECOND
    sound = round(project.output_duration * bits_a_second / 8) if _has_sound(project) else 0
    return plan.picture_bytes + sound + _index_bytes(project, plan)


def _has_sound(project: Project) -> bool:
    return bool(project.sound or project.finish.music)


def _index_bytes(project: Project, plan: Plan) -> int:
    packets = plan.frame_count + math.ceil(project.output_duration * _SOUND_PACKETS_A_SECOND)
    return _INDEX_BYTES + _INDEX_BYTES_A_PACKET * packets


def _write(
    project: Project,
    plan: Plan,
    gain_db: float | None,
    path: Path,
    container_format: str,
    on_progress: OnProgress,
) -> None:
    options = {
        # The index goes first, for streaming. Keeping room for it spares moving the whole file afterwards.
        "moov_size": str(_index_bytes(project, plan)),
        # A timescale that holds whole samples, so that the edit list trims the encoder's lead-in exactly.
        "movie_timescale": str(SAMPLE_RATE * 5),
    }
    with (
        closing(Pictures(project, plan.encoding.colour)) as pictures,
        ExitStack() as sources,
        av.open(str(path.absolute()), "w", format=container_format, container_options=options) as output,
    ):
        output.metadata["comment"] = EXPORT_MARK
        if plan.copies:
            scratch = sources.enter_context(av.open(io.BytesIO(), "w", format=container_format))
            video = _add_video(scratch, plan.encoding)
            scratch.start_encoding()  # This fills in the stream's parameters, which the splice copies.
            splice = sources.enter_context(closing(Splice(plan, video, output)))
            packets = splice.packets(_encoded(plan, pictures, video))
        else:
            packets = _encoded(plan, pictures, _add_video(output, plan.encoding))
        sound = _add_sound(output, project)
        output.start_encoding()
        # On another thread: where the picture is copied, the sound is most of the work.
        with read_ahead([_sound_packets(project, gain_db, sound)]) as blocks:
            sound_time = 0.0
            for done, packet in enumerate(packets, 1):
                output.mux(packet)
                while sound_time < done / plan.encoding.rate:
                    sound_time, block = next(blocks, (math.inf, []))
                    output.mux(block)
                on_progress(Progress("Exporting", done / plan.frame_count))
            for _, block in blocks:
                output.mux(block)
        for media, source_time in pictures.damage.items():
            on_progress(damage_notice(media.path, source_time))


def _add_video(output: OutputContainer, encoding: Encoding) -> VideoStream:
    video = cast(VideoStream, output.add_stream(encoding.encoder, encoding.rate))
    encoding.configure(video.cctx)
    try:
        video.cctx.open()
    except av.FFmpegError:
        raise OutputError(
            f"{encoding.encoder} cannot encode a picture of {encoding.size[0]}×{encoding.size[1]}. "
            "Choose another codec, preset or size."
        ) from None
    if video.cctx.codec.canonical_name == "hevc":
        video.cctx.codec_tag = "hvc1"  # Apple's players take no other.
    return video


def _encoded(plan: Plan, pictures: Pictures, video: VideoStream) -> Iterator[Packet[Any]]:
    """One encoder runs through all the gaps between copies, so that it never has to start up again."""
    for frames in plan.encoded:
        for number in frames:
            frame = pictures.frame(number, frames[-1] if plan.copies else None)
            frame.pts, frame.time_base, frame.duration = number, 1 / plan.encoding.rate, 1
            # Set on every frame, or the encoder would follow the source's keyframes.
            frame.pict_type = PictureType.I if number == frames.start else PictureType.NONE
            yield from video.encode(frame)
    for packet in video.encode(None):
        if plan.frame_count <= SOFTWARE_DELAY_FRAMES:  # x265 then leaves its decoding times unset.
            packet.dts = packet.pts
        yield packet


def _add_sound(output: OutputContainer, project: Project) -> AudioStream | None:
    if not _has_sound(project):
        return None
    if project.finish.preset is Preset.PRORES:
        return output.add_stream("pcm_s24le", SAMPLE_RATE, layout="stereo")
    return output.add_stream(
        "aac", SAMPLE_RATE, dict(_AAC_OPTIONS), layout="stereo", bit_rate=_AAC_BITS_A_SECOND
    )


_Block = tuple[float, list["Packet[Any]"]]  # The output time that the sound has reached, and new packets.


def _sound_packets(project: Project, gain_db: float | None, sound: AudioStream | None) -> Generator[_Block]:
    if sound:
        for frame in cut_sound(project, gain_db):
            yield frame.time or 0.0, sound.encode(frame)
        yield math.inf, sound.encode(None)

"""Writing the cut's sound alone."""

from pathlib import Path
from typing import NamedTuple, cast

import av
from av.audio.stream import AudioStream

from app.base.progress import OnProgress, Progress
from app.edit.project import Project
from app.media.audio.loudness import cut_sound, finishing_gain_db
from app.media.audio.take_sound import SAMPLE_RATE
from app.media.reading.probe import EXPORT_MARK


class SoundKind(NamedTuple):
    container: str
    encoder: str
    bits_a_second: int
    options: frozendict[str, str] = frozendict()


SOUND_KINDS = {
    # A plain WAV file holds at most 4 GB, which is four hours.
    ".wav": SoundKind("wav", "pcm_s24le", SAMPLE_RATE * 2 * 24, frozendict(rf64="auto")),
    # PyAV's build of the encoder holds back 51 frames, and at a higher rate they overflow FFmpeg's buffer.
    ".mp3": SoundKind("mp3", "libmp3lame", 128_000),
}


def sound_bytes(project: Project, kind: SoundKind) -> int:
    return round(project.output_duration * kind.bits_a_second / 8)


def render_sound(project: Project, path: Path, kind: SoundKind, on_progress: OnProgress) -> None:
    """As a video would hold it, with the music and at the loudness that was asked for."""
    gain_db = finishing_gain_db(project, on_progress)
    with av.open(
        str(path.absolute()), "w", format=kind.container, container_options=dict(kind.options)
    ) as output:
        output.metadata["comment"] = EXPORT_MARK
        stream = cast(
            AudioStream,
            output.add_stream(kind.encoder, SAMPLE_RATE, layout="stereo", bit_rate=kind.bits_a_second),
        )
        for frame in cut_sound(project, gain_db):
            output.mux(stream.encode(frame))
            on_progress(Progress("Exporting", (frame.time or 0) / float(project.output_duration)))
        output.mux(stream.encode(None))

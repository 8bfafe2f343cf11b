"""Final Cut Pro 7 XML, for Premiere and Resolve: a track for each camera, with the unused clips off."""

import math
from fractions import Fraction
from xml.etree.ElementTree import Element

from app.base.time import ZERO, nearest_frame
from app.edit.project import Project
from app.edit.take import MediaFile
from app.interchange.events import Event, shot_events, sound_events
from app.interchange.text import add, document
from app.interchange.timecode import (
    check_countable,
    file_frames,
    file_rate,
    file_start,
    is_drop_frame,
    label,
    timeline_is_drop_frame,
)


def write(project: Project, title: str) -> str:
    check_countable(project.timeline.rate, "FCP7 XML")
    return _Writer(project).write(title)


class _Writer:
    def __init__(self, project: Project) -> None:
        self._project, self._rate = project, project.timeline.rate
        self._file_ids: dict[MediaFile, str] = {}
        self._clip_count = 0

    def write(self, title: str) -> str:
        project, timeline = self._project, self._project.timeline
        root = Element("xmeml", version="4")
        sequence = add(root, "sequence", id="sequence-1")
        add(sequence, "name", title)
        add(sequence, "duration", nearest_frame(project.output_duration, self._rate))
        _add_rate(sequence, self._rate)
        _add_timecode(sequence, 0, self._rate, drop=timeline_is_drop_frame(project))
        media = add(sequence, "media")
        video = add(media, "video")
        # Resolve ignores a sequence that has no format.
        _add_picture(add(video, "format"), self._rate, timeline.width, timeline.height)
        for camera in project.picture_cameras:
            track = add(video, "track")
            for shot in project.shots:
                for event in shot_events(project, shot, camera):
                    self._clip(track, event, enabled=camera.name == shot.camera)
        self._sound(add(media, "audio"))
        return document(root)

    def _sound(self, audio: Element) -> None:
        """A track for each channel. Mono and stereo files do not share tracks, since they pan differently."""
        add(audio, "numOutputChannels", 2)
        _add_sound(add(audio, "format"), 48000)
        events = sound_events(self._project)
        for width in sorted({len(event.channels) for event in events}):
            for index in range(width):
                # Premiere puts such a pair back together as one stereo track.
                pair = {
                    "currentExplodedTrackIndex": index,
                    "totalExplodedTrackCount": 2,
                    "premiereTrackType": "Stereo",
                }
                track = add(audio, "track", **pair if width == 2 else {})
                for event in (event for event in events if len(event.channels) == width):
                    clip = self._clip(track, event, enabled=True)
                    _add_all(add(clip, "sourcetrack"), mediatype="audio", trackindex=event.channels[index])
                    if event.sound and event.sound.gain_db:
                        _add_level(clip, event.sound.gain_db)
                if width == 2:
                    add(track, "outputchannelindex", index + 1)

    def _clip(self, track: Element, event: Event, *, enabled: bool) -> Element:
        """Add a clip item. Its times are in the sequence's frames, whatever the file's rate.

        With a speed, they count the frames of the file as it would be if all of it were retimed.
        """
        self._clip_count += 1
        clip = add(track, "clipitem", id=f"clipitem-{self._clip_count}")
        source_frames, count = file_frames(event.media, self._rate), len(event.frames)
        length = math.ceil(source_frames / event.speed)
        first = max(min(nearest_frame(event.source_start / event.speed, self._rate), length - count), 0)
        _add_all(clip, name=event.media.path.name, enabled=_flag(enabled), duration=length)
        _add_rate(clip, self._rate)
        _add_all(clip, start=event.frames.start, end=event.frames.stop, **{"in": first}, out=first + count)
        self._file(clip, event.media)
        if event.speed != 1:
            source_first = event.source_start * self._rate
            graph = {
                "start": (0, max(source_first - first * event.speed, ZERO)),
                "in": (first, source_first),
                "out": (first + count, source_first + count * event.speed),
                "end": (length, source_first + (length - first) * event.speed),
            }
            _add_speed(clip, event, graph)
        for note in event.notes:
            frame = first + note.frame - event.frames.start
            _add_all(add(clip, "marker"), name=note.text, comment=note.text, **{"in": frame}, out=-1)
        return clip

    def _file(self, clip: Element, media: MediaFile) -> None:
        is_defined = media in self._file_ids
        file = add(clip, "file", id=self._file_ids.setdefault(media, f"file-{len(self._file_ids) + 1}"))
        if is_defined:
            return
        rate = file_rate(media, self._rate)
        _add_all(
            file,
            name=media.path.name,
            pathurl=media.path.as_uri().replace("file:///", "file://localhost/", 1),
        )
        _add_rate(file, rate)
        add(file, "duration", file_frames(media, rate))
        _add_timecode(file, nearest_frame(file_start(media), rate), rate, drop=is_drop_frame(media, rate))
        streams = add(file, "media")
        if media.picture:
            _add_picture(add(streams, "video"), rate, media.picture.width, media.picture.height)
        for track in media.tracks:
            audio = add(streams, "audio")
            _add_sound(audio, track.sample_rate)
            add(audio, "channelcount", track.channels)


def _flag(value: bool) -> str:
    return "TRUE" if value else "FALSE"


def _add_all(parent: Element, **children: object) -> None:
    for tag, text in children.items():
        add(parent, tag, text)


def _add_rate(parent: Element, rate: Fraction) -> None:
    _add_all(add(parent, "rate"), timebase=round(rate), ntsc=_flag(rate.denominator != 1))


def _add_timecode(parent: Element, frame: int, rate: Fraction, *, drop: bool) -> None:
    timecode = add(parent, "timecode")
    _add_rate(timecode, rate)
    _add_all(
        timecode, string=label(frame, rate, drop=drop), frame=frame, displayformat="DF" if drop else "NDF"
    )


def _add_picture(parent: Element, rate: Fraction, width: int, height: int) -> None:
    traits = add(parent, "samplecharacteristics")
    _add_rate(traits, rate)
    _add_all(traits, width=width, height=height, pixelaspectratio="square", fielddominance="none")


def _add_sound(parent: Element, sample_rate: int) -> None:
    _add_all(add(parent, "samplecharacteristics"), depth=16, samplerate=sample_rate)


def _add_speed(clip: Element, event: Event, graph: dict[str, tuple[int, Fraction]]) -> None:
    """`graph` gives the clip's four landmarks, each as a retimed frame and the source frame that it shows."""
    effect = add(add(clip, "filter"), "effect")
    _add_all(effect, name="Time Remap", effectid="timeremap", effectcategory="motion", effecttype="motion")
    add(effect, "mediatype", "audio" if event.sound else "video")

    def parameter(name: str, **values: object) -> Element:
        _add_all(element := add(effect, "parameter"), parameterid=name, name=name, **values)
        return element

    parameter("variablespeed", valuemin=0, valuemax=1, value=0)
    parameter("speed", valuemin=-100000, valuemax=100000, value=_decimal(100 * event.speed))
    parameter("reverse", value="FALSE")
    parameter("frameblending", value="FALSE")
    curve = parameter("graphdict", valuemin=0, valuemax=_decimal(graph["end"][1]), value=0)
    for landmark, (when, value) in graph.items():
        flags = dict.fromkeys(("speedvirtualkf", f"speedkf{landmark}"), "TRUE")
        _add_all(add(curve, "keyframe"), when=when, value=_decimal(value), **flags)
    add(add(curve, "interpolation"), "name", "FCPCurve")


def _decimal(number: Fraction) -> str:
    return f"{number:.6f}".rstrip("0").removesuffix(".")


def _add_level(clip: Element, gain_db: float) -> None:
    effect = add(add(clip, "filter"), "effect")
    kind = "audiolevels"
    _add_all(
        effect, name="Audio Levels", effectid=kind, effectcategory=kind, effecttype=kind, mediatype="audio"
    )
    level = f"{10 ** (min(gain_db, 12) / 20):.4f}"  # The format allows at most 12 dB.
    _add_all(
        add(effect, "parameter"), parameterid="level", name="Level", valuemin=0, valuemax=3.98109, value=level
    )

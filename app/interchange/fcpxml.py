"""FCPXML 1.10, for Final Cut Pro and Resolve: a multicam clip whose angles can be switched, or flat."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, starmap
from xml.etree.ElementTree import Element

from app.base.time import ZERO, Span, snap
from app.edit.decisions import NORMAL_SPEED, Shot
from app.edit.output.pieces import FASTEST_HEARD, Run, frames_of, frames_playing
from app.edit.project import Project, SoundSource
from app.edit.take import Camera, MediaFile
from app.interchange.events import (
    Event,
    Note,
    camera_events,
    heard_in,
    picture_events,
    shot_notes,
    sound_events,
)
from app.interchange.text import add, document
from app.interchange.timecode import file_frames, file_rate, file_start, is_drop_frame, timeline_is_drop_frame

_CONFORM_RATES = ("23.98", "24", "25", "29.97", "30", "47.95", "48", "50", "59.94", "60")


def write(project: Project, title: str) -> str:
    return _Writer(project).write(title)


class _Writer:
    def __init__(self, project: Project) -> None:
        self._project, self._rate = project, project.timeline.rate
        self._root = Element("fcpxml", version="1.10")
        self._resources = add(self._root, "resources")
        self._ids: dict[object, str] = {}
        self._clock = {
            "format": self._format(self._rate, project.timeline.width, project.timeline.height),
            "tcStart": "0s",
            "tcFormat": "DF" if timeline_is_drop_frame(project) else "NDF",
        }

    def write(self, title: str) -> str:
        project = self._project
        event = add(add(self._root, "library"), "event", name=title)
        duration = _time(project.output_duration, self._rate)
        # Stereo whatever the source: Final Cut is reported to reject a mono sequence.
        sequence = add(
            add(event, "project", name=title),
            "sequence",
            **self._clock,
            duration=duration,
            audioLayout="stereo",
            audioRate="48k",
        )
        spine = add(sequence, "spine")
        if project.finish.flat or len(project.cameras) == 1:
            self._flat(spine)
        else:
            self._multicam(spine, title)
        return document(self._root)

    def _flat(self, spine: Element) -> None:
        sounds = sound_events(self._project)
        for event in picture_events(self._project):
            starting = [sound for sound in sounds if sound.frames.start in event.frames]
            joined = next((sound for sound in starting if sound.plays_with(event)), None)
            anchored = [] if joined else starting
            clip = self._clip(
                spine, replace(event, sound=joined.sound if joined else None), "all" if joined else "video"
            )
            local_zero = _local_start(event) - event.frames.start / self._rate
            channels = clip.findall("audio-channel-source")  # The DTD wants these last.
            del clip[len(clip) - len(channels) :]
            for sound in anchored:
                offset = _time(local_zero + sound.frames.start / self._rate, self._rate)
                self._clip(clip, sound, "audio").attrib.update(lane="-1", offset=offset)
            self._mark(clip, event.notes, local_zero, file_rate(event.media, self._rate))
            clip.extend(channels)

    def _multicam(self, spine: Element, title: str) -> None:
        project = self._project
        media = add(self._resources, "media", id=self._new_id("multicam"), name=title)
        multicam = add(media, "multicam", **self._clock)
        angle_ids = {camera.name: f"angle{number}" for number, camera in enumerate(project.cameras, 1)}
        for camera in project.cameras:
            self._angle(add(multicam, "mc-angle", name=camera.name, angleID=angle_ids[camera.name]), camera)
        for shot in project.shots:
            heard = heard_in(project, shot.span) if shot.speed <= FASTEST_HEARD else []
            parts: list[tuple[Span, SoundSource | None]] = [*heard]
            parts += [(silent, None) for silent in shot.span.without(span for span, _ in heard)]
            for span, sound in sorted(parts, key=lambda part: part[0]):
                if frames := frames_playing(shot, span):
                    clip = add(spine, "mc-clip", ref=media.get("id"), name=title)
                    self._fill_multicam_clip(clip, shot, frames, sound, angle_ids)

    def _fill_multicam_clip(
        self, clip: Element, shot: Shot, frames: range, sound: SoundSource | None, angle_ids: dict[str, str]
    ) -> None:
        project, rate, offset = self._project, self._rate, frames.start / self._rate
        start = shot.to_take_time(offset) / shot.speed
        clip.attrib.update(
            offset=_time(offset, rate), start=_time(start, rate), duration=_time(len(frames) / rate, rate)
        )
        self._retime(clip, Span(ZERO, project.take_duration), shot.speed, start + len(frames) / rate)
        is_heard = sound is not None and sound.camera == shot.camera
        source = add(
            clip, "mc-source", angleID=angle_ids[shot.camera], srcEnable="all" if is_heard else "video"
        )
        if project.timeline.fill:
            add(source, "adjust-conform", type="fill")
        if sound and not is_heard:
            add(clip, "mc-source", angleID=angle_ids[sound.camera], srcEnable="audio")
        notes = tuple(note for note in shot_notes(project, shot) if note.frame in frames)
        self._mark(clip, notes, start - offset, rate)

    def _retime(self, clip: Element, whole: Span, speed: Fraction, used_to: Fraction) -> None:
        """As Final Cut does it: the map covers the whole source, and both clocks agree at its start.

        The clip's start, its markers, what is anchored to it and `used_to` are on the retimed clock.
        """
        if speed == 1:
            return
        time_map, seconds = add(clip, "timeMap"), max(whole.duration / speed, used_to - whole.start)
        for elapsed in (ZERO, seconds):
            time, value = (_time(whole.start + t, self._rate) for t in (elapsed, elapsed * speed))
            add(time_map, "timept", time=time, value=value, interp="linear")

    def _angle(self, angle: Element, camera: Camera) -> None:
        """Add a camera's clips to its angle. Time in the multicam clip is take time."""
        sound = next((source for source in self._project.sound if source.camera == camera.name), None)
        filled = 0
        for event in self._whole_take(camera):
            if filled < event.frames.start:
                offset, duration = (
                    _time(n / self._rate, self._rate) for n in (filled, event.frames.start - filled)
                )
                add(angle, "gap", name="Gap", offset=offset, duration=duration)
            self._clip(angle, replace(event, sound=sound if event.media.tracks else None), "all")
            filled = event.frames.stop

    def _whole_take(self, camera: Camera) -> list[Event]:
        """The camera's events for all of the footage.

        One that drifts is split at any cut where it is a frame out.
        """
        project, rate, events = self._project, self._rate, list[Event]()
        drifts = any(clip.drift_ppm for clip in camera.clips)
        cuts = {shot.span.start for shot in project.shots} if drifts else set()
        cuts |= {take.start for take in project.takes.values()}
        for rolling in camera.rolling(rate):
            edges = sorted(
                {max(rolling.start, ZERO), max(rolling.end, ZERO), *(c for c in cuts if c in rolling)}
            )
            runs = (
                Run(span, frames_of(span, rate), rate, NORMAL_SPEED)
                for span in starmap(Span, pairwise(edges))
            )
            for event in (event for run in runs for event in camera_events(project, camera, run, run.span)):
                if events and _continues(events[-1], event, rate):
                    events[-1] = replace(events[-1], frames=range(events[-1].frames.start, event.frames.stop))
                else:
                    events.append(event)
        return events

    def _clip(self, parent: Element, event: Event, enabled: str) -> Element:
        media, rate, own_rate = event.media, self._rate, file_rate(event.media, self._rate)
        clip = add(
            parent,
            "asset-clip",
            ref=self._asset(media),
            offset=_time(event.frames.start / rate, rate),
            name=media.path.stem,
            start=_time(_local_start(event), own_rate),
            duration=_time(len(event.frames) / rate, rate),
            tcFormat="DF" if is_drop_frame(media, own_rate) else "NDF",
            srcEnable=enabled if enabled != "all" and media.picture and media.tracks else None,
            audioRole="dialogue" if media.tracks else None,
        )
        if own_rate != rate:  # Otherwise Final Cut would slow a 25 fps clip down to a timeline's 24.
            name = f"{float(own_rate):.2f}".removesuffix(".00")
            add(
                clip,
                "conform-rate",
                scaleEnabled=0,
                srcFrameRate=name if name in _CONFORM_RATES else None,
                frameSampling="nearest-neighbor",
            )
        whole = Span(ZERO, file_frames(media, own_rate) / own_rate).moved(file_start(media))
        self._retime(clip, whole, event.speed, _local_start(event) + len(event.frames) / rate)
        if self._project.timeline.fill and parent.tag == "spine":
            add(clip, "adjust-conform", type="fill")
        if event.sound and event.sound.gain_db:
            add(clip, "adjust-volume", amount=f"{event.sound.gain_db:g}dB")
        for track in range(len(media.tracks)) if event.sound and len(media.tracks) > 1 else ():
            channels = replace(event, sound=SoundSource(event.camera, track)).channels
            add(
                clip,
                "audio-channel-source",
                srcCh=", ".join(map(str, channels)),
                active=int(channels == event.channels),
            )
        return clip

    def _mark(self, clip: Element, notes: tuple[Note, ...], local_zero: Fraction, rate: Fraction) -> None:
        """`local_zero` is the timeline's start on the clip's own clock, whose frames are at `rate`."""
        for note in notes:
            start = local_zero + note.frame / self._rate
            if clip.find("timeMap") is None:  # A retimed clock has no frames of the source to fall on.
                start = snap(start, rate)
            add(clip, "marker", start=_time(start, rate), duration=_time(1 / rate, rate), value=note.text)

    def _asset(self, media: MediaFile) -> str:
        if media not in self._ids:
            rate = file_rate(media, self._rate)
            streams: dict[str, object] = {}
            if picture := media.picture:
                streams |= {
                    "hasVideo": 1,
                    "format": self._format(rate, picture.width, picture.height),
                    "videoSources": 1,
                }
            if media.tracks:
                streams |= {
                    "hasAudio": 1,
                    "audioSources": len(media.tracks),
                    "audioChannels": sum(track.channels for track in media.tracks),
                    "audioRate": media.tracks[0].sample_rate,
                }
            start, duration = _time(file_start(media), rate), _time(file_frames(media, rate) / rate, rate)
            asset = add(
                self._resources,
                "asset",
                id=self._new_id(media),
                name=media.path.stem,
                start=start,
                duration=duration,
                **streams,
            )
            add(asset, "media-rep", kind="original-media", src=media.path.as_uri())
        return self._ids[media]

    def _format(self, rate: Fraction, width: int, height: int) -> str:
        if (key := (rate, width, height)) not in self._ids:
            add(
                self._resources,
                "format",
                id=self._new_id(key),
                frameDuration=_time(1 / rate, rate),
                width=width,
                height=height,
            )
        return self._ids[key]

    def _new_id(self, key: object) -> str:
        return self._ids.setdefault(key, f"r{len(self._ids) + 1}")


def _local_start(event: Event) -> Fraction:
    """On the clip's own clock, which is the file's timecode unless it is retimed."""
    return file_start(event.media) + event.source_start / event.speed


def _continues(earlier: Event, later: Event, rate: Fraction) -> bool:
    reached = earlier.source_start + len(earlier.frames) / rate
    return (earlier.media, earlier.frames.stop, reached) == (
        later.media,
        later.frames.start,
        later.source_start,
    )


def _time(seconds: Fraction, rate: Fraction) -> str:
    """A rational time, over the rate's own timescale if possible, as Final Cut writes it: 3003/30000s."""
    scale = rate.numerator if (seconds * rate.numerator).denominator == 1 else seconds.denominator
    return f"{seconds * scale}/{scale}s" if seconds else "0s"

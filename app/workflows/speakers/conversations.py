"""Gathering each take's evidence about its speakers. It decodes nothing that analysis has not."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from app.base.arrays import FloatArray, runs
from app.base.progress import Notice, OnProgress, ignore_progress
from app.base.time import Span
from app.edit.mix import Kind
from app.edit.project import Project
from app.edit.seating_notes import notices
from app.edit.speakers import Conversation, Follow, Mic, Speaker
from app.edit.take import Sync
from app.edit.weights import speakers as weights
from app.edit.weights import views
from app.media.audio.levels import LEVELS_A_SECOND
from app.workflows.analysis.features import ByCamera
from app.workflows.analysis.sound import source_levels, steps_of
from app.workflows.mixing.dropouts import outages
from app.workflows.mixing.microphone import Mask, Microphone, bridged, highest
from app.workflows.mixing.mix import microphones_in
from app.workflows.mixing.turns import speaking
from app.workflows.mixing.wearers import Voices, wearers
from app.workflows.speakers.distant import distant_voices
from app.workflows.speakers.hints import by_movement, by_sound


def with_conversations(project: Project, samples: ByCamera) -> Project:
    """A project of format 1 gets none, until the user mixes it or asks to follow the speaker."""
    if project.mix is None and project.speaker_setup.follow is not Follow.SPEAKER:
        return project
    found = tuple(filter(None, (_conversation(project, take, samples) for take in project.takes)))
    return replace(project, curves=replace(project.curves, conversations=found))


def report_speakers(project: Project, on_progress: OnProgress, *, since: Project | None = None) -> None:
    """Say who was found on which camera, unless the earlier project had it so too."""
    known = notices(since) if since else []
    for notice in notices(project):
        if notice not in known:
            on_progress(Notice(notice))


def _conversation(project: Project, take: int, samples: ByCamera) -> Conversation | None:
    span = project.takes[take]
    cameras = sorted(camera.name for camera in project.picture_cameras if take in camera.take_extents)
    if len(cameras) < 2:
        return None
    kinds = _kinds(project, span)
    named = {one.mic for one in project.speaker_setup.corrections if one.mic}
    microphones = [
        microphone
        for whole in sorted(microphones_in(project, span, ignore_progress), key=lambda one: str(one.address))
        if whole.is_audible and whole.camera.sync is not Sync.UNSURE
        if kinds.get(whole.address, Kind.ROOM) in (Kind.OWN, Kind.ROOM)
        for microphone in _split_as_named(whole, named, span)
    ]
    own = [one for one in microphones if kinds.get(one.address) is Kind.OWN or one.address in named]
    speech, is_distant = _speech(own if len(own) > 1 and not _are_built_in(own, named) else microphones)
    if not speech:
        return None
    masks = np.array(list(speech.values()))
    unclaimed = ~highest(masks.any(axis=0), weights.TAIL_SECONDS, 0)
    solos = masks & (masks.sum(axis=0) == 1)
    # A camera that records several people's microphones says nothing by them of where it points.
    by_camera = {name: [one for one in microphones if one.camera.name == name] for name in cameras}
    on_board = {
        name: found[0]
        for name, found in by_camera.items()
        if found and sum(one in speech for one in found) < 2
    }
    on_board |= {one.camera.name: one for one in speech if one.camera.name in on_board}
    sound = by_sound(solos, list(on_board.values()))
    movement = np.transpose([by_movement(solos, samples[name], float(span.start)) for name in cameras])
    speakers = tuple(
        Speaker(
            Mic(*microphone.address),
            _edges(mask, unclaimed & microphone.sounding),
            _by_name(on_board, sound[row]),
            _by_name(cameras, movement[row]),
        )
        for row, (microphone, mask) in enumerate(speech.items())
    )
    speakers = tuple(sorted(speakers, key=lambda one: one.mic.label))
    return Conversation(take, speakers, tuple(n for n in cameras if _is_moving(samples, n, span)), is_distant)


def _kinds(project: Project, span: Span) -> dict[tuple[str, int, int | None], Kind]:
    """What the mix took each source for."""
    mix = project.mix
    return {
        (source.camera, source.track, source.channel): part.kind
        for take in (mix.takes_in(span) if mix else ())
        for part in take.parts
        if mix and (source := mix.source(part.source))
    }


def _split_as_named(whole: Microphone, named: Collection[Mic], span: Span) -> list[Microphone]:
    """Into its channels, if the user named one of a track that was taken for stereo."""
    camera, track = whole.camera, whole.track
    channels = {mic.channel for mic in named if mic[:2] == (camera.name, track)} - {None}
    if whole.channel is not None or not channels:
        return [whole]
    return [
        Microphone(camera, track, n, source_levels(camera, track, n, steps_of(span)))
        for n in {0, 1} | channels
    ]


def _are_built_in(microphones: Sequence[Microphone], named: Collection[Mic] = ()) -> bool:
    """The mix gives a person a camera's microphone only if it is very near, so it may miss someone."""
    return all(one.is_built_in and one.address not in named for one in microphones)


def _speech(microphones: Sequence[Microphone]) -> tuple[Voices, bool]:
    """When each person speaks, and whether that is known only from distant microphones."""
    if len(microphones) < 2:
        return {}, False
    failures = {
        one: outages(one, [other for other in microphones if other is not one]) for one in microphones
    }
    close = wearers(microphones, failures)
    if _are_built_in(list(close)) and len(distant := distant_voices(microphones)) > len(close):
        return distant, not close
    return (speaking(close, failures) if close else {}), False


def _edges(speech: Mask, unclaimed: Mask) -> tuple[float, ...]:
    """In seconds. Speech is found by its vowels, so the `unclaimed` sound just before it is its start."""
    onsets = unclaimed & highest(speech, 0, weights.ONSET_SECONDS)
    whole = bridged(speech | onsets, weights.SYLLABLE_GAP_SECONDS)
    return tuple(
        edge / LEVELS_A_SECOND for a, b in runs(whole).tolist() if speech[a:b].any() for edge in (a, b)
    )


def _by_name(cameras: Collection[str], hints: FloatArray) -> frozendict[str, float]:
    return frozendict(zip(cameras, hints.round(2).tolist(), strict=True))


def _is_moving(samples: ByCamera, camera: str, take: Span) -> bool:
    times = samples[camera].times
    motion = samples[camera].measure("camera_motion")[
        (times >= float(take.start)) & (times < float(take.end))
    ]
    return bool(2 * (motion > views.ROLE_MOVING_MOTION).sum() > len(motion))

"""What is heard of several microphones, in decoded sound."""

from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest

from app.base.errors import EditError, ProjectError
from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit import mixing, project_file
from app.edit.mix import Kind, speaker_at, speaker_name
from app.edit.mix_gains import heard
from app.edit.project import SoundSource
from app.edit.refit import with_setup
from app.edit.take import Sync
from app.media.audio.take_sound import SAMPLE_RATE, TakeSound
from app.workflows.analysis.sound import lane_waveform, take_levels
from app.workflows.mixing.mix import with_mix, with_sound_again
from benchmarks import rooms
from benchmarks.rooms import RATE
from resources import SAMPLE_TAKE
from tests.footage import make_camera, make_project

SECONDS = 12
TIME = np.arange(SECONDS * RATE) / RATE
TALK = rooms.babble(SECONDS, np.random.default_rng(1))
HOST = TALK * ((TIME < 4) | (TIME > 8.5))
GUEST = rooms.babble(SECONDS, np.random.default_rng(2)) * ((TIME > 4.5) & (TIME < 8))
GAME = rooms.music(SECONDS, 5, np.random.default_rng(3))


def hiss(level, seed=0):
    return np.random.default_rng(seed).normal(0, level, len(TIME))


def late(sound):
    return np.roll(sound, RATE // 200)


LAPELS = HOST + 0.15 * late(GUEST) + hiss(1e-4), 0.1 * (GUEST + 0.15 * late(HOST) + hiss(3e-4, 1))
ROOM = 0.3 * (HOST + GUEST) + hiss(2e-3, 2)


@pytest.fixture
def shoot(tmp_path):
    """A mixed project of a video with these tracks, and of a recorder for each keyword."""

    def make(*tracks, alone=None, **recorders):
        files = {"cam": write(tmp_path / "cam.mov", tracks)}
        files |= {name: write(tmp_path / f"{name}.wav", [one]) for name, one in recorders.items()}
        return with_mix(make_project(files), ignore_progress, alone)

    return make


def write(path, tracks):
    with av.open(str(path), "w") as container:
        video = (
            container.add_stream("png", 1, width=16, height=16, pix_fmt="rgb24")
            if path.suffix == ".mov"
            else None
        )
        columns = [np.reshape(track, (len(track), -1)).astype(np.float32) for track in tracks]
        layouts = [{1: "mono", 2: "stereo", 4: "4.0"}[one.shape[1]] for one in columns]
        streams = [container.add_stream("pcm_f32le", RATE, layout=layout) for layout in layouts]
        for second in range(SECONDS if video else 0):
            frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), "rgb24")
            frame.pts = second
            container.mux(video.encode(frame))
        for stream, one, layout in zip(streams, columns, layouts, strict=True):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(one).reshape(1, -1), "flt", layout)
            frame.sample_rate, frame.pts = RATE, 0
            container.mux(stream.encode(frame))
        for stream in container.streams:
            container.mux(stream.encode(None))
    return path


def played(project, start=0):
    with closing(TakeSound(project)) as sound:
        return sound.read(start * SAMPLE_RATE, SECONDS * SAMPLE_RATE)[:: SAMPLE_RATE // RATE]


def db_of(voice, sound, start, end):
    """The level at which `sound` holds `voice`."""
    voice, sound = voice[(start < TIME) & (end > TIME)], sound[(start < TIME) & (end > TIME)].mean(axis=1)
    return 20 * np.log10(abs(sound @ voice) / (voice @ voice) * voice.std() + 1e-9)


def kinds(project):
    return {project.mix.source(part.source).label: part.kind for part in project.mix.takes[0].parts}


@pytest.mark.parametrize("wiring", ["files", "tracks", "channels", "four channels"])
def test_two_people_are_heard_level_and_centred_with_no_echo(shoot, wiring):
    project = {
        "files": lambda: shoot(ROOM, host=LAPELS[0], guest=LAPELS[1]),
        "tracks": lambda: shoot(ROOM, *LAPELS),
        "channels": lambda: shoot(np.column_stack(LAPELS)),
        "four channels": lambda: shoot(ROOM, zoom=np.column_stack([0 * ROOM, LAPELS[0], ROOM, LAPELS[1]])),
    }[wiring]()
    sound = played(project)
    assert db_of(GUEST, sound, 4.5, 8) == pytest.approx(db_of(HOST, sound, 0, 4), abs=2)
    assert db_of(late(HOST), sound - direct(HOST, sound), 0, 4) < db_of(HOST, sound, 0, 4) - 30
    assert np.array_equal(sound[:, 0], sound[:, 1])
    first_syllable = db_of(GUEST, sound, 4.5, 4.6) - db_of(GUEST, GUEST[:, None], 4.5, 4.6)
    assert first_syllable == pytest.approx(
        db_of(GUEST, sound, 5, 8) - db_of(GUEST, GUEST[:, None], 5, 8), abs=0.5
    )
    assert [speaker_at(project.mix, time) for time in (2, 6, 10)] == [
        *project.mix.speakers,
        project.mix.speakers[0],
    ]
    power = take_levels(project, SECONDS)[:, 0]
    assert np.quantile(power[225:400], 0.9) == pytest.approx(np.quantile(power[:200], 0.9), abs=3)


def direct(voice, sound):
    """The part of `sound` that is `voice` in the first turn."""
    first = TIME < 4
    return (voice * (sound[first, 0] @ voice[first]) / (voice[first] @ voice[first]))[:, None]


@pytest.mark.parametrize("offsets", [{"head": 1.5, "side": 3.2}, {}], ids=["in sync", "placed wrongly"])
def test_cameras_in_one_room_give_one_source(offsets):
    files = {path.stem: path for path in reversed(SAMPLE_TAKE)}
    project = with_mix(make_project(files, offsets=offsets), ignore_progress)
    assert project.sound[0] == SoundSource("front")
    assert np.array_equal(played(project), played(replace(project, mix=None, sound=project.sound[:1])))


def test_a_presenter_who_walks_between_cameras_stays_on_the_lapel_microphone(tmp_path):
    nearness = np.where(TIME < 6, 1, 0.25)
    files = {
        "a": write(tmp_path / "a.mov", [TALK * nearness + hiss(2e-3)]),
        "b": write(tmp_path / "b.mov", [TALK * nearness[::-1] + hiss(2e-3, 1)]),
        "lapel": write(tmp_path / "lapel.wav", [TALK + hiss(1e-4, 2)]),
    }
    assert (played(with_mix(make_project(files), ignore_progress))[:, 0] - TALK).std() < 0.05 * TALK.std()


def test_a_silent_persons_microphone_stays_closed(shoot):
    project = shoot(*LAPELS, 0.5 * late(HOST + GUEST) + hiss(1e-3, 5))
    assert kinds(project) == {"cam": Kind.OWN, "cam, track 2": Kind.OWN, "cam, track 3": Kind.ROOM}


@pytest.mark.parametrize(
    "sound",
    [
        TALK,
        np.column_stack([HOST + 0.5 * GUEST, GUEST + 0.5 * HOST]),
        np.column_stack([TALK + GAME, TALK + GAME[::-1]]),
    ],
    ids=["mono", "people to the sides", "wide music"],
)
def test_one_good_source_is_left_exactly_as_it_is(shoot, sound):
    project = shoot(sound)
    assert np.array_equal(played(project), played(replace(project, mix=None)))
    assert not mixing.notices(project)


@pytest.mark.parametrize("right", [0 * TALK, hiss(1e-3), -TALK], ids=["silent", "hiss", "inverted"])
def test_a_badly_wired_microphone_is_centred(shoot, right):
    sound = played(shoot(np.column_stack([TALK, right])))
    assert np.array_equal(sound[:, 0], sound[:, 1])
    assert db_of(TALK, sound, 0, SECONDS) == pytest.approx(20 * np.log10(TALK.std()), abs=0.5)


@pytest.mark.parametrize("layout", ["mix and parts", "parts", "mix and microphone", "files"])
def test_a_screen_recording_gives_all_that_was_recorded_once(shoot, layout):
    voice = TALK * (TIME % 3 < 2) + hiss(1e-4)
    project = {
        "mix and parts": lambda: shoot(voice + 0.3 * GAME, voice, 0.3 * GAME),
        "parts": lambda: shoot(voice, 0.3 * GAME),
        "mix and microphone": lambda: shoot(voice + 0.3 * GAME, voice),
        "files": lambda: shoot(0.3 * GAME, microphone=voice),
    }[layout]()
    assert (played(project)[:, 0] - voice - 0.3 * GAME).std() < 0.1 * (0.3 * GAME).std()


@pytest.mark.parametrize("left", [0, 1e-4], ids=["digital silence", "hiss"])
def test_a_dropout_is_filled_at_the_same_level_and_reported(shoot, left):
    project = shoot(0.2 * TALK + hiss(2e-3), rec=TALK * ((TIME < 4) | (TIME > 8)) + hiss(left, 1))
    assert db_of(TALK, played(project), 4, 8) == pytest.approx(db_of(TALK, TALK[:, None], 4, 8), abs=1)
    (fill,) = mixing.fills(project.mix)
    assert [fill.span.start, fill.span.end] == pytest.approx([4, 8], abs=0.5)
    assert mixing.notices(project)[0].endswith("so cam fills in.")


def test_a_person_whose_microphone_dies_is_heard_through_another(shoot):
    project = shoot(ROOM, host=LAPELS[0] * (TIME < 8.2) + hiss(1e-4, 7), guest=LAPELS[1])
    sound = played(project)
    assert 10 * np.log10(sound[TIME > 8.5].var() / HOST[TIME > 8.5].var()) == pytest.approx(
        10 * np.log10(sound[TIME < 4].var() / HOST[TIME < 4].var()), abs=2
    )
    assert speaker_at(project.mix, 10) == speaker_at(project.mix, 2)


def test_a_name_that_was_blanked_is_not_brought_back(shoot):
    project = shoot(0.2 * TALK + hiss(2e-3), rec=TALK * ((TIME < 4) | (TIME > 6)))
    assert not played(project)[(TIME > 4.1) & (TIME < 5.9)].any()


def test_a_float_recording_above_full_scale_is_turned_down(shoot):
    loud = 4 * TALK / np.abs(TALK).max()
    sound = played(shoot(0.2 * TALK + hiss(2e-3), rec=loud))[:, 0]
    assert 0.5 < np.abs(sound).max() < 1
    assert np.corrcoef(sound, loud)[0, 1] > 0.999


def test_a_knock_on_a_quiet_microphone_is_not_clipped_however_it_is_read(shoot):
    knocked = LAPELS[1] + 0.9 * np.sin(2000 * TIME) * (abs(TIME - 6) < 0.01)
    with closing(TakeSound(shoot(LAPELS[0], knocked))) as sound:
        whole = sound.read(5 * SAMPLE_RATE, 2 * SAMPLE_RATE)
        parts = [sound.read(start, 4000) for start in range(5 * SAMPLE_RATE, 7 * SAMPLE_RATE, 4000)]
    assert 0.9 < np.abs(whole).max() < 1
    assert np.concatenate(parts) == pytest.approx(whole, abs=1e-5)


def test_broken_tracks_and_unsure_files_are_named_and_left_out(shoot):
    project = shoot(TALK + hiss(3e-3), hiss(0.02, 1), 0 * TALK, other=GUEST)
    stray = project.camera("other")
    stray = replace(stray, clips=(replace(stray.clips[0], sync=Sync.UNSURE),))
    project = with_mix(replace(project, cameras=(project.cameras[0], stray)), ignore_progress)
    assert [notice.split(" is ")[0][:12] for notice in mixing.notices(project)] == [
        "cam, track 2",
        "cam, track 3",
        "other could ",
    ]
    assert np.array_equal(played(project), played(replace(project, mix=None, sound=(SoundSource("cam"),))))


def test_a_chosen_source_is_heard_alone(shoot):
    project = shoot(ROOM, host=LAPELS[0], guest=LAPELS[1], alone=SoundSource("host"))
    assert (played(project)[:, 0] - LAPELS[0]).std() < 0.05 * HOST.std()
    assert mixing.heard_alone(project) == project.sound[0] == SoundSource("host")


def test_mute_solo_gain_and_ranges(shoot):
    project = shoot(ROOM, host=LAPELS[0], guest=LAPELS[1])
    room, host, guest = (source.number for source in project.mix.sources)
    usual = db_of(GUEST, played(project), 5, 8)
    assert db_of(GUEST, played(mixing.set_gain(project, guest, -6)), 5, 8) == pytest.approx(
        usual - 6, abs=0.2
    )
    assert db_of(GUEST, played(mixing.set_muted(project, guest, True)), 5, 8) < usual - 30
    assert np.corrcoef(played(mixing.set_solo(project, host, True))[:, 0], LAPELS[0])[0, 1] > 0.99
    given = mixing.give_range(project, Span(Fraction(4), Fraction(9)), room)
    during = (TIME > 4.1) & (TIME < 8.9)
    assert np.corrcoef(played(given)[during, 0], ROOM[during])[0, 1] > 0.99
    assert mixing.give_range(given, Span(Fraction(0), Fraction(12)), None) == project
    source = project.mix.source(guest)
    heights = lane_waveform(project.camera(source.camera), source, SECONDS)
    assert heights[225:400].mean() > 2 * heights[:200].mean()
    with pytest.raises(EditError, match="gain must be"):
        mixing.set_gain(project, guest, float("nan"))


def test_muting_the_one_source_brings_in_the_next(shoot):
    project = shoot(0.2 * TALK + hiss(2e-3), rec=TALK + hiss(1e-4, 1))
    muted = mixing.set_muted(project, project.mix.takes[0].parts[0].source, True)
    assert db_of(TALK, played(muted), 0, 12) == pytest.approx(db_of(TALK, played(project), 0, 12), abs=1)
    assert db_of(hiss(2e-3), played(muted), 0, 12) > -45


def test_settings_and_cache_keys_survive_saving_and_an_earlier_take(shoot, tmp_path):
    project = shoot(ROOM, host=LAPELS[0], guest=LAPELS[1])
    guest = speaker_at(project.mix, 6)
    assert speaker_name(project.mix, guest) == "Speaker 2"
    project = mixing.name_speaker(mixing.set_gain(project, int(guest), 3), guest, " Ada  L ")
    project = mixing.give_range(project, Span(Fraction(1), Fraction(2)), 1)
    project_file.save(project, tmp_path / "a.cutaway")
    assert project_file.load(tmp_path / "a.cutaway").mix == project.mix

    (clip,) = make_camera("cam", write(tmp_path / "earlier.mov", [0.3 * TALK + hiss(2e-3)])).clips
    cameras = [replace(project.cameras[0], clips=(replace(clip, takes=(1,)), *project.cameras[0].clips))]
    carried = with_setup(project, [*cameras, *project.cameras[1:]], project.timeline, order=[1, 0])
    mixed = with_sound_again(carried, ignore_progress, None)
    for longer in (carried, mixed):
        assert speaker_name(longer.mix, speaker_at(longer.mix, SECONDS + 6)) == "Ada L"
        assert heard(longer, longer.takes[0]) == heard(project, project.takes[0])
        assert played(longer, SECONDS)[500:] == pytest.approx(played(project)[500:], abs=1e-6)
        # Only the camera rolled in the new take. It keeps the gain that matches it to the microphones.
        assert db_of(TALK, played(longer), 0, 4) == pytest.approx(db_of(HOST, played(project), 0, 4), abs=3)
    assert heard(mixing.set_muted(project, int(guest), True), project.takes[0]) != heard(
        project, project.takes[0]
    )


def test_a_project_with_no_mix_keeps_its_one_source_until_it_is_asked(shoot):
    old = replace(shoot(ROOM, host=LAPELS[0], guest=LAPELS[1]), mix=None, sound=(SoundSource("host"),))
    assert with_sound_again(old, ignore_progress, mixing.heard_alone(old)).mix is None
    assert len(with_mix(old, ignore_progress).mix.speakers) == 2
    with pytest.raises(EditError, match="Mix its microphones first"):
        mixing.set_muted(old, 1, True)


def test_a_damaged_mix_is_refused(shoot, tmp_path):
    project = shoot(TALK)
    project_file.save(replace(project, mix=replace(project.mix, sources=())), tmp_path / "a.cutaway")
    with pytest.raises(ProjectError, match="sound mix"):
        project_file.load(tmp_path / "a.cutaway")


def test_a_quiet_microphone_stands_in_for_another_at_full_level(shoot):
    host = LAPELS[0] * (TIME < 8.5)
    sound = played(shoot(host=host, guest=0.3 * LAPELS[1]))
    assert db_of(late(HOST), sound, 9, 12) == pytest.approx(
        db_of(HOST, played(shoot(host=LAPELS[0], guest=LAPELS[1])), 9, 12), abs=3
    )

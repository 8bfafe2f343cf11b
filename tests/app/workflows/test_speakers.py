"""Finding the speakers and their cameras in recorded sound."""

from dataclasses import replace

import numpy as np
import pytest
import typer

from app.base.progress import ignore_progress
from app.cli.speakers import speaker_setup
from app.edit.propose import propose
from app.edit.seating import Basis, seatings
from app.edit.seating_notes import notices
from app.edit.speakers import Follow, Mic
from app.workflows.mixing.mix import with_mix
from app.workflows.speakers.conversations import with_conversations
from benchmarks import rooms
from tests.interviews import SECONDS, heard, recorded, samples


def followed(project, **moves_with):
    return propose(with_conversations(with_mix(project, ignore_progress), samples(project, **moves_with)))


def cameras(project):
    return "".join(shot.camera for shot in project.shots)


@pytest.fixture(scope="module")
def on_two_channels(tmp_path_factory):
    both = np.column_stack([heard(0, -18, 1), heard(-24, -6, 2)])
    return recorded(tmp_path_factory.mktemp("channels"), dict.fromkeys("abw"), {"recorder": both})


@pytest.mark.parametrize("has_lapels", [True, False])
def test_a_camera_s_own_microphone_tells_whom_it_shows(tmp_path, has_lapels):
    sounds = {"w": heard(-9, -9, 3), "a": heard(-20, -15, 4), "b": heard(-3, -8, 5)}
    lapels = {"first": heard(0, -18, 1), "second": heard(-24, -6, 2)} if has_lapels else {}
    project = followed(recorded(tmp_path, sounds, lapels))
    assert cameras(project) == "bababa" and seatings(project)[0].wide == "w"
    cuts = [float(shot.span.start) for shot in project.shots[1:]]
    assert cuts == pytest.approx([4.1, 8.1, 12.1, 16.1, 20.1], abs=0.2)  # Each turn starts 0.2 s later.


def test_movement_tells_where_the_cameras_are_silent(on_two_channels):
    project = followed(on_two_channels, a=1, b=0)
    assert cameras(project) == "bababa"
    assert {seat.basis for seat in seatings(project)[0].seats.values()} == {Basis.MOVEMENT}


def test_the_user_tells_where_nothing_else_does(on_two_channels):
    assert "Nothing tells" in notices(followed(on_two_channels))[0]
    setup = speaker_setup(
        on_two_channels.cameras, Follow.AUTO, ["recorder.wav:left=w", "recorder:1:2=a.mov"], None
    )
    assert cameras(followed(replace(on_two_channels, speaker_setup=setup))) == "wawawa"
    vague = speaker_setup(on_two_channels.cameras, Follow.AUTO, ["recorder=a"], None)
    said = notices(followed(replace(on_two_channels, speaker_setup=vague)))
    assert said[-1].endswith("Choose from recorder:1:1, recorder:1:2.")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (["nobody=a"], "no microphone called nobody. Choose from recorder, recorder:1:1, recorder:1:2"),
        (["a=b"], "no microphone called a"),
        (["recorder:3=a"], "no microphone called recorder:3"),
        (["recorder:1=recorder"], "no camera called recorder. Choose from a, b, w"),
        (["recorder"], "a name and a value"),
        (["recorder:2=a", "recorder:right=b"], "two cameras"),
    ],
)
def test_a_wrong_pair_is_refused_with_the_choices(on_two_channels, given, said):
    with pytest.raises(typer.BadParameter, match=said):
        speaker_setup(on_two_channels.cameras, Follow.AUTO, given, None)


def test_one_presenter_who_walks_between_the_cameras_is_one_speaker(tmp_path):
    nearness = 10 ** (np.sin(np.arange(SECONDS * rooms.RATE) / rooms.RATE * 2 * np.pi / 16) * 4 / 20)
    project = recorded(tmp_path, {"a": heard(-6, -6, 1) * nearness, "b": heard(-6, -6, 2) / nearness})
    assert not followed(project).curves.conversations


def test_a_project_with_no_mix_follows_the_speaker_only_when_asked(on_two_channels):
    seen = samples(on_two_channels, a=0, b=1)
    assert with_conversations(on_two_channels, seen) == on_two_channels
    asked = replace(on_two_channels, speaker_setup=speaker_setup((), Follow.SPEAKER, None, None))
    assert seatings(with_conversations(asked, seen))[0].camera_of(Mic("recorder", 0, 1)) == "b"

"""Following the speaker, from hand-made evidence."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from app.edit import operations, project_file, shoot
from app.edit.curves import Fault
from app.edit.mix import Mix, Source
from app.edit.propose import propose
from app.edit.rules import broken_rule
from app.edit.seating import seatings
from app.edit.seating_notes import notices
from app.edit.speakers import Conversation, Follow, Mic, Speaker, SpeakerSetup
from app.edit.switching import ViewTaste
from tests.app.edit.angles.hand_made import cut, in_takes, share, shots, span
from tests.app.edit.takes import random_shoot, randomly_edited

ANNA, BEN = Mic("anna"), Mic("ben")
TURNS = (0, 9, 20.5, 30), (10, 20)


def speakers(anna, ben, hint=4.0, cameras=("left", "right")):
    return tuple(
        Speaker(mic, speech, frozendict(zip(cameras, (sign * hint, -sign * hint), strict=True)))
        for mic, speech, sign in ((ANNA, anna, 1), (BEN, ben, -1))
    )


def with_talks(project, *talks):
    return propose(replace(project, curves=replace(project.curves, conversations=talks)))


def talk(anna, ben, seconds=30, cameras=("left", "right", "wide"), hint=4.0, moving=(), **fields):
    project = cut(dict.fromkeys(cameras, 0.0), seconds, **fields)
    return with_talks(project, Conversation(0, speakers(anna, ben, hint, cameras[:2]), moving))


def corrected(project, *correction):
    return propose(replace(project, speaker_setup=project.speaker_setup.corrected(*correction)))


def test_the_cut_comes_just_before_each_speaker_and_ignores_a_remark():
    project = talk((0, 9, 14, 14.6, 20.6, 30), (4, 4.5, 10, 20))
    assert shots(project) == [("left", 9.8), ("right", 20.4), ("left", 30)]
    assert [shot.reason for shot in project.shots][:2] == ["Speaker 1 is speaking.", "Speaker 2 is speaking."]


def test_a_reason_has_the_name_that_the_user_gave():
    project = talk(*TURNS, mix=Mix((Source(1, "anna", speaker="Anna"),)))
    assert project.shots[0].reason == "Anna is speaking."


def test_crosstalk_quick_exchanges_and_lulls_go_wide():
    project = talk((0, 10, 21.6, 23, 24.8, 26.2), (6, 21.4, 23.2, 24.6, 26.4, 35), 50)
    assert shots(project) == [
        ("left", 5.8),
        ("wide", 9.8),
        ("right", 21.4),
        ("wide", 26.2),
        ("right", 36),
        ("wide", 50),
    ]
    assert [shot.reason for shot in project.shots if shot.camera == "wide"] == [
        "Speaker 1 and Speaker 2 speak at once.",
        "A quick exchange between Speaker 1 and Speaker 2.",
        "Nobody is speaking.",
    ]


@pytest.mark.parametrize(
    ("cameras", "relief"), [(("left", "right", "wide"), "wide"), (("left", "right"), "right")]
)
def test_a_long_answer_is_broken_at_a_pause(cameras, relief):
    project = talk((0, 50), (50.2, 60), 60, cameras, pauses=(7.0, 22.0, 25.2, 40.0))
    assert shots(project) == [("left", 22), (relief, 25.2), ("left", 50), ("right", 60)]
    assert "breaks up a long answer by Speaker 1" in project.shots[1].reason


def test_a_camera_with_a_fault_or_not_rolling_is_passed_over():
    project = talk(*TURNS, faults={"left": [Fault(span(3, 6), "covered")]}, starts={"right": 14})
    assert shots(project)[:5] == [("left", 3), ("wide", 6), ("left", 9.8), ("wide", 14), ("right", 20.32)]
    assert project.shots[1].reason == "Speaker 1 is speaking. left is covered."
    assert "right" not in (project.shots[1].angle.runner_up, project.shots[3].angle.runner_up)


def test_locks_shares_and_pace_count():
    project = talk(*TURNS)
    assert ("wide", 16) in shots(propose(operations.choose_camera(project, span(12, 16), "wide")))
    tastes = [ViewTaste(shares=frozendict(wide=amount)) for amount in (0, 0.4, 1)]
    wide = [
        share(talk((0, 25), (26, 50), 50, view_taste=taste, pauses=(9.0, 35.0)), "wide") for taste in tastes
    ]
    assert wide[0] == 0 and 0.2 < wide[1] < 0.8 and wide[2] == 1
    brief = (0, 14, 17.4, 30), (14.2, 17.2)
    assert [len(talk(*brief, view_taste=ViewTaste(pace)).shots) for pace in (6, 20)] == [3, 1]


def test_weak_evidence_is_called_so():
    guessed = talk(*TURNS, hint=1.8)
    assert "is a guess" in guessed.shots[0].reason and guessed.shots[0].angle.confidence < 0.5
    assert "only a guess" in notices(guessed)[0]
    unknown = talk(*TURNS, hint=0.3)
    assert unknown.angles == with_talks(unknown).angles
    assert notices(unknown)[0].startswith("Nothing tells which camera shows whom")


def test_a_helper_who_says_little_leaves_a_how_to_as_it_was_unless_the_user_asks():
    project = talk((0, 12, 16, 30), (12.5, 15.5), cameras=("head", "tripod"), moving=("head",))
    assert project.angles == with_talks(project).angles
    asked = propose(replace(project, speaker_setup=SpeakerSetup(Follow.SPEAKER)))
    assert [shot.camera for shot in asked.shots] == ["head", "tripod", "head"]
    refused = talk(*TURNS, speaker_setup=SpeakerSetup(Follow.WORK))
    assert refused.angles == with_talks(refused).angles


def test_a_correction_swaps_two_people_and_survives_renaming_and_saving(tmp_path):
    project = corrected(talk(*TURNS), ANNA, "right")
    assert [shot.camera for shot in project.shots] == ["right", "left", "right"]
    project = shoot.rename_camera(shoot.rename_camera(project, "right", "B"), "anna", "lapel")
    project_file.save(project, tmp_path / "talk.cutaway")
    opened = project_file.load(tmp_path / "talk.cutaway")
    assert opened.speaker_setup == project.speaker_setup
    assert opened.curves.conversations == project.curves.conversations
    assert [shot.camera for shot in propose(opened).shots] == ["B", "left", "B"]


def test_each_take_is_paired_among_its_own_cameras():
    project = cut(dict.fromkeys(("left", "right", "spare"), 0.0), 60, takes=(0, 30, 60))
    left, right, spare = project.cameras
    cameras = left, in_takes("right", 0, 30), replace(spare, clips=spare.clips[1:])
    talks = Conversation(0, speakers(*TURNS)), Conversation(1, speakers(*TURNS, cameras=("left", "spare")))
    project = corrected(with_talks(replace(project, cameras=cameras), *talks), BEN, right.name)
    assert [seating.camera_of(BEN) for seating in seatings(project).values()] == ["right", "spare"]
    project = corrected(project, BEN, "left", 1)
    assert [seating.camera_of(ANNA) for seating in seatings(project).values()] == ["left", "spare"]


@pytest.mark.parametrize("seed", range(25))
def test_any_conversation_keeps_the_rules_and_the_locks(seed):
    random = Random(seed)
    project = randomly_edited(randomly_edited(random_shoot(random), random), random)

    def speaker(mic, seconds):
        speech = sorted(random.uniform(0, seconds) for _ in range(2 * random.randrange(1, 9)))
        return Speaker(
            mic, tuple(speech), frozendict({c.name: random.uniform(-5, 5) for c in project.cameras})
        )

    talks = [
        Conversation(take, (speaker(ANNA, float(whole.duration)), speaker(BEN, float(whole.duration))))
        for take, whole in project.takes.items()
    ]
    followed = with_talks(project, *talks)
    assert broken_rule(followed) is None
    assert all(a.span.end <= b.span.start for a, b in pairwise(followed.angles))
    assert {a for a in propose(project).angles if a.status.locked} == {
        a for a in followed.angles if a.status.locked
    }

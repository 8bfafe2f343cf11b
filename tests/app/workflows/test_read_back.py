"""An edit that was finished elsewhere comes back as the user's own decisions."""

# ruff: noqa: F811 - The `take` fixture is imported, and then named as a parameter.

import random
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from xml.etree import ElementTree

import opentimelineio as otio
import pytest

from app.base.errors import CutawayError
from app.base.time import Span
from app.edit.decisions import Status
from app.edit.propose import propose
from app.edit.rules import broken_rule
from app.edit.shoot import bring_back
from app.workflows.export import TIMELINES
from app.workflows.read_back import read_back
from tests.app.edit.takes import random_project, random_shoot, randomly_arranged
from tests.app.interchange.conftest import RATES, notices, take, written  # noqa: F401
from tests.footage import make_clip, make_project

SEEDS = [*range(8), 40]  # In the last, a repeat runs past the end of its first use.


def read(project, path):
    events = []
    edited = read_back(project, path, on_progress=events.append)
    assert broken_rule(edited) is None
    return edited, notices(events)


def cut(project):
    rate = project.timeline.rate
    return [(shot.span.start * rate, shot.span.end * rate, shot.camera) for shot in project.shots]


@pytest.mark.parametrize("suffix", [".otio", ".xml"])
@pytest.mark.parametrize("name", RATES)
def test_an_unchanged_timeline_accepts_the_cut(take, tmp_path, name, suffix):
    project = replace(take(name), length=Fraction(5))
    edited, said = read(project, written(project, tmp_path / f"cut{suffix}"))
    assert cut(edited) == cut(project) and not said
    assert {d.status for shot in edited.shots for d in (shot.angle, shot.keep)} == {Status.ACCEPTED}
    assert edited.angle_at(Fraction(0)).status is Status.SUGGESTED, "nobody has seen what was left out"


@pytest.mark.parametrize("suffix", [".otio", ".xml"])
def test_other_rates_and_drift_come_back_without_false_jumps(tmp_path, suffix):
    files = {"a": make_clip(tmp_path / "a.mp4", 4, rate=50), "b": make_clip(tmp_path / "b.mp4", 3, rate=24)}
    angles = [(start / 100, start / 100 + 0.14, "b") for start in range(60, 320, 26)]
    project = make_project(files, offsets={"b": 0.513}, drifts={"b": 250}, angles=angles, keeps=[(0.86, 3.9)])
    assert cut(read(project, written(project, tmp_path / f"cut{suffix}"))[0]) == cut(project)


def test_switching_an_angle_in_fcp7_xml_is_an_override(take, tmp_path):
    project = take("29.97 drop")
    path = written(project, tmp_path / "cut.xml")
    tree = ElementTree.parse(path)
    tree.findall(".//video/track")[1][-1].find("enabled").text = "TRUE"
    for url in tree.iter("pathurl"):  # As if it had been edited on another machine.
        url.text = "file://localhost/D%3a/Footage/" + url.text.rpartition("/")[2].replace("e%CC%81", "%C3%A9")
    tree.write(path, "utf-16")
    edited, _ = read(project, path)
    assert cut(edited) == [*cut(project)[:-2], (30, 60, "head")]
    assert [shot.status for shot in edited.shots[-2:]] == [Status.ACCEPTED, Status.OVERRIDDEN]


@pytest.mark.parametrize(("suffix", "adapter"), [(".otio", "otio_json"), (".xml", "fcp_xml")])
def test_trims_transitions_titles_and_repeats_from_another_writer(take, tmp_path, suffix, adapter):
    project = replace(take("25"), length=Fraction(6))
    timeline = otio.adapters.read_from_file(str(written(project, tmp_path / "cut.otio")))
    track, frames = timeline.video_tracks()[0], lambda count: otio.opentime.RationalTime(count, 25)
    del track[0:3]
    track[0].source_range = otio.opentime.TimeRange(frames(70), frames(20))
    track.insert(
        1, otio.schema.Transition(transition_type="SMPTE_Dissolve", in_offset=frames(4), out_offset=frames(4))
    )
    track.append(track[-1].deepcopy())
    track[-1].name = "again"
    title = track[-1].deepcopy()
    title.media_reference.target_url = "file:///title.png"
    timeline.tracks.append(otio.schema.Track(children=[title]))
    otio.adapters.write_to_file(timeline, str(tmp_path / f"edited{suffix}"), adapter)

    edited, said = read(project, tmp_path / f"edited{suffix}")
    assert cut(edited) == [(170, 190, "front <1>"), *cut(project)[-3:], cut(project)[-1]]
    assert [keep.status for keep in edited.keeps] == [Status.OVERRIDDEN, Status.ACCEPTED, Status.OVERRIDDEN]
    assert [keep.repeat for keep in edited.keeps] == [False, False, True]
    assert edited.drops == tuple(Span(Fraction(a, 25), Fraction(b, 25)) for a, b in [(90, 170), (190, 195)])
    assert edited.length == Fraction(80, 25)
    assert len(said) == 1 and "title.png" in said[0]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("a.xml", lambda text: text[:900], "not well-formed"),
        ("a.xml", lambda text: "<fcpxml/>", "it is FCPXML"),
        ("a.xml", lambda text: text.replace("<start>0<", "<start>soon<"), "no number for its start"),
        ("a.xml", lambda text: text.replace("<timebase>25<", "<timebase>0<"), "rate 0"),
        (
            "a.xml",
            lambda text: text.replace("</pathurl>", ".old</pathurl>"),
            "none of this project's footage",
        ),
        ("a.otio", lambda text: text[:900], "as a timeline"),
        ("a.otio", lambda text: "[]", "exactly one timeline"),
        ("a.otio", lambda text: text.replace('"rate": 25.0', '"rate": 0.0'), "as a timeline"),
        ("a.edl", lambda text: text, "does not end in .otio or .xml"),
    ],
)
def test_bad_timelines_are_refused_by_name(take, tmp_path, name, change, message):
    path = written(take("25"), tmp_path / name)
    path.write_text(change(path.read_text("utf-8")), "utf-8")
    with pytest.raises(CutawayError, match=message) as raised:
        read(take("25"), path)
    assert name in str(raised.value)


def write_timeline(project, path):
    """With no look at the sources, which a random project lacks."""
    path.write_text(TIMELINES[path.suffix]()(project, "cut"), "utf-8")
    return path


def arranged(seed):
    chance = random.Random(seed)
    project = random_shoot(chance) if seed % 3 else random_project(chance)
    for _ in range(12):
        project = randomly_arranged(project, chance)
    return project, chance


def played(project):
    return [(shot.span, shot.frames, shot.camera, shot.speed) for shot in project.shots]


@pytest.mark.parametrize("suffix", [".otio", ".xml"])
def test_a_round_trip_changes_no_speed_repeat_or_order(tmp_path, suffix):
    for seed in SEEDS:
        if (project := arranged(seed)[0]).shots:
            edited, said = read(project, write_timeline(project, tmp_path / f"cut{suffix}"))
            assert (played(edited), said) == (played(project), []), seed
            keeps = tuple(
                replace(a, status=b.status) for a, b in zip(edited.keeps, project.keeps, strict=True)
            )
            assert replace(edited, keeps=keeps, angles=project.angles) == project, seed


@pytest.mark.parametrize("suffix", [".otio", ".xml"])
def test_any_other_film_of_the_footage_comes_back_and_survives_a_proposal(tmp_path, suffix):
    for seed in SEEDS:
        project, chance = arranged(seed)
        other = reduce(bring_back, project.left_out, project)
        for _ in range(6):
            other = randomly_arranged(other, chance)
        if other.shots:
            edited, _ = read(project, write_timeline(other, tmp_path / f"cut{suffix}"))
            rate = project.timeline.rate
            assert abs(edited.output_duration - other.output_duration) <= 1 / rate, seed
            for shot in (shot for shot in other.shots if len(shot.frames) > 4):
                found = edited.shot_playing(middle := shot.frames[len(shot.frames) // 2] / rate)
                assert edited.camera(found.camera).clips == other.camera(shot.camera).clips, seed
                assert found.speed == shot.speed, seed
                assert (
                    abs(found.to_take_time(middle) - shot.to_take_time(middle))
                    <= 2 * max(shot.speed, 1) / rate
                ), seed
            locked = [(keep.span, keep.speed) for keep in edited.keeps if keep.status.locked]
            assert [
                one for keep in propose(edited).keeps if (one := (keep.span, keep.speed)) in locked
            ] == locked, seed


@pytest.mark.parametrize(("given", "speed"), [(0.333333, Fraction(1, 3)), (20, 8), (-1, 1), (0, 1)])
def test_a_speed_from_an_editor_is_taken_or_named(take, tmp_path, given, speed):
    path = written(take("25"), tmp_path / "cut.otio")
    timeline = otio.adapters.read_from_file(str(path))
    timeline.video_tracks()[0][-1].effects.append(otio.schema.LinearTimeWarp(time_scalar=given))
    otio.adapters.write_to_file(timeline, str(path))
    edited, said = read(take("25"), path)
    assert (edited.shot_playing(Fraction(145, 25)).span.start, edited.shots[-1].speed) == (2, speed)
    assert [f"speed of {given} at 0:05.8" in notice for notice in said] == [True] * (speed >= 1)

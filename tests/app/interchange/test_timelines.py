"""Other people's readers find the cut that Cutaway exports, to the frame."""

import subprocess
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import opentimelineio as otio
import pytest

from app.base.errors import OutputError
from app.base.time import Span
from app.edit.decisions import Angle, Keep
from app.edit.project import SoundSource, Timeline
from app.interchange.timecode import label
from tests.app.interchange.conftest import RATES, REASON_WRITTEN, written
from tests.app.media.checks import finished
from tests.footage import data_folder, make_clip, make_project, noise, stamps

# Each frame of the fixture's cut, as the file's index in the project and the frame within that file.
PICTURE = [(0, 90, 100), (1, 0, 40), (2, 120, 140), (1, 60, 95), (0, 10, 30), (2, 10, 30), (0, 50, 60)]
SOUND = [(0, 90, 100), (1, 0, 30), (3, 0, 60), (1, 90, 95), (0, 10, 60)]


def expected(project, pieces, first_label):
    paths = [media.path for media in project.media]
    return [
        (paths[file], n + first_label * (file == 0)) for file, start, end in pieces for n in range(start, end)
    ]


def path_of(url):
    return Path(unquote(urlsplit(url).path) if url.startswith("file:") else url)


def frames_in(tracks, rate, path=lambda clip: path_of(clip.media_reference.target_url)):
    """What the tracks show or play at each frame. No two may have something at once."""
    found = {}
    for track in tracks:
        at = 0
        for item in track:
            start, count = (
                round(t.to_seconds() * rate) for t in (item.source_range.start_time, item.duration())
            )
            if isinstance(item, otio.schema.Clip) and item.name != "off":
                assert not found.keys() & range(at, at + count)
                found |= {at + n: (path(item), start + n) for n in range(count)}
            at += count
    return [found.get(n) for n in range(max(found) + 1)]


def marker_names(timeline):
    return [
        marker.name.strip() for clip in timeline.video_tracks()[0].find_clips() for marker in clip.markers
    ]


def test_the_expected_cut_is_the_exported_video(take, tmp_path):
    video = stamps(written(take("29.97"), tmp_path / "cut.mp4"))
    assert video == [
        (file // 2, n + 100 * (file == 1)) for file, start, end in PICTURE for n in range(start, end)
    ]


@pytest.mark.parametrize("name", RATES)
def test_otio(take, tmp_path, name):
    project, (rate, _, first) = take(name), RATES[name]
    timeline = otio.adapters.read_from_file(str(written(project, tmp_path / "cut.otio")))
    assert frames_in(timeline.video_tracks(), rate) == expected(project, PICTURE, first)
    assert frames_in(timeline.audio_tracks(), rate) == expected(project, SOUND, first)
    assert set(marker_names(timeline)) == {REASON_WRITTEN.strip(), "Mine"}
    available = timeline.video_tracks()[0][0].available_range()
    assert (available.start_time.value, available.duration.value) == (first, 100)
    assert available.duration.rate == float(rate)


@pytest.mark.parametrize("name", RATES)
def test_fcp7(take, tmp_path, name):
    project, (rate, first_label, first) = take(name), RATES[name]
    root = ElementTree.parse(written(project, tmp_path / "cut.xml")).getroot()
    off = [clip for clip in root.iter("clipitem") if clip.findtext("enabled") == "FALSE"]
    for clip in off:
        clip.find("name").text = "off"
    timeline = otio.adapters.read_from_string(ElementTree.tostring(root, "unicode"), "fcp_xml")
    assert frames_in(timeline.video_tracks(), rate) == expected(project, PICTURE, first)
    assert frames_in(timeline.audio_tracks(), rate) == expected(project, SOUND, first)
    assert marker_names(timeline)[0] == REASON_WRITTEN.strip()
    assert len(timeline.video_tracks()) == 2 and len(off) == 6
    assert len(root.findall("sequence/media/audio/track")) == 3, "one for mono, and two for stereo"
    assert root.findtext("sequence/media/video/format/samplecharacteristics/width") == "96"
    files = [file for file in root.iter("file") if len(file)]
    assert sorted(int(file.findtext("duration")) for file in files) == [60, 100, 100, 150]
    assert files[0].findtext("timecode/string") == first_label


@pytest.mark.parametrize("name", RATES)
def test_edl(take, tmp_path, name):
    project, (rate, _, first) = take(name), RATES[name]
    text = written(project, tmp_path / "cut.edl").read_text("utf-8")
    timeline = otio.adapters.read_from_string(text, "cmx_3600", rate=float(rate))
    assert frames_in(timeline.video_tracks(), rate) == expected(project, PICTURE, first)
    assert frames_in(timeline.audio_tracks()[:1], rate) == expected(project, SOUND, first)
    lines = text.splitlines()
    assert lines[:2] == ["TITLE: cut", "FCM: DROP FRAME" if "drop" in name else "FCM: NON-DROP FRAME"]
    assert sum(line.startswith("FCM") for line in lines) == 1
    assert {line.split()[1] for line in lines if line[:3].isdigit()} == {
        "CREME110",
        "CREME2",
        "HEADE",
        "MONO",
    }


def seconds(element, name):
    return Fraction(element.get(name, "0s").removesuffix("s"))


def multicam_frames(root, kind, rate):
    """Follows each clip to its angle and on to the asset, as Apple's reference describes."""
    urls = {asset.get("id"): asset.find("media-rep").get("src") for asset in root.iter("asset")}
    angles = {angle.get("angleID"): angle for angle in root.iter("mc-angle")}
    found = []
    for clip in root.iter("mc-clip"):
        assert seconds(clip, "offset") * rate == len(found)
        (source,) = (one for one in clip.iter("mc-source") if one.get("srcEnable") in ("all", kind))
        for n in range(int(seconds(clip, "duration") * rate)):
            time = seconds(clip, "start") + n / rate
            (part,) = (
                p
                for p in angles[source.get("angleID")]
                if 0 <= time - seconds(p, "offset") < seconds(p, "duration")
            )
            found.append(
                (
                    path_of(urls[part.get("ref")]),
                    (seconds(part, "start") + time - seconds(part, "offset")) * rate,
                )
            )
    return found


@pytest.mark.parametrize("name", RATES)
def test_fcpxml_multicam(take, tmp_path, name):
    project, (rate, _, first) = take(name), RATES[name]
    root = ElementTree.parse(written(project, tmp_path / "cut.fcpxml")).getroot()
    assert multicam_frames(root, "video", rate) == expected(project, PICTURE, first)
    assert multicam_frames(root, "audio", rate) == expected(project, SOUND, first)
    assert [angle.get("name") for angle in root.iter("mc-angle")] == ["front <1>", "head", "recorder"]
    assert root.find(".//mc-angle/asset-clip").get("tcFormat") == ("DF" if "drop" in name else "NDF")
    asset = root.find(".//asset")
    assert (seconds(asset, "start") * rate, seconds(asset, "duration") * rate) == (first, 100)
    assert {marker.get("value") for marker in root.iter("marker")} == {REASON_WRITTEN, "Mine"}


@pytest.mark.parametrize("name", RATES)
@pytest.mark.filterwarnings("ignore:Testing an element's truth value")  # Inside OpenTimelineIO's reader.
def test_fcpxml_flat(take, tmp_path, monkeypatch, name):
    project, (rate, _, first) = take(name), RATES[name]
    text = written(finished(project, flat=True), tmp_path / "cut.fcpxml").read_text("utf-8")
    # This reader truncates 23.976 to 23 and frames towards zero, and knows files only by their clips' names.
    adapter = otio.adapters.from_name("fcpx_xml").module()
    monkeypatch.setattr(adapter.FcpxXml, "_format_frame_rate", lambda *_: float(rate))
    monkeypatch.setattr(
        adapter,
        "to_rational_time",
        lambda time, _: otio.opentime.RationalTime(float(Fraction((time or "0s")[:-1]) * rate), float(rate)),
    )
    monkeypatch.setattr(
        adapter.FcpxXml, "_number_of_frames", lambda _, time, __: round(Fraction((time or "0s")[:-1]) * rate)
    )
    (timeline,) = otio.adapters.read_from_string(text, "fcpx_xml")
    lanes = {track.name: [track] for track in timeline.tracks}
    paths = {media.path.stem: media.path for media in project.media}
    assert frames_in(lanes["0"], rate, lambda clip: paths[clip.name]) == expected(project, PICTURE, first)
    root = ElementTree.fromstring(text)
    heard = []
    for clip in root.find(".//spine"):
        for sound in (
            [clip] if clip.get("srcEnable") is None and clip.get("audioRole") else clip.findall("asset-clip")
        ):
            within = 0 if sound is clip else seconds(sound, "offset") - seconds(clip, "start")
            assert (seconds(clip, "offset") + within) * rate == len(heard)
            start, count = (int(seconds(sound, key) * rate) for key in ("start", "duration"))
            heard += [(paths[sound.get("name")], start + n) for n in range(count)]
    assert heard == expected(project, SOUND, first)


@pytest.fixture(scope="module")
def mixed_take(tmp_path_factory):
    """Two rates, a second sound track, a gain, and a frame that is filled."""
    folder = tmp_path_factory.mktemp("mixed")
    files = {
        "a": make_clip(folder / "a.mov", 4, rate=25, sound=noise(4), options="-map 0 -map 1 -map 1"),
        "b": make_clip(folder / "b.mov", 3, rate="60000/1001", options="-timecode '10:00:00;00'"),
    }
    project = make_project(
        files, offsets={"b": 0.5}, angles=[(1.48, 3, "b")], sound=[SoundSource("a", 1, -3.0)]
    )
    return replace(project, timeline=replace(project.timeline, fill=True))


def test_fcpxml_is_valid_by_apples_dtd(take, mixed_take, tmp_path):
    dtd = data_folder() / "formats" / "fcpxml-1.10.dtd"
    projects = [
        finished(project, flat=flat) for project in (*map(take, RATES), mixed_take) for flat in (False, True)
    ]
    paths = [written(project, tmp_path / f"{number}.fcpxml") for number, project in enumerate(projects)]
    done = subprocess.run(["xmllint", "--noout", "--dtdvalid", dtd, *paths], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_camera_at_another_rate_keeps_its_own_timecode(mixed_take, tmp_path):
    root = ElementTree.parse(written(mixed_take, tmp_path / "cut.fcpxml")).getroot()
    assert {one.get("frameDuration") for one in root.iter("format")} == {"1/25s", "1001/60000s"}
    assert [(s.get("srcCh"), s.get("active")) for s in root.iter("audio-channel-source")] == [
        ("1", "0"),
        ("2", "1"),
    ]
    clip = otio.adapters.read_from_file(str(written(mixed_take, tmp_path / "cut.otio"))).video_tracks()[0][1]
    assert clip.source_range.start_time.to_timecode() == "10:00:00;59"
    assert clip.duration().to_seconds() == pytest.approx(1.52)
    assert (
        "10:00:01:00 10:00:02:13 00:00:01:12 00:00:03:00"
        in written(mixed_take, tmp_path / "cut.edl").read_text()
    )


def lengthened(project, seconds, drift_ppm=0.0):
    """The project's first file, as if it ran that long."""
    camera, whole = project.cameras[0], Span(Fraction(0), Fraction(seconds))
    clip = replace(
        camera.clips[0], media=replace(camera.clips[0].media, duration=whole.end + 1), drift_ppm=drift_ppm
    )
    cameras = (replace(camera, clips=(clip,)), project.cameras[-1])
    return replace(
        project, cameras=cameras, sound=(), angles=(Angle(whole, camera.name),), keeps=(Keep(whole),)
    )


def test_an_hour_of_drift_stays_within_a_frame(take, tmp_path):
    project = lengthened(take("25"), 3600, drift_ppm=273)
    timeline = otio.adapters.read_from_file(str(written(project, tmp_path / "cut.otio")))
    shown = frames_in(timeline.video_tracks(), 25)
    assert len(shown) == 90000
    assert max(abs(frame - 900000 - n / 1.000273) for n, (_, frame) in enumerate(shown)) <= 1


def test_what_a_format_cannot_hold_is_refused_by_name(take, tmp_path):
    project = lengthened(take("25"), 2000)
    keeps = tuple(Keep(Span(Fraction(2 * n), Fraction(2 * n + 1))) for n in range(1000))
    with pytest.raises(OutputError, match=r"cut\.edl.*at most 999 events.*needs 1000.*\.fcpxml"):
        written(replace(project, keeps=keeps), tmp_path / "cut.edl")
    with pytest.raises(OutputError, match=r"cut\.xml.*12\.5 frames.*\.otio"):
        written(replace(project, timeline=Timeline(Fraction(25, 2), 96, 64)), tmp_path / "cut.xml")
    assert not list(tmp_path.iterdir())
    assert "\n999  " in written(replace(project, keeps=keeps[1:]), tmp_path / "cut.edl").read_text("utf-8")


@pytest.mark.parametrize("rate", [Fraction(30000, 1001), Fraction(60000, 1001)])
def test_drop_frame_labels_agree_with_opentimelineio(rate):
    for frame in [*range(1790, 1810), *range(3590, 3610), *range(17975, 17990), *range(0, 2_000_000, 7919)]:
        assert label(frame, rate, drop=True) == otio.opentime.RationalTime(frame, float(rate)).to_timecode(
            float(rate), True
        )

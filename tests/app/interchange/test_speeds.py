"""Every timeline format agrees with the video on speeds, repeats and takes.

OpenTimelineIO reads the OTIO and the EDL. Its XML readers know no speeds, so those formats are followed here.
"""

import math
import random
import re
import subprocess
from dataclasses import replace
from fractions import Fraction
from functools import partial
from xml.etree import ElementTree

import numpy as np
import opentimelineio as otio
import pytest

from app.base.time import Span
from app.edit.decisions import Keep
from app.edit.project import Marker
from app.interchange import edl, fcp7, fcpxml
from app.interchange import otio as otio_format
from tests.app.interchange.conftest import RATES
from tests.app.interchange.test_timelines import path_of, seconds
from tests.app.media.checks import finished
from tests.app.media.export.random_films import shared_films
from tests.footage import data_folder

# Each reader gives, for each frame that has a picture or a sound, the file's name and the source time.
# Under "marker", it gives the frames of the markers that are called "Mine".


def by_opentimelineio(text, rate, adapter, /, **options):
    timeline = otio.adapters.read_from_string(text, adapter, **options)
    found = {"video": {}, "audio": {}, "marker": set()}
    for track in timeline.tracks:
        for clip in track.find_clips():
            speed = math.prod(effect.time_scalar for effect in clip.effects)
            place, start = clip.range_in_parent(), clip.source_range.start_time.to_seconds()
            first, count = (round(time.to_seconds() * rate) for time in (place.start_time, place.duration))
            if track.source_range:  # Where an EDL's track starts late.
                first -= round(track.source_range.start_time.to_seconds() * rate)
            name = path_of(clip.media_reference.target_url).stem
            found[track.kind.lower()] |= {first + n: (name, start + n * speed / rate) for n in range(count)}
            for time in (marker.marked_range.start_time for marker in clip.markers if marker.name == "Mine"):
                found["marker"].add(round(clip.transformed_time(time, track).to_seconds() * rate))
    return found


def read_otio(project, rate):
    return by_opentimelineio(otio_format.write(project, "cut"), rate, "otio_json")


def read_edl(project, rate):
    """OpenTimelineIO passes over a marker with drop-frame timecode."""
    text = edl.write(project, "cut")
    markers = {
        otio.opentime.from_timecode(time, float(rate)).value
        for time in re.findall(r"LOC: (\S+) BLUE +Mine", text)
    }
    return by_opentimelineio(text, rate, "cmx_3600", rate=float(rate)) | {"marker": markers}


def read_fcp7(project, rate):
    root, found = (
        ElementTree.fromstring(fcp7.write(project, "cut")),
        {"video": {}, "audio": {}, "marker": set()},
    )
    for kind in ("video", "audio"):
        for clip in root.iterfind(f"sequence/media/{kind}/track/clipitem[enabled='TRUE']"):
            start, end, first, out, length = (
                int(clip.findtext(tag)) for tag in ("start", "end", "in", "out", "duration")
            )
            assert end - start == out - first and out <= length
            speed = float(clip.findtext(".//parameter[parameterid='speed']/value", "100")) / 100
            graph = [[float(key.findtext(tag)) for tag in ("when", "value")] for key in clip.iter("keyframe")]
            for n in range(end - start):
                frame = np.interp(first + n, *zip(*graph, strict=True)) if graph else first + n
                assert abs(frame - (first + n) * speed) <= max(speed, 1), (
                    "for a reader that ignores the graph"
                )
                found[kind][start + n] = clip.findtext("name").removesuffix(".mov"), frame / rate
            found["marker"] |= {
                start + int(one.findtext("in")) - first for one in clip.iterfind("marker[name='Mine']")
            }
    return found


def unmapped(clip, time):
    """From the clip's retimed clock to that of its source."""
    if not (
        points := [(seconds(one, "time"), seconds(one, "value")) for one in clip.iterfind("timeMap/timept")]
    ):
        return time
    (start, first), (end, last) = points
    assert start <= time < end
    return first + (time - start) * (last - first) / (end - start)


def read_fcpxml(project, rate, *, flat):
    root = ElementTree.fromstring(fcpxml.write(finished(project, flat=flat), "cut"))
    angles, found = (
        {one.get("angleID"): one for one in root.iter("mc-angle")},
        {"video": {}, "audio": {}, "marker": set()},
    )

    def follow(clip, offset):
        zero = offset - seconds(clip, "start")
        for frame in range(int(offset * rate), int((offset + seconds(clip, "duration")) * rate)):
            time = unmapped(clip, frame / rate - zero)
            for kind in ("video", "audio"):
                if (
                    clip.tag == "asset-clip"
                    and clip.get("srcEnable", kind) == kind
                    and (kind == "video" or clip.get("audioRole"))
                ):
                    found[kind][frame] = clip.get("name"), time
                for source in (
                    one for one in clip.iterfind("mc-source") if one.get("srcEnable") in (kind, "all")
                ):
                    (part,) = (
                        p
                        for p in angles[source.get("angleID")]
                        if 0 <= time - seconds(p, "offset") < seconds(p, "duration")
                    )
                    found[kind][frame] = (
                        part.get("name"),
                        seconds(part, "start") + time - seconds(part, "offset"),
                    )
        found["marker"] |= {
            round((zero + seconds(one, "start")) * rate) for one in clip.iterfind("marker[@value='Mine']")
        }
        for anchored in clip.iterfind("asset-clip"):
            follow(anchored, zero + seconds(anchored, "offset"))

    for clip in root.find(".//spine"):
        follow(clip, seconds(clip, "offset"))
    return found


READERS = {
    "otio": read_otio,
    "edl": read_edl,
    "fcp7": read_fcp7,
    "multicam": partial(read_fcpxml, flat=False),
    "flat": partial(read_fcpxml, flat=True),
}


@pytest.mark.parametrize("name", READERS)
def test_random_films(tmp_path_factory, name):
    films = shared_films(tmp_path_factory)
    for seed in range(12):
        project = films.film(random.Random(seed))
        rate, stamps = project.timeline.rate, films.expected(project)
        found, frame = READERS[name](project, rate), 0
        assert sorted(found["video"]) == list(range(len(stamps)))
        for file, span, speed, count in films.shots(project):
            for n in range(frame, frame + count):
                # A source frame may be shown for all of its length, and a start is rounded to the timeline's.
                slack = float(1 / min(file.rate, rate) + 1 / rate)
                assert found["video"][n] == (
                    f"{file.camera}{file.take}",
                    pytest.approx(stamps[n][1] / file.rate, abs=slack),
                ), (seed, n)
                heard = span.start + (n - frame) * speed / rate - project.takes[file.take].start
                wanted = (f"a{file.take}", pytest.approx(heard, abs=2.5 / rate)) if speed <= 2 else None
                assert found["audio"].get(n) == wanted, (seed, n)
            frame += count


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("rate_name", ["25", "29.97 drop"])
def test_a_marker_is_on_its_moment_in_each_use_and_timecode_is_not_retimed(take, name, rate_name):
    rate, _, first = RATES[rate_name]
    keeps = [Keep(Span(60 / rate, 92 / rate), speed=Fraction(s), repeat=s != 1) for s in (1, "1/4", 8)]
    project = replace(take(rate_name), keeps=tuple(keeps), markers=(Marker(76 / rate, "Mine"),))
    found = READERS[name](project, rate)
    assert found["marker"] == {16, 32 + 64, 160 + 2}
    start = 0 if name == "fcp7" else first  # FCP7 XML counts from the file's first frame.
    assert [found["video"][n][1] * rate - start for n in (16, 96, 162)] == pytest.approx([76] * 3, abs=0.2)


def test_fcpxml_is_valid_by_apples_dtd(tmp_path_factory, tmp_path):
    dtd, films = data_folder() / "formats" / "fcpxml-1.10.dtd", shared_films(tmp_path_factory)
    for seed in range(8):
        project = finished(films.film(random.Random(seed)), flat=seed % 2 == 1)
        (tmp_path / f"{seed}.fcpxml").write_text(fcpxml.write(project, "cut"), "utf-8")
    done = subprocess.run(
        ["xmllint", "--noout", "--dtdvalid", dtd, *tmp_path.iterdir()], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")

from fractions import Fraction

import numpy as np
import pytest

from app.base.errors import MediaError
from app.base.progress import Progress, ignore_progress
from app.base.time import Span
from app.media.reading.probe import probe
from app.workflows.analysis import features, sampler
from app.workflows.analysis.features import picture_features
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from tests.footage import ffmpeg, make_camera, make_clip


class Stopped(Exception):
    pass


def test_analysis_that_was_stopped_goes_on_from_there(tmp_path, monkeypatch):
    media = probe(make_clip(tmp_path / "long.mp4", 60))
    monkeypatch.setattr(features, "_STORE_EVERY_SECONDS", 0)

    def stop_late(event):
        if isinstance(event, Progress) and event.stage == "Watching the footage" and event.fraction > 0.7:
            raise Stopped

    with pytest.raises(Stopped):
        picture_features([media], stop_late)
    starts, samples = [], sampler.samples
    monkeypatch.setattr(sampler, "samples", lambda *a, **o: starts.append(a[1].start) or samples(*a, **o))
    resumed = picture_features([media], ignore_progress)[media.path]
    assert sorted(starts) == [40, 50]

    monkeypatch.setenv("CUTAWAY_HOME", str(tmp_path / "another home"))
    whole = picture_features([media], ignore_progress)[media.path]
    assert np.array_equal(resumed.times, whole.times) and np.array_equal(resumed.thumbnails, whole.thumbnails)
    assert len(whole.times) >= 60 and np.diff(whole.times).min() > 0


@pytest.mark.parametrize("start", [17.25, 43.4])
def test_half_a_second_between_two_keyframes_reaches_the_reel(tmp_path, start):
    path = tmp_path / "still.mp4"
    room = "smptebars=320x180:rate=30:duration=60,noise=alls=3:allf=t"
    crossing = f"overlay=x='(t-{start})*500':y=60:enable='between(t,{start},{start + 0.5})':shortest=1"
    ffmpeg(
        f'-f lavfi -i {room} -f lavfi -i testsrc2=70x70:rate=30 -lavfi "{crossing}" -g 30 -preset veryfast',
        path,
    )
    project = first_cut([make_camera("a", [path])], Brief(length=Fraction(6)), on_progress=ignore_progress)
    event = Span(Fraction(start), Fraction(start + 0.5))
    assert any(keep.span.covers(event) for keep in project.keeps)


def test_footage_that_goes_away_partway_is_not_cached_as_damaged(tmp_path, monkeypatch):
    media = probe(path := make_clip(tmp_path / "on a card.mp4", 3, camera=2))
    whole, samples = path.read_bytes(), sampler.samples

    def pulled_out(decoder, *arguments, **options):
        yield next(samples(decoder, *arguments, **options))
        path.unlink()
        decoder.damaged_at = Fraction(1)  # As after a read that fails.

    monkeypatch.setattr(sampler, "samples", pulled_out)
    with pytest.raises(MediaError, match="drive is connected"):
        picture_features([media], ignore_progress)
    monkeypatch.undo()
    path.write_bytes(whole)
    assert len(picture_features([media], ignore_progress)[media.path].times) >= 3

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from app.base.errors import MediaError, ModelError
from app.base.progress import Notice, Progress, ignore_progress
from app.cli import highlights
from app.edit import operations, project_file
from app.edit.moments import ReelTaste
from app.media.reading.probe import probe
from app.workflows.analysis.embeddings import SegmentVectors
from app.workflows.first_cut import file_scores
from app.workflows.learning.evaluate_highlights import evaluate_highlights
from app.workflows.learning.highlight_examples import Lengths
from app.workflows.learning.learn_highlights import learn_highlights
from app.workflows.scoring import taught_models
from app.workflows.scoring.highlight_model import Backbone
from inference.highlight import training
from resources import SAMPLE_TAKE
from tests.app.edit.keeps.reels import span
from tests.footage import ffmpeg, make_project

FRONT, HEAD, _ = SAMPLE_TAKE
LENGTHS = Lengths((1, 2), (4, 6))


@pytest.fixture(autouse=True)
def brief_training(tmp_path, monkeypatch):
    monkeypatch.setattr(taught_models, "data_folder", lambda: tmp_path)
    monkeypatch.setattr(training, "EPOCHS", 3)


def piece(source, start, seconds, path):
    path.parent.mkdir(exist_ok=True)
    ffmpeg(f"-ss {start} -t {seconds} -i", source, "-an -vf fps=5,scale=192:108 -preset ultrafast", path)
    return path


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Whoever filmed it likes the presenter, and not the close-ups."""
    folder = tmp_path_factory.mktemp("library")
    for index in range(4):
        topic = folder / ("blocks" if index < 3 else "other")
        piece(FRONT, 3 * index, 2, topic / f"short{index}.mp4")
        piece(HEAD, 4 * index, 4, topic / f"long{index}.mp4")
    (folder / "blocks" / "broken.mp4").write_bytes(b"not a video")
    return folder


@pytest.fixture(scope="module")
def unseen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unseen")
    return [probe(piece(source, 20, 4, folder / source.name)) for source in (FRONT, HEAD)]


def presenters_lead(unseen, model=""):
    front, head = file_scores(unseen, ReelTaste(model=model), on_progress=ignore_progress)
    return front.mean() - head.mean()


def run(command, *arguments):
    (cli := typer.Typer()).command()(command)
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def test_a_library_teaches_a_general_model_and_one_for_each_topic(library, unseen):
    done = run(highlights.learn, library, "--short", "1-2", "--long", "0:04-0:06", "--json")
    general, blocks = json.loads(done.stdout)
    assert (general["short_videos"], general["long_videos"], blocks["short_videos"]) == (4, 4, 3)
    assert taught_models.names("highlights") == ["blocks", "general"]
    assert "broken.mp4" in done.stderr
    assert "folder other. Found 1 short videos (1-2 s) and 1 long (4-6 s); 3 of each" in done.stderr
    assert presenters_lead(unseen, "general") > presenters_lead(unseen) + 1


def test_too_few_videos_are_counted_and_nothing_is_saved(library):
    with pytest.raises(
        ModelError, match=r"Found 0 short videos \(8-15 s\) and 0 long \(45-60 s\); 3 of each"
    ):
        learn_highlights([library], on_progress=ignore_progress)
    assert taught_models.names("highlights") == []


def test_lengths_can_follow_a_library_whose_long_clips_run_for_minutes():
    videos = [SimpleNamespace(duration=seconds) for seconds in (9, 14, 20, 25, 31, 18, 12, 22, 200, 420, 900)]
    lengths = Lengths(follow_library=True).for_library(videos)
    assert 31 < lengths.short[1] < lengths.long[0] < 200
    assert lengths.long[1] >= 900


@pytest.mark.slow
def test_a_stopped_training_leaves_the_old_model_and_goes_on(library, tmp_path):
    learn_highlights([library / "blocks"], "blocks", LENGTHS, on_progress=ignore_progress)
    before = (path := tmp_path / "models/highlights/blocks.safetensors").read_bytes()

    def stop(event):
        if isinstance(event, Progress) and event.stage == "Learning blocks" and event.fraction > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn_highlights([library], "blocks", LENGTHS, on_progress=stop)
    assert path.read_bytes() == before
    events = []
    learn_highlights([library], "blocks", LENGTHS, on_progress=events.append)
    assert len([e for e in events if isinstance(e, Progress) and e.stage == "Learning blocks"]) == 4 + 1 + 3
    assert path.read_bytes() != before


def test_what_was_kept_outranks_what_was_dropped(library, unseen, tmp_path):
    paths = [*sorted(library.glob("*/short*")), *sorted(library.glob("*/long*"))]
    project = replace(make_project({"a": paths}), keeps=())
    project_file.save(project, saved := tmp_path / "a.cutaway")
    with pytest.raises(ModelError, match="Found 0 locked keeps and 0 drops; 3 of each"):
        learn_highlights([saved], on_progress=ignore_progress)
    for index in range(4):
        project = operations.keep(project, span(2 * index, 2 * index + 2, 24))
        project = operations.drop(project, span(8 + 4 * index, 11 + 4 * index, 24))
    project_file.save(project, saved)
    (taught,) = learn_highlights([saved], "mine", on_progress=ignore_progress)
    assert (taught.keeps, taught.drops, taught.accuracy) == (4, 4, 1)
    assert presenters_lead(unseen, "mine") > presenters_lead(unseen) + 1


@pytest.mark.slow
def test_a_model_can_be_taught_on_xclip(library, unseen):
    try:
        SegmentVectors(ignore_progress).of(unseen[0])
    except ModelError as error:
        pytest.skip(str(error))
    learn_highlights([library / "blocks"], "blocks", LENGTHS, Backbone.XCLIP, on_progress=ignore_progress)
    assert presenters_lead(unseen, "blocks") > presenters_lead(unseen) + 1


def test_evaluation_compares_with_each_rater_and_names_what_it_leaves_out(tmp_path):
    with pytest.raises(MediaError, match="no rated video"):
        evaluate_highlights([piece(FRONT, 0, 2, tmp_path / "unrated.mp4")], on_progress=ignore_progress)
    (curve,) = file_scores(
        [probe(piece(HEAD, 0, 12, tmp_path / "a.mp4"))], ReelTaste(), on_progress=ignore_progress
    )
    smooth = np.interp(np.arange(12)[:, None] + [0.25, 0.75], np.arange(12) + 0.5, curve).mean(axis=1)
    raters = [smooth.tolist(), smooth.tolist(), (-smooth).tolist()]
    (tmp_path / "a.json").write_text(json.dumps({"step": 1, "raters": raters}))
    events = []
    found = evaluate_highlights([tmp_path], on_progress=events.append)
    assert found.scorers["cutaway"] == pytest.approx((1 / 3, 1 / 3, 2 / 3, 2 / 3))
    assert found.scorers["rater against rater"].kendall_tau == pytest.approx(-1 / 3)
    assert any("unrated.mp4" in event.message for event in events if isinstance(event, Notice))
    table = run(highlights.evaluate, tmp_path).stdout
    assert all(word in table for word in ("random", "prefer the middle", "motion", "Top-5 AP ="))

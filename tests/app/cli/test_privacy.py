import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from app.base.errors import EditError, MediaError
from app.base.progress import ignore_progress
from app.edit import project_file
from app.media.reading.probe import probe
from app.workflows.read_back import read_back
from inference.backbones.hub import DINOV2, SIGLIP2, ModelUnavailableError
from inference.backbones.sentences import SENTENCES
from inference.backbones.whisper import WHISPER
from resources import SAMPLE_TAKE
from tests.fixtures import RELEASED
from tests.footage import ffmpeg, make_clip

WATCHED = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(event, arguments, file=sys.stderr)
        os._exit(9)

sys.addaudithook(watch)
from app.cli.main import main
main()
"""


def test_once_the_models_are_here_nothing_touches_the_network(tmp_path):
    files = [tmp_path / source.name for source in SAMPLE_TAKE]
    for source, short in zip(SAMPLE_TAKE, files, strict=True):
        ffmpeg("-i", source, "-t 8 -c copy", short)
    for model in (DINOV2, SIGLIP2, SENTENCES, WHISPER):
        with suppress(ModelUnavailableError):
            model.fetch(lambda _: None)
    if not SIGLIP2.local_folder():
        pytest.skip(f"{SIGLIP2.name} cannot be downloaded")
    command = [sys.executable, "-c", WATCHED, "auto", *files, "-o", "cut.mp4"]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | {"CUTAWAY_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert all(stage in done.stderr for stage in ("Watching", "Transcribing", "tripods", "narration"))


@pytest.fixture
def url():
    """FFmpeg's sockets are not Python's, so only a listener can tell."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/a.mp4"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_list_that_poses_as_a_video_is_refused_and_never_followed(url, tmp_path):
    make_clip(tmp_path / "private.ts", 0.5)
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:9999\n#EXTINF:9999,\n{}\n"
    for text in (
        playlist.format(url) + "#EXT-X-ENDLIST\n",
        playlist.format("private.ts") + "#EXT-X-ENDLIST\n",
        playlist.format("a-broadcast-to-wait-for.ts"),
        f"ffconcat version 1.0\nfile '{url}'\n",
        "ffconcat version 1.0\nfile private.ts\n",
        f'<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><BaseURL>{url}</BaseURL></MPD>',
    ):
        for name in ("posing.mp4", "posing.m3u8"):
            (tmp_path / name).write_text(text)
            with pytest.raises(MediaError, match=f"{name} is not a video"):
                probe(tmp_path / name)


def test_projects_and_timelines_neither_fetch_nor_write_where_they_like(url, cutaway, tmp_path):
    shutil.copytree(RELEASED, inside := tmp_path / "inside")
    text = (inside / "take.cutaway").read_text("utf-8").replace('"front"', '"../../front"')
    (inside / "take.cutaway").write_text(text, "utf-8")
    before = set(tmp_path.rglob("*"))
    outputs = [inside / f"cut.{suffix}" for suffix in ("xml", "otio", "fcpxml", "edl")]
    cutaway("export", inside / "take.cutaway", *(f"--output={path}" for path in outputs))
    assert set(tmp_path.rglob("*")) - before == set(outputs)

    for timeline in outputs[:2]:
        linked = re.sub(r'file:[^<"]*', url, timeline.read_text("utf-8"))
        timeline.write_text(linked.replace("<!DOCTYPE xmeml", f'<!DOCTYPE xmeml SYSTEM "{url}"'), "utf-8")
        with pytest.raises(EditError, match="none of this project's footage"):
            read_back(project_file.load(inside / "take.cutaway"), timeline, on_progress=ignore_progress)
    (inside / "take.cutaway").write_text(text.replace("/videos/soup/footage/front-1.mp4", url), "utf-8")
    assert "does not exist" in cutaway("export", inside / "take.cutaway", "-o", "cut.mp4", code=2).stderr


def test_diagnostics_tell_of_faults_and_name_no_file_or_word(cutaway, tmp_path):
    home = {"CUTAWAY_HOME": str(tmp_path / "home")}
    (tmp_path / "home").mkdir()
    (log := tmp_path / "home/cutaway.log").write_text("An old line.\n" * 100_000)
    cutaway("show", "Aunt Edna's\nsecret recipe.cutaway", code=2, **home)
    assert "secret recipe" in log.read_text() and "An old line" not in log.read_text()
    shared = cutaway("doctor", "--diagnostics", **home).stdout
    assert all(word in shared for word in ("ProjectError", "project_file.py", "torch 2", "An old line"))
    assert not any(word in shared for word in ("Edna", "secret", str(tmp_path), sys.prefix))

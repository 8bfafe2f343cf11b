import json

from app.base.progress import ignore_progress
from app.edit import project_file
from app.workflows.first_cut import cut_again
from resources import SAMPLE_TAKE
from tests.footage import ffmpeg


def shots(project):
    return [(shot.span, shot.camera, shot.keep.reason, shot.angle.reason) for shot in project.shots]


def test_the_slider_the_command_line_and_cutting_again_give_one_cut(user, cutaway, tmp_path):
    """The clip has cuts of its own and keyframes 1.2 s apart, and both decide where a keep's edges fall."""
    parts = [
        f"[{n % 3}]trim={3 * n}:{3 * n + 6.3},setpts=PTS-STARTPTS,scale=192:108,setsar=1[p{n}]"
        for n in range(6)
    ]
    joined = ";".join(parts) + ";" + "".join(f"[p{n}]" for n in range(6)) + "concat=6"
    inputs = [word for path in SAMPLE_TAKE for word in ("-i", path)]
    ffmpeg(
        *inputs, f"-filter_complex {joined} -an -g 36 -sc_threshold 0 -preset ultrafast", tmp_path / "a.mp4"
    )
    cutaway("auto", "a.mp4", "-o", "first.cutaway")
    user.open(first := project_file.load(tmp_path / "first.cutaway"))
    assert len(first.curves.moments.cuts) == 5 and len(first.curves.moments.keyframes) > 30

    slider = user.window.controls.length
    slider.setValue(slider.maximum() * 3 // 4)
    user.wait(lambda: user.session.committed.length != first.length)
    slid = user.session.committed
    assert not user.window.jobs.running and shots(slid) != shots(first)

    printed = cutaway(
        "auto", "a.mp4", "--length", float(slid.length), "-o", "second.cutaway", "--json"
    ).stdout
    assert shots(project_file.load(tmp_path / "second.cutaway")) == shots(slid)
    assert len(json.loads(printed)["shots"]) == len(slid.shots)
    assert shots(cut_again(slid, on_progress=ignore_progress)) == shots(slid)

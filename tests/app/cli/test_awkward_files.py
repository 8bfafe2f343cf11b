"""What the command says of a file that it cannot use whole."""

from fractions import Fraction

from tests.footage import ffmpeg, make_clip, noise


def test_a_second_video_track_is_named_each_time(cutaway, tmp_path):
    one = make_clip(tmp_path / "one.mp4", 1)
    ffmpeg("-i", one, "-map 0 -map 0 -c copy", tmp_path / "two.mp4")
    for _ in range(2):  # The second time, what is known of the file comes from the cache.
        assert "two.mp4 has another video track, number 2" in cutaway("sync", "two.mp4").stderr


def test_sound_with_a_cover_is_asked_for_its_video(cutaway, tmp_path):
    make_clip(tmp_path / "a.mp4", Fraction(1, 30), sound=noise(2), options="-c:v mjpeg -pix_fmt yuvj420p")
    assert "a.mp4 has sound but no picture" in cutaway("auto", "a.mp4", code=2).stderr


def test_a_file_shorter_than_a_frame_of_the_chosen_rate(cutaway, tmp_path):
    make_clip(tmp_path / "a.mp4", Fraction(1, 60), rate=60)
    assert "a.mp4 is shorter than a frame" in cutaway("auto", "a.mp4", "--rate", "24", code=2).stderr

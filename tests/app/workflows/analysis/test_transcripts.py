from dataclasses import replace

import pytest

from app.base.errors import MediaError
from app.edit.output.captions import captions
from app.edit.project import Word
from app.interchange.subtitles import write_srt, write_vtt
from app.workflows.analysis.meaning import sentences
from app.workflows.analysis.transcripts import read_transcript
from tests.footage import ffmpeg, make_clip, make_project

FIRST = "1\n00:00:01,000 --> 00:00:03,000\nHello, café & co!\n"
SECOND = "2\n00:00:04,000 --> 00:00:06,500\nCut 2\nonions.\n"
SRT = f"{FIRST}\n{SECOND}"
VTT = """WEBVTT - a title

NOTE not spoken

intro
00:01.000 --> 00:03.000 align:start
<v Ann>Hello, <00:00:01.500><c>café</c> &amp; co!

NOTE nor this,
on two lines

a name
00:04.000 --> 00:06.500
[sizzling] Cut 2
onions.
"""


def read(tmp_path, data, seconds=60):
    (path := tmp_path / "said.srt").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_transcript(path, seconds)


def texts(words):
    return ["".join(word.text for word in sentence).strip() for sentence in sentences(words)]


def test_words_share_their_captions_time(tmp_path):
    words = read(tmp_path, SRT)
    assert texts(words) == ["Hello, café & co!", "Cut 2 onions."]
    assert (words[0].start, words[4].start) == (1, 4) and words[3].end == pytest.approx(3, abs=0.03)


@pytest.mark.parametrize(
    "saved",
    [
        VTT,
        SRT.encode("utf-8-sig"),
        SRT.encode("utf-16"),
        SRT.replace("\n", "\r\n"),
        SRT.replace("\n", "\r"),
        SRT.replace("\n", "  \n") + "\n\n",
        SRT.replace(",000", ".000"),
        SRT.replace("Cut 2", "{\\an8}<i>Cut</i> 2"),
        f"{SECOND}\n{FIRST}",
        SRT.replace("é", "e\u0301"),
    ],
)
def test_any_usual_way_of_saving_gives_the_same_words(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, SRT)


CODE = "if x<y and y>z then print arr[0]"
AS_TYPED = [
    CODE,
    "if a<b and b>c or x<v and y>z",
    "a Box<U> of List<String> and <T>",
    "#include <stdio.h>",
    "the <b> tag goes in a <div> </div>",
    "m[i][j] = rows[index] + [1, 2] + []",
    "x = [first, second]",
    "[x for x in row]",
    "press [Enter] to go on",
    r"\frac{\alpha}{2} in {\bf bold}",
    r"open C:\New\Notes",
    "?a=1&region=eu&copy=2 && b",
    "while n --> 0",
    "5 --> 6 <3>",
]


def said(words):
    return "".join(word.text for word in words).strip()


@pytest.mark.parametrize("line", AS_TYPED)
@pytest.mark.parametrize("head", ["1", "WEBVTT\n"])
def test_a_line_is_read_as_typed(tmp_path, head, line):
    for typed in (line, f"<i>{line}</i>"):
        assert said(read(tmp_path, f"{head}\n00:00:01.000 --> 00:00:03.000\n{typed}\n")) == line


@pytest.mark.parametrize(
    "typed",
    [
        '<font color="#ff0000" size=2>a <B>x<y</B></font> z',
        "<i>a x<y z",
        "a <i>x<y z",
        "a x<y z</i>",
        "<v.loud Ann Lee>a <c.red.bg_blue>x&lt;y</c> <lang en-GB>z</lang>",
        r"{\an8\pos(1,2)}a{\i1} x<y\Nz{\r}",
        "a<br/>x&#60;y z",
        "[Ann] [door slams]a x<y [Music] z",
        "♪ a x<y z ♪\n[ __ ][音楽]",
    ],
)
def test_formatting_and_sounds_are_dropped(tmp_path, typed):
    assert said(read(tmp_path, f"1\n00:00:01,000 --> 00:00:03,000\n{typed}\n")) == "a x<y z"


@pytest.mark.parametrize(("write", "name"), [(write_srt, "cut.srt"), (write_vtt, "cut.vtt")])
def test_a_line_is_shown_and_written_as_typed(tmp_path, write, name):
    project = make_project(make_clip(tmp_path / "in.mp4", 4, rate=10))
    for line in [*AS_TYPED[1:], CODE]:
        project = replace(project, words=read(tmp_path, f"1\n00:00:00,500 --> 00:00:03,000\n{line}\n"))
        assert [caption.lines for caption in captions(project)] == [(line,)]
        assert said(read(tmp_path, write(project, ""))) == line
    (tmp_path / name).write_text(write(project, ""), "utf-8")
    assert CODE in ffmpeg("-i", tmp_path / name, "-f ass -").decode().replace("\u2060", "")


def test_a_line_that_is_said_twice_is_not_taken_for_scrolling(tmp_path):
    cues = ["one", "two", "stir", "stir\nagain", "three", "four"]
    text = "".join(f"00:00:0{n},000 --> 00:00:0{n + 1},000\n{cue}\n\n" for n, cue in enumerate(cues))
    assert said(read(tmp_path, text)) == "one two stir stir again three four"


def test_a_last_line_that_is_a_number_is_spoken(tmp_path):
    words = read(tmp_path, f"{FIRST}\n{SECOND}".replace("co!", "\n180").replace("onions.", "200"))
    assert said(words) == "Hello, café & 180 Cut 2 200"


def test_scrolling_captions_are_read_once(tmp_path):
    cues = [
        ("1.000", "2.990", "one two"),
        ("2.990", "3.000", "one two"),
        ("3.000", "5.000", "one two\nthree"),
    ]
    text = "WEBVTT\n\n" + "".join(f"00:00:0{a} --> 00:00:0{b}\n{said}\n\n" for a, b, said in cues)
    assert texts(read(tmp_path, text)) == ["one two three"]


def test_a_script_without_spaces_gets_none(tmp_path):
    words = read(tmp_path, "1\n00:00:01,000 --> 00:00:03,000\n切ります。混ぜます。\n")
    assert texts(words) == ["切ります。", "混ぜます。"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no timed captions"),
        ("Just some notes.", "no timed captions"),
        (SRT.encode("cp1252"), "UTF-8"),
        (SRT.replace("00:00:06,500", "soon"), "line 6"),
        (SRT.replace("00:00:06,500", "00:00:02,000"), "ends before it starts"),
        (SRT.replace("00:00:0", "01:00:0"), "starts at 1:00:01.0"),
    ],
)
def test_a_broken_transcript_is_named_with_its_fault(tmp_path, data, cause):
    with pytest.raises(MediaError, match=f"said.srt.*{cause}"):
        read(tmp_path, data)


def test_speech_without_stops_is_split_at_its_breaths():
    words = [Word(i / 2 + 0.3 * (i >= 11), (i + 1) / 2 + 0.3 * (i >= 11), " so") for i in range(26)]
    assert [len(sentence) for sentence in sentences(words)] == [11, 15]

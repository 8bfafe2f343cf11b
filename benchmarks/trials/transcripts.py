"""Random transcripts, saved with random mixtures of the habits of people and their programs."""

from random import Random

from app.base.errors import MediaError
from app.workflows.analysis.transcripts import read_transcript

_WORDS = ["Cut", "the", "onions,", "café", "stir.", "2", "180", "it's", "NOTE", "salt & pepper", "3 < 5"]
_HABITS = [
    "webvtt", "overlapping", "out of order", "no numbers", "no blank lines", "more blank lines",
    "no last line end", "spaces", "other decimal mark", "short hours", "tight arrow",
    "positions", "italics",
]  # fmt: skip


def prepared(folder):
    path = folder / "said.srt"

    def read(data):
        path.write_bytes(data)
        return read_transcript(path, 3600)

    def case(seed):
        random, captions, start = Random(seed), [], 500
        for _ in range(random.randint(1, 6)):
            lines = [
                " ".join(random.sample(_WORDS, random.randint(1, 3))) for _ in range(random.randint(1, 2))
            ]
            captions.append((start, end := start + random.randint(800, 40_000), lines))
            start = end + random.choice([0, 700])
        habits = {habit for habit in _HABITS if random.random() < 0.25}
        text = _written(captions, habits, random).replace("\n", random.choice(["\n", "\r\n", "\r\n", "\r"]))
        encoding = random.choice(["utf-8", "utf-8", "utf-8-sig", "utf-8-sig", "utf-16", "cp1252"])
        clean = read(_written(captions, set(), random).encode())
        try:
            words = read(text.encode(encoding))
        except MediaError as error:
            assert encoding == "cp1252" and "UTF-8" in str(error) and path.name in str(error), (text, error)
            return "in a Windows code page: told to save it as UTF-8"
        assert words == clean, (habits, text)
        return "the same words and times as the clean file"

    return case


def _written(captions, habits, random):
    is_vtt, starts, blocks = "webvtt" in habits, {start for start, _, _ in captions}, []

    def time(milliseconds):
        hours = ("" if is_vtt else "0:") if "short hours" in habits else "00:"
        mark = "." if is_vtt != ("other decimal mark" in habits) else ","
        return (
            f"{hours}{milliseconds // 60_000:02}:{milliseconds // 1000 % 60:02}{mark}{milliseconds % 1000:03}"
        )

    for number, (start, end, lines) in enumerate(captions, 1):
        end += 300 * ("overlapping" in habits and end in starts)
        times = ("-->" if "tight arrow" in habits else " --> ").join([time(start), time(end)])
        times += (" align:start position:10%" if is_vtt else "  X1:40 X2:600 Y1:20 Y2:50") * (
            "positions" in habits
        )
        lines = [f"<i>{line}</i>" for line in lines] if "italics" in habits else lines
        blocks.append("\n".join([str(number)] * ("no numbers" not in habits) + [times, *lines]))
    if "out of order" in habits:
        random.shuffle(blocks)
    gap = "\n" if "no blank lines" in habits else "\n\n\n" if "more blank lines" in habits else "\n\n"
    text = "WEBVTT\n\n" * is_vtt + gap.join(blocks) + "\n\n" * ("no last line end" not in habits)
    return text.replace("\n", " \n") if "spaces" in habits else text

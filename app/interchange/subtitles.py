"""Captions as SubRip and WebVTT."""

import html
import re

from app.edit.output.captions import Caption, captions
from app.edit.project import Project
from app.interchange.text import one_line

# SubRip has no escapes. A word joiner, which is never drawn, keeps a player from reading these as markup.
_SUBRIP_MARKUP = re.compile(r"(<(?=\s*[/\w][^>]*>)|\{(?=\\|\w:)|\\(?=[Nnh])|--(?=>)|&(?=#?\w+;))")


def write_srt(project: Project, _title: str) -> str:
    return "".join(
        f"{number}\n{_times(caption, ',')}\n" + _SUBRIP_MARKUP.sub("\\1\u2060", _text(caption)) + "\n\n"
        for number, caption in enumerate(captions(project), 1)
    )


def write_vtt(project: Project, _title: str) -> str:
    blocks = (f"{_times(one, '.')}\n{html.escape(_text(one), quote=False)}\n\n" for one in captions(project))
    return "WEBVTT\n\n" + "".join(blocks)


def _text(caption: Caption) -> str:
    return "\n".join(map(one_line, caption.lines))


def _times(caption: Caption, point: str) -> str:
    start, end = (round(seconds * 1000) for seconds in (caption.start, caption.end))
    return " --> ".join(
        f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{point}{ms % 1000:03}"
        for ms in (start, max(end, start + 1))
    )

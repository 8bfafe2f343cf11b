"""Telling a caption's formatting from its text, which may itself hold brackets and ampersands."""

import html
import re
from html.entities import html5
from unicodedata import normalize

_STYLES = r"i|b|u|s|c|em|strong|ruby|rt"
_TAG = re.compile(
    rf"""<(?:
        (?P<style>{_STYLES})(?:\.[\w.#-]+)?\ ?
        | (?P<annotated>v|lang)(?:\.[\w.-]+)?(?:\ [^<>\n]*)?
        | (?:font|span)(?:\s+[\w-]+\s*=[^<>]*)?
        | /\ ?(?:{_STYLES}|v|lang|font|span)\ ?
        | (?:\d+:)?\d\d:\d\d[.,]\d+
    )>""",
    re.IGNORECASE | re.VERBOSE,
)
# SubStation's overrides, such as {\an8} or {\pos(1,2)}, and the colour codes of a terminal.
_OVERRIDE = re.compile(r"\{\\(?:\d?[a-zA-Z]{1,5}[-\d(&]|fn|[ibuscr](?=[\\}]))[^{}]*\}|\x1b\[[\d;]*m")
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_WINDOWS_PATH = re.compile(r"(?<!\w)[A-Z]:\\|\\[^N]")
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w+;)")
# The word joiner is how Cutaway's own SubRip files keep text from being read as markup.
_UNSPOKEN = re.compile("[♪♫\ufeff\u2060\0]")
_BRACKETED = re.compile(r"\[\s*((?:[^\W\d]{2}|[^\x00-\x7f])[^\[\]=<>{}*+|]*)\]")
_SENTENCE_START = re.compile(r"(?:\A|\n|[.!?…:]\s|[^\x00-\u2e7f])[\s>–—♪♫-]*\Z")
_INDEXED_OR_ASSIGNED = re.compile(r"(?:[\w\])]|[=(]\s*)\Z", re.ASCII)
_SOUND = re.compile(
    r"music|laugh|applau|audible|cough|sigh|noise|silence|cheer|crosstalk|chuckle|gasp|^__"
    r"|\w{4}ing\b|^\w+ \w+s$",
    re.IGNORECASE,
)
_CONTEXT_LETTERS = 40


def spoken_lines(text: str) -> list[str]:
    """A caption's lines without formatting and descriptions of sounds.

    Anything else stays as it was typed.
    """
    text = _BREAK.sub("\n", _OVERRIDE.sub("", text))
    text = re.sub(r"\S+", _with_line_breaks, text)
    text = _ENTITY.sub(_character, _without_descriptions(_without_tags(text)))
    lines = normalize("NFC", _UNSPOKEN.sub("", text)).split("\n")
    return [" ".join(line.split()) for line in lines if line.strip()]


def _with_line_breaks(word: re.Match[str]) -> str:
    r"""SubStation writes a line break as \N."""
    return word[0] if _WINDOWS_PATH.search(word[0]) else word[0].replace("\\N", "\n")


def _character(entity: re.Match[str]) -> str:
    """Decode only complete entities. `html.unescape` alone would also find `&reg` in `?a=1&region=eu`."""
    return html.unescape(entity[0]) if entity[1].startswith("#") or entity[1] in html5 else entity[0]


def _without_tags(text: str) -> str:
    """An unclosed tag is markup only at the start of a sentence or a word, so `Box<U>` stays as text."""
    closed = {name.lower() for name in re.findall(r"</ ?(\w+) ?>", text)}
    kept, position = "", 0
    for tag in _TAG.finditer(text):
        kept, position = kept + text[position : tag.start()], tag.end()
        name = (tag["style"] or tag["annotated"] or "").lower()
        opens_word = kept[-1:].isspace() and text[position : position + 1].strip()
        if name and name not in closed and not opens_word and not _starts_sentence(kept):
            kept += tag[0]
    return kept + text[position:]


def _without_descriptions(text: str) -> str:
    """Remove descriptions such as [music].

    Within a sentence the brackets must name a sound, so `arr[index]` and `press [Enter]` stay as text.
    """
    kept, position = "", 0
    for bracketed in _BRACKETED.finditer(text):
        kept, position = kept + text[position : bracketed.start()], bracketed.end()
        is_code = _INDEXED_OR_ASSIGNED.search(kept[-_CONTEXT_LETTERS:])
        if is_code or not (_starts_sentence(kept) or _SOUND.search(bracketed[1].strip())):
            kept += bracketed[0]
    return kept + text[position:]


def _starts_sentence(before: str) -> bool:
    return bool(_SENTENCE_START.search(before[-_CONTEXT_LETTERS:]))

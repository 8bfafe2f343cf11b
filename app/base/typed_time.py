"""Times as people type them, in the window and on the command line alike."""

import re
from fractions import Fraction

from app.base.errors import EditError

_TIME = re.compile(r"([-+]?)(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,9}(?:\.\d{0,18})?|\.\d{1,18}) ?s?")


def seconds(text: str) -> Fraction:
    match = _TIME.fullmatch(text.strip())
    if not match:
        raise EditError(f"{text} is not a time. Give seconds, such as 90 or 2.5, or 1:30.")
    sign, hours, minutes, rest = match.groups()
    return ((int(hours or 0) * 60 + int(minutes or 0)) * 60 + Fraction(rest)) * (-1 if sign == "-" else 1)


def duration(text: str) -> Fraction:
    if (value := seconds(text)) <= 0:
        raise EditError(f"{text} is too short. Give a time above zero.")
    return value

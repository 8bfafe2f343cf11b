"""The speeds that the window offers, and how they are written and typed."""

import re
from fractions import Fraction

SPEEDS = tuple(map(Fraction, ("1/4", "1/2", "3/4", "1", "3/2", "2", "4", "8")))
_TYPED = re.compile(r"(\d{1,4}/[1-9]\d{0,3}|\d{0,4}\.\d{1,4}|\d{1,4}) *([x×%]?)", re.ASCII | re.IGNORECASE)


def speed_text(speed: Fraction) -> str:
    return f"{float(speed):.3g}×"


def typed_speed(text: str) -> Fraction | None:
    """Such as 1.5, 1/3, 2x or 150%."""
    typed = _TYPED.fullmatch(text.strip().replace(",", "."))
    return Fraction(typed[1]) / (100 if typed[2] == "%" else 1) if typed else None


def speed_action(speed: Fraction) -> str:
    """The name of a preset's action."""
    return f"speed_{speed * 100}"

"""Writing names and reasons safely in any format, and building XML."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_UNWRITABLE = re.compile("[\ud800-\udfff\ufffe\uffff]")
_BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def one_line(text: str) -> str:
    """Without line breaks or control characters, and without the bytes of a name that is not UTF-8."""
    return _UNWRITABLE.sub("\ufffd", _BREAKS.sub(" ", text))


def add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    """Attributes that are None are left out."""
    element = SubElement(
        parent, tag, {name: one_line(str(value)) for name, value in attributes.items() if value is not None}
    )
    element.text = None if text is None else one_line(str(text))
    return element


def document(root: Element) -> str:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE {root.tag}>\n{tostring(root, "unicode")}\n'

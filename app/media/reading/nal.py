"""Enough of H.264's and HEVC's syntax to join streams from several encoders into one.

For every player to accept it, an MP4 must list all of its parameter sets in its header, each with its own id.
All encoders number theirs from 0, so all streams but one are renumbered. A slice names its parameter set in a
code whose length depends on the id. Each new id is chosen so that this code changes length by whole bytes.
The rest of the slice then stays aligned, and need not be parsed.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from app.edit.finish import Codec

_START_CODE = b"\0\0\0\1"
_HEAD_BYTES = 16  # A slice names its parameter set within these.
_BLA_WITHOUT_LEADING = 18

Unit = bytes | memoryview


class Unjoinable(Exception):
    """The stream is damaged, or uses something that is safer to encode again."""


class _Set(Enum):
    VIDEO = 0
    SEQUENCE = 1
    PICTURE = 2


_SET_TYPES = {
    Codec.H264: {7: _Set.SEQUENCE, 8: _Set.PICTURE},
    Codec.HEVC: {32: _Set.VIDEO, 33: _Set.SEQUENCE, 34: _Set.PICTURE},
}
_SET_LIMITS = {
    Codec.H264: {_Set.SEQUENCE: 31, _Set.PICTURE: 255},
    Codec.HEVC: {_Set.VIDEO: 16, _Set.SEQUENCE: 16, _Set.PICTURE: 64},
}
_SLICE_TYPES = {Codec.H264: (1, 5), Codec.HEVC: range(22)}
_ENTRY_TYPES = {Codec.H264: (5,), Codec.HEVC: range(16, 22)}  # Pictures that refer to no earlier ones.
_END_TYPES = {Codec.H264: (), Codec.HEVC: (36, 37)}


@dataclass(frozen=True)
class Header:
    """What an MP4 or Matroska file says of its stream."""

    codec: Codec
    length_bytes: int
    sets: tuple[bytes, ...]

    def units(self, packet: memoryview) -> Iterator[memoryview]:
        at = 0
        while at < len(packet):
            length = int.from_bytes(packet[at : at + self.length_bytes])
            at += self.length_bytes + length
            if not length or at > len(packet) or packet[at - length] & 0x80:
                raise Unjoinable
            yield packet[at - length : at]

    def is_entry(self, packet: memoryview) -> bool:
        """Whether a copy can start at this packet.

        Raises Unjoinable if the packet cannot be copied at all.
        """
        slices = set()
        for unit in self.units(packet):
            kind = _type(self.codec, unit)
            if kind in _SLICE_TYPES[self.codec] and len(unit) > 2:
                slices.add(kind)
            elif kind in _END_TYPES[self.codec] or (
                kind in _SET_TYPES[self.codec] and bytes(unit).rstrip(b"\0") not in self.sets
            ):
                raise Unjoinable
        if len(slices) != 1:
            raise Unjoinable
        return slices.pop() in _ENTRY_TYPES[self.codec]


def read_header(codec: Codec, record: bytes) -> Header:
    """From an avcC or hvcC record."""
    is_hevc = codec is Codec.HEVC
    if len(record) < (23 if is_hevc else 7) or record[0] != 1:
        raise Unjoinable
    sets, at = [], 23 if is_hevc else 5
    for array in range(record[22] if is_hevc else 2):
        at += 3 if is_hevc else 1
        count = int.from_bytes(record[at - (2 if is_hevc else 1) : at])
        for _ in range(count if is_hevc or array else count & 31):
            length = int.from_bytes(record[at : at + 2])
            at += 2 + length
            if length < 2 or at > len(record):
                raise Unjoinable
            sets.append(record[at - length : at].rstrip(b"\0"))
    sets = parameter_sets(codec, sets)
    has_layers = is_hevc and any(int.from_bytes(unit[:2]) >> 3 & 63 for unit in sets)
    if has_layers or {_type(codec, unit) for unit in sets} != set(_SET_TYPES[codec]):
        raise Unjoinable
    return Header(codec, record[21 if is_hevc else 4] % 4 + 1, tuple(sets))


def matches_header(codec: Codec, header: bytes, packet: memoryview) -> bool:
    """Whether every sequence parameter set in the packet is also in the header, so the size is unchanged.

    The packet's units may be framed by lengths or by start codes.
    """
    try:
        has_lengths = header[:1] == b"\1"
        units = read_header(codec, header).units(packet) if has_lengths else split(bytes(packet))
        sets = (u for u in units if u and _SET_TYPES[codec].get(_type(codec, u)) is _Set.SEQUENCE)
        return all(bytes(unit).rstrip(b"\0") in header for unit in sets)
    except Unjoinable:
        return False


def parameter_sets(codec: Codec, units: Iterable[bytes]) -> list[bytes]:
    return [unit for unit in units if unit and _type(codec, unit) in _SET_TYPES[codec]]


def split(stream: bytes) -> list[bytes]:
    """The units of a stream with start codes."""
    return [unit.rstrip(b"\0") for unit in stream.split(_START_CODE[1:])[1:]]


def joined(units: Iterable[Unit]) -> bytes:
    return b"".join(part for unit in units for part in (_START_CODE, unit))


class _Field(NamedTuple):
    """The number of a parameter set, at these bits of a unit."""

    of: _Set
    start: int
    end: int
    value: int


@dataclass
class Splicer:
    """Gathers the parameter sets of several streams, and rewrites their packets to match."""

    codec: Codec
    _sets: list[bytes] = field(default_factory=list)
    _numbers: dict[object, dict[tuple[_Set, int], int]] = field(default_factory=dict)

    def admit(self, stream: object, sets: list[bytes]) -> None:
        """Add a stream's parameter sets. `stream` is any key. The first stream added keeps its ids."""
        taken = {(of, new) for numbers in self._numbers.values() for (of, _), new in numbers.items()}
        numbers: dict[tuple[_Set, int], int] = {}
        for of, old in dict.fromkeys(
            (f.of, f.value) for unit in sets for f in self._fields(_bits(unit), unit)
        ):
            free = (
                new
                for new in (old, *range(_SET_LIMITS[self.codec][of]))
                if (of, new) not in taken
                and (of is not _Set.PICTURE or (len(_code(new)) - len(_code(old))) % 8 == 0)
            )
            if (new := next(free, None)) is None:
                raise Unjoinable
            numbers[of, old] = new
            taken.add((of, new))
        self._numbers[stream] = numbers
        for unit in sets:
            bits = self._renumbered(_bits(unit), unit, numbers).rstrip("0")  # It ends in a one, then padding.
            self._sets.append(_bytes(bits + "0" * (-len(bits) % 8)))

    def header(self) -> bytes:
        """All the parameter sets.

        The highest H.264 profile and level come first, since a file states its first.
        """

        def order(unit: bytes) -> tuple[int, ...]:
            kind = _type(self.codec, unit)
            return (kind, -unit[1], -unit[3]) if kind == 7 else (kind,)

        return joined(sorted(self._sets, key=order))

    def packet(self, stream: object, units: Iterable[Unit], *, starts_a_copy: bool) -> bytes:
        """The packet, renumbered.

        Only slices are kept: cameras put location and telemetry in the other units.
        """
        numbers, parts = self._numbers[stream], list[Unit]()
        is_unchanged = not starts_a_copy and all(old == new for (_, old), new in numbers.items())
        for unit in (unit for unit in units if _type(self.codec, unit) in _SLICE_TYPES[self.codec]):
            if is_unchanged:
                parts += [_START_CODE, unit]
                continue
            # Split off the slice's head after a byte that cannot be part of an emulation prevention sequence.
            end = next((at for at in range(_HEAD_BYTES, len(unit)) if unit[at - 1] > 3), len(unit))
            bits = self._renumbered(_bits(bytes(unit[:end])), unit, numbers)
            if starts_a_copy and self.codec is Codec.HEVC:
                # The first picture of an open GOP must be marked as a broken link (BLA), to restart the
                # picture order count. The no_output_of_prior_pics flag is cleared, or frames still waiting
                # for display would be discarded.
                kind = _type(self.codec, unit)
                bits = f"0{kind if kind in (19, 20) else _BLA_WITHOUT_LEADING:06b}{bits[7:17]}0{bits[18:]}"
            parts += [_START_CODE, _bytes(bits), unit[end:]]
        return b"".join(parts)

    def _renumbered(self, bits: str, unit: Unit, numbers: dict[tuple[_Set, int], int]) -> str:
        for of, start, end, old in reversed(self._fields(bits, unit)):
            if (new := numbers.get((of, old))) is None:
                raise Unjoinable
            bits = bits[:start] + (f"{new:04b}" if of is _Set.VIDEO else _code(new)) + bits[end:]
        return bits

    def _fields(self, bits: str, unit: Unit) -> list[_Field]:
        kind, is_hevc = _type(self.codec, unit), self.codec is Codec.HEVC
        of = _SET_TYPES[self.codec].get(kind)
        if of is _Set.PICTURE:
            own = _read(bits, 16 if is_hevc else 8, of)
            return [own, _read(bits, own.end, _Set.SEQUENCE)]
        if of is None and is_hevc:
            return [_read(bits, 18 if kind in _ENTRY_TYPES[self.codec] else 17, _Set.PICTURE)]
        if of is None:  # After the first macroblock and the slice's type.
            at = _read(bits, _read(bits, 8, _Set.PICTURE).end, _Set.PICTURE).end
            return [_read(bits, at, _Set.PICTURE)]
        if not is_hevc:
            return [_read(bits, 32, of)]
        if len(bits) < 136:
            raise Unjoinable
        video = _Field(_Set.VIDEO, 16, 20, int(bits[16:20], 2))
        if of is _Set.VIDEO:
            return [video]
        layers = int(bits[20:23], 2)  # Each may have a profile of 88 bits and a level of 8.
        flags = bits[120 : 120 + 2 * layers]
        at = 120 + (16 if layers else 0) + 88 * flags[::2].count("1") + 8 * flags[1::2].count("1")
        return [video, _read(bits, at, of)]


def _type(codec: Codec, unit: Unit) -> int:
    return unit[0] >> 1 & 63 if codec is Codec.HEVC else unit[0] & 31


def _code(number: int) -> str:
    """Exponential Golomb."""
    digits = f"{number + 1:b}"
    return "0" * (len(digits) - 1) + digits


def _read(bits: str, start: int, of: _Set) -> _Field:
    one = bits.find("1", start)
    if one < 0:
        raise Unjoinable
    end = 2 * one - start + 1
    return _Field(of, start, end, int(bits[one:end], 2) - 1)


def _bits(escaped: bytes) -> str:
    return "".join(f"{byte:08b}" for byte in escaped.replace(b"\0\0\3", b"\0\0"))


def _bytes(bits: str) -> bytes:
    return re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", int(bits, 2).to_bytes(len(bits) // 8))

"""How pixels stand for colours, and lookup tables from HDR and wide gamuts to what an export holds."""

import zlib
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from app.base.arrays import FloatArray
from app.base.files import replacing
from app.base.folders import cache_folder

BT709_MATRIX, BT601_MATRIX, BT2020_MATRIX = 1, 6, 9
HDR_TRANSFERS = ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084
# Maps equivalent H.273 matrix numbers to the one that the scaler knows.
_MATRICES = {1: 1, 4: 4, 5: 6, 6: 6, 7: 7, 9: 9, 10: 9}
_VERSION = 2  # Raise it when the tables change.
_POINTS = 33
_DISPLAY_GAMMA = 2.4
_PEAK_NITS = 1000.0
# The HDR level that maps to SDR white before the roll-off. It lies between SDR's white (100 nits) and HDR's
# reference white (203 nits), which the roll-off then compresses into range.
_WHITE_NITS = 110.0
_KNEE = 0.5
# The x, y of red, green and blue. All three share the D65 white.
_CHROMATICITIES: dict[int, list[tuple[float, float]]] = {
    ColorPrimaries.BT709: [(0.640, 0.330), (0.300, 0.600), (0.150, 0.060)],
    ColorPrimaries.BT2020: [(0.708, 0.292), (0.170, 0.797), (0.131, 0.046)],
    ColorPrimaries.SMPTE432: [(0.680, 0.320), (0.265, 0.690), (0.150, 0.060)],
}


@dataclass(frozen=True)
class Colour:
    """The tags are numbered as in H.273."""

    pixel_format: str = "yuv420p"
    full_range: bool = False
    matrix: int = BT709_MATRIX
    primaries: int = ColorPrimaries.BT709
    transfer: int = ColorTrc.BT709

    @property
    def is_hdr(self) -> bool:
        return self.transfer in HDR_TRANSFERS

    @property
    def bits(self) -> int:
        return 10 if "p10" in self.pixel_format else 8


SDR = Colour()


def colour_of(frame: VideoFrame) -> Colour:
    """What the frame's tags say, or what a player takes it for where they are missing."""
    is_hdr = frame.color_trc in HDR_TRANSFERS
    usual_primaries = ColorPrimaries.BT2020 if is_hdr else ColorPrimaries.BT709
    usual_matrix = BT709_MATRIX if frame.width >= 1280 or frame.height > 576 else BT601_MATRIX
    return Colour(
        frame.format.name.replace("yuvj", "yuv"),
        frame.color_range == ColorRange.JPEG,
        _MATRICES.get(frame.colorspace, usual_matrix),
        frame.color_primaries if frame.color_primaries in _CHROMATICITIES else usual_primaries,
        frame.color_trc if is_hdr else ColorTrc.BT709,
    )


def table_between(source: Colour, wanted: Colour) -> Path | None:
    """A .cube file, or None if only the matrix differs. Tables lead to BT.709, or from HDR to PQ."""
    tags = source.transfer, source.primaries, wanted.transfer, wanted.primaries
    if tags[:2] == tags[2:]:
        return None
    path = cache_folder() / "colour" / f"{'-'.join(f'{tag:d}' for tag in tags)}-v{_VERSION}.cube"
    if not _is_intact(path):
        axis = np.linspace(0, 1, _POINTS)
        signal = np.stack(np.meshgrid(axis, axis, axis, indexing="ij")[::-1], axis=-1).reshape(-1, 3)
        light = _nits(signal, source.transfer) / _WHITE_NITS if source.is_hdr else signal**_DISPLAY_GAMMA
        light = np.maximum(light @ np.linalg.solve(_to_xyz(wanted.primaries), _to_xyz(source.primaries)).T, 0)
        if wanted.is_hdr:
            root = np.minimum(light * _WHITE_NITS / 10000, 1) ** (1305 / 8192)
            shown = ((107 + 2413 * root) / (128 + 2392 * root)) ** (2523 / 32)
        else:
            shown = np.minimum(_rolled_off(light) if source.is_hdr else light, 1) ** (1 / _DISPLAY_GAMMA)
        with replacing(path, make_folder=True) as partial:
            np.savetxt(table := BytesIO(), shown, fmt="%.5f", header=f"LUT_3D_SIZE {_POINTS}", comments="")
            partial.write_bytes(_checksum_line(table.getvalue()) + table.getvalue())
    return path


def _is_intact(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.readline() == _checksum_line(file.read())
    except OSError:
        return False


def _checksum_line(table: bytes) -> bytes:
    return b"# %d\n" % zlib.crc32(table)


def _nits(signal: FloatArray, transfer: int) -> FloatArray:
    """Displayed light, by the equations of BT.2100."""
    if transfer == ColorTrc.SMPTE2084:
        root = signal ** (32 / 2523)
        return 10000 * (np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)) ** (8192 / 1305)
    scene = np.where(
        signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    )
    # The system gamma goes on each channel, as in FFmpeg's zscale. On luminance alone, SDR comes out pale.
    return np.asarray(_PEAK_NITS * scene**1.2)


def _rolled_off(light: FloatArray) -> FloatArray:
    """Unchanged below the knee, then bent towards white. Channels scale together, which keeps the hue."""
    brightest = np.maximum(light.max(axis=1, keepdims=True), 1e-9)
    over = np.maximum(brightest - _KNEE, 0) / (1 - _KNEE)
    peak = (_PEAK_NITS / _WHITE_NITS - _KNEE) / (1 - _KNEE)
    bent = np.minimum(brightest, _KNEE) + (1 - _KNEE) * np.minimum(
        over * (1 + over / peak**2) / (1 + over), 1
    )
    return np.asarray(light * bent / brightest)


def _to_xyz(primaries: int) -> FloatArray:
    columns = np.array([(x, y, 1 - x - y) for x, y in _CHROMATICITIES[primaries]]).T
    return np.asarray(columns * np.linalg.solve(columns, np.array([0.3127, 0.3290, 0.3583]) / 0.3290))

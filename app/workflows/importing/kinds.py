"""What a file's name says it holds, before it is opened."""

import re
from enum import Enum, auto
from pathlib import Path


class Kind(Enum):
    FOOTAGE = auto()
    SIDECAR = auto()  # What cameras and operating systems leave beside footage.
    SMALL_COPY = auto()  # A camera's preview of a video.
    NOT_FOOTAGE = auto()  # Photographs, captions and documents.
    SPARE = auto()  # A backup, or a file that is still being written.
    UNKNOWN = auto()


_NAMES = {
    Kind.SIDECAR: r"\._.*|\.DS_Store|DJI_.*\.srt|fileinfo_list\.list"
    r"|.*\.(thm|xml|xmp|aae|scr|cpi|mpl|bdm|bim|bup|ifo|tdt|tid|moi|pgi|ini|db|sav|url|ind|inp|int|bnp|ctg"
    r"|cif|sif|smi|ppn|hprj|zdt|gps|3gf|nmea|gis|trinf|mhl|md5|modd|moff|pek|pkf|cfa|sfk"
    r"|reapeaks|clpi|mpls|bdmv)",
    Kind.SMALL_COPY: r".*\.(lrv|lrf|glv)|(PRO_)?LRV_\d.*\.(insv|mp4)",
    Kind.FOOTAGE: r".*\.(mp4|m4v|mov|qt|mts|m2ts|m2t|ts|mkv|webm|avi|mxf|mpe?g|vob|mod|tod|dv|3gp"
    r"|3g2|wmv|asf|flv|ogv|insv|360|osv|wav|bwf|w64|rf64|flac|mp3|m4a|aac|aiff?|caf"
    r"|ogg|oga|opus|wma|mka|ac3|amr)",
    Kind.NOT_FOOTAGE: r".*\.(jpe?g|hei[cf]|hif|avif|png|gif|webp|bmp|tiff?|psd|svg|ico|insp|dng|gpr"
    r"|arw|cr[23]|nef|raf|rw2|orf|cutaway|fcpxml|otio|edl|prproj|drp|kdenlive|cube|srt|vtt|ass|txt|md"
    r"|rtf|pdf|docx?|xlsx?|csv|json|ya?ml|html?|log|gpx|fit)",
    Kind.SPARE: r".*(\.(bak|orig|tmp|temp|part|partial|crdownload)|~)",
}
_PATTERNS = {kind: re.compile(names, re.IGNORECASE | re.DOTALL) for kind, names in _NAMES.items()}


def kind_of(path: Path) -> Kind:
    return next((kind for kind, names in _PATTERNS.items() if names.fullmatch(path.name)), Kind.UNKNOWN)


def is_unstitched(path: Path) -> bool:
    """Whether it has the ending of Insta360's, GoPro's or DJI's 360° cameras."""
    return path.suffix.lower() in {".insv", ".360", ".osv"}


def may_be_camera_data(path: Path) -> bool:
    """Cards hold indexes and firmware under these endings, but some recorders write video under them."""
    return path.suffix.lower() in {".dat", ".bin"}

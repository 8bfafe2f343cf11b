"""What goes into the bundle, worked out from Cutaway's source and its requirements."""

import ast
import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller import isolated
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_submodules, copy_metadata

Entry = tuple[str, str, str]  # PyInstaller's: a place in the bundle, a source, and a kind.

ROOT = Path(__file__).parents[2]
_SOURCES = sorted(
    path for top in ("app", "inference", "resources", "ui") for path in (ROOT / top).rglob("*.py")
)
_ALWAYS_THERE = {"libz.so.1", "libgcc_s.so.1"}  # Python needs them, and every system has its own.
_FOR_COMPILING = {"setuptools", "triton"}  # torch requires them, for torch.compile and C++ extensions.
_UNUSED_STANDARD_MODULES = ["_curses", "_uuid", "curses", "readline", "tkinter"]  # Each brings a library.
# What `cutaway learn views --encoder` is likely to be given, beside the BERT that ships.
_OTHER_ENCODERS = ["DistilBertModel", "ModernBertModel", "MPNetModel", "RobertaModel", "XLMRobertaModel"]
_UNUSED_FILES = re.compile(
    r"torch/(test|include|share)/|torch/bin/(?!torch_shm_manager)|torch/lib/.*(test|custom_ops|with_compiler)"
    r"|libvlc|PySide6/(Qt/)?translations/|cv2/data/.*\.xml|.*\.dist-info/(sboms/|licenses/|direct_url)"
)
# Among those left out, the virtual keyboard is GPL, and the media player is a third copy of FFmpeg.
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)|imageformats/(lib)?q(svg|jpeg)"
    r"|platforminputcontexts/lib(compose|ibus)|(iconengines|platformthemes|styles|wayland-[^/]*)/"
)
# Qt needs these, and many desktops lack them. Nothing that libVLC or a graphics driver loads uses them.
_XCB_HELPERS = re.compile(r"libxcb-(cursor|icccm|image|keysyms|render-util|util)\.")


def own_modules() -> list[str]:
    """All of them, since jobs and exports import theirs by name."""
    names = (".".join(path.relative_to(ROOT).with_suffix("").parts) for path in _SOURCES)
    return [name.removesuffix(".__init__") for name in names]


def resources() -> list[tuple[str, str]]:
    files = (path for path in (ROOT / "resources").rglob("*.*") if path.suffix not in {".py", ".pyc"})
    return [(str(path), str(path.parent.relative_to(ROOT))) for path in files]


@cache
def required() -> frozenset[str]:
    """Cutaway, and the distributions that it and its extra `otio` lead to."""
    waiting = [Requirement("cutaway[otio]")]
    seen: set[tuple[str, str]] = set()
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        for extra in ("", *requirement.extras):
            if (name, extra) not in seen and name not in _FOR_COMPILING:
                seen.add((name, extra))
                needs = map(Requirement, metadata.requires(name) or ())
                waiting += [one for one in needs if not one.marker or one.marker.evaluate({"extra": extra})]
    return frozenset(name for name, _ in seen)


def unused_modules() -> list[str]:
    """Libraries import what they find, so a developer's tools would otherwise be swept in."""
    strangers = [
        module
        for module, distributions in metadata.packages_distributions().items()
        if required().isdisjoint(map(canonicalize_name, distributions))
    ]
    qt_modules = sorted({module for module, _ in _own_imports() if module.startswith("PySide6.")})
    return [*strangers, *_UNUSED_STANDARD_MODULES, *_qt_modules_beyond(qt_modules), *_unused_models()]


def transformers_modules() -> list[str]:
    """It imports nearly everything by name."""
    unused = set(_unused_models())
    return collect_submodules(
        "transformers", lambda name: ".".join(name.split(".")[:3]) not in unused and ".modular_" not in name
    )


def cuda_libraries() -> list[tuple[str, str]]:
    """None beside a torch for the CPU. torch finds them by their folders, and opens some only when needed."""
    return _required_files(r"nvidia/.*\.so[.\d]*")


def package_data() -> list[tuple[str, str]]:
    """Settings that libraries read from beside their code, and the metadata that they ask of each other."""
    folders = [folder for name in required() for folder in copy_metadata(name)]
    voice_detector = _required_files(r"silero_vad/data/silero_vad_16k_sequence\.onnx")
    return [*folders, *voice_detector, *_required_files(r"(?!PySide6/|.*(\.dist-info|/tests)/).*\.json")]


def _required_files(pattern: str) -> list[tuple[str, str]]:
    files = (file for name in required() - {"cutaway"} for file in metadata.files(name) or ())
    return [
        (str(file.locate()), str(file.parent)) for file in files if re.fullmatch(pattern, file.as_posix())
    ]


def is_needed_plugin(path: str) -> bool:
    return bool(_QT_PLUGINS.match("/".join(Path(path).parts[-2:])))


def pruned(entries: list[Entry]) -> list[Entry]:
    entries = [
        (place, source, kind)
        for place, source, kind in entries
        if not _UNUSED_FILES.match(Path(place).as_posix())
        and (".dist-info" not in place or canonicalize_name(owner(source) or "cutaway") in required())
    ]
    if sys.platform != "linux":
        return entries
    entries = _without_system_libraries(entries)
    places = {Path(place) for place, _, _ in entries}
    return [
        (place, source, kind)
        for place, source, kind in entries
        if kind != "SYMLINK" or Path(os.path.normpath(Path(place).parent / source)) in places
    ]


def _without_system_libraries(entries: list[Entry]) -> list[Entry]:
    """But for Python's own.

    The loader would give the bundle's copy of libstdc++ or GLib to the system's libVLC and graphics
    driver too, and on a newer system they would fail to load.
    """
    pythons = [
        source
        for place, source, kind in entries
        if not owner(source) and (kind == "EXTENSION" or place.startswith("libpython"))
    ]
    for_python = {name for source in pythons for name, _ in get_imports(source)} - _ALWAYS_THERE
    return [
        (place, source, kind)
        for place, source, kind in entries
        if kind != "BINARY"
        or owner(source)
        or source in pythons
        or place in for_python
        or _XCB_HELPERS.match(place)
    ]


def owner(source: str) -> str | None:
    """The distribution that installed a file."""
    return _owners().get(Path(source).resolve())


@cache
def _owners() -> dict[Path, str]:
    return {
        Path(file.locate()).resolve(): name
        # Qt's wheels all claim a few of the same files. The largest, which is always there, gets them.
        for one in sorted(metadata.distributions(), key=lambda one: len(one.files or ()))
        for name in [one.name]
        for file in one.files or ()
    }


def _own_imports() -> Iterator[tuple[str, str]]:
    """Each `from module import name`."""
    for path in _SOURCES:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                yield from ((node.module or "", alias.name) for alias in node.names)


@isolated.decorate
def _qt_modules_beyond(used: list[str]) -> list[str]:
    import importlib
    import sys

    import PySide6

    for module in used:
        importlib.import_module(module)
    return [name for module in PySide6.__all__ if (name := f"PySide6.{module}") not in sys.modules]


@cache
def _unused_models() -> list[str]:
    classes = [*_OTHER_ENCODERS, *{name for module, name in _own_imports() if module == "transformers"}]
    return _models_beyond(classes, [name for name in own_modules() if name.startswith("inference.backbones")])


@isolated.decorate
def _models_beyond(classes: list[str], backbones: list[str]) -> list[str]:
    """transformers' models that neither our imports nor the pretrained models' settings lead to."""
    import importlib
    import json
    import pkgutil
    import sys
    from pathlib import Path

    import transformers
    from huggingface_hub import hf_hub_download
    from transformers.models.auto.modeling_auto import MODEL_MAPPING_NAMES

    from inference.backbones.hub import HubModel

    values = [value for name in backbones for value in vars(importlib.import_module(name)).values()]
    for model in {value for value in values if isinstance(value, HubModel)}:
        if "config.json" in model.files:
            path = hf_hub_download(model.name, "config.json", revision=model.revision, token=False)
            settings = json.loads(Path(path).read_bytes())
            classes.append(MODEL_MAPPING_NAMES.get(settings.get("model_type")))
    for name in filter(None, classes):
        getattr(transformers, name)
    every = pkgutil.iter_modules([str(Path(transformers.__file__).parent / "models")], "transformers.models.")
    return [module.name for module in every if module.name not in sys.modules]

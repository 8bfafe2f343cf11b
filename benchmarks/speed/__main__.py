"""Times every feature as whole processes, beside the peers and the limits. For Linux.

FOLDER keeps the inputs (13 GB) between runs. They are built when first needed, from CUTAWAY_TEST_DATA.
Each case starts from an empty cache, with the models downloaded. The window's cases need no display.
"""

import argparse
import tempfile
import time
import traceback
from pathlib import Path

from benchmarks.inputs import Inputs
from benchmarks.speed import choosing, exports, features, first_cuts, speech
from benchmarks.speed.bench import HEADING, Bench

USUAL = {
    "1080p": first_cuts.full_hd,
    "4k": first_cuts.ultra_hd,
    "prores": first_cuts.prores,
    "sparse": first_cuts.sparse,
    "four": first_cuts.four_cameras,
    "speech": speech.compare,
    "curves": first_cuts.first_curves,
    "phone": first_cuts.phone,
    "choosing": choosing.again,
    "many": first_cuts.many_files,
    "take": features.whole_take,
    "search": features.search,
    "cards": features.cards,
    "sync": features.sync,
    "export": exports.reels,
    "kinds": exports.kinds,
    "learn": features.learning,
}
BY_NAME_ONLY = {"hours": first_cuts.ten_hours, "long": features.long_take, "xclip": features.xclip}
CASES = USUAL | BY_NAME_ONLY


def main() -> None:
    listed = "\n".join(f"  {name:10}{case.__doc__.splitlines()[0]}" for name, case in CASES.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed",
        description=__doc__,
        epilog=f"cases:\n{listed}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    option = parser.add_argument
    option("folder", type=Path, metavar="FOLDER")
    option("cases", nargs="*", metavar="CASE", help=f"by default, all but {', '.join(BY_NAME_ONLY)}")
    option("--peers", type=Path, metavar="VENV", help="where faster-whisper and smartcut are installed")
    option("--peer-model", default="base", metavar="MODEL", help="faster-whisper's, by name or as a folder")
    option("--scale", type=float, default=1, help="of every input, such as 0.01 for a check")
    given = parser.parse_intermixed_args()
    if unknown := [name for name in given.cases if name not in CASES]:
        parser.error(f"There is no case called {unknown[0]}. Choose from {', '.join(CASES)}.")
    folder = given.folder.absolute()
    inputs = Inputs(folder if given.scale == 1 else folder / f"times-{given.scale:g}", given.scale)
    print(HEADING, flush=True)
    failed = []
    for name in given.cases or USUAL:
        print(f"\n{name}: {CASES[name].__doc__.splitlines()[0]}", flush=True)
        began = time.perf_counter()
        with tempfile.TemporaryDirectory() as scratch:
            try:
                CASES[name](Bench(inputs, Path(scratch), given.peers, given.peer_model))
            except Exception:  # The other cases are still worth having.
                traceback.print_exc()
                failed.append(name)
        print(f"  ({time.perf_counter() - began:.0f} s in all)", flush=True)
    if failed:
        parser.exit(1, f"Failed: {', '.join(failed)}\n")


if __name__ == "__main__":
    main()

"""The seeded trials of docs/safety.md: python -m benchmarks.trials [kills media edits readers transcripts]

Each prints how its cases ended, and then every fault with the seed that repeats it. They need Linux.
"""

import argparse
import faulthandler
import math
import os
import sys
import tempfile
import traceback
from collections import Counter
from importlib import import_module
from pathlib import Path

from benchmarks.trials.tools import ended, forked

CASES = {"kills": 200, "media": 500, "edits": 10_000, "readers": 12_000, "transcripts": 2000}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", default=list(CASES))
    parser.add_argument("--cases", type=int, help="in place of the whole trial")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options, codes = parser.parse_args(), []
    for name in options.trials:
        with tempfile.TemporaryDirectory() as folder:
            seeds = range(options.first, options.first + (options.cases or CASES[name]))
            codes.append(ended(forked(run, name, seeds, Path(folder)), math.inf))
        if codes[-1] < 0:
            print(f"{name}: crashed, with signal {-codes[-1]}", file=sys.stderr)
    sys.exit(any(codes))


def run(name, seeds, folder):
    faulthandler.enable()
    os.environ["CUTAWAY_HOME"] = str(folder / "home")
    case, outcomes, faults = import_module(f"benchmarks.trials.{name}").prepared(folder), Counter(), 0
    for seed in seeds:
        try:
            outcomes[case(seed)] += 1
        except Exception as error:
            faults, place = faults + 1, traceback.extract_tb(error.__traceback__)[-1]
            print(f"{name}, seed {seed}: {place.filename}:{place.lineno}: {error!r}"[:1500], file=sys.stderr)
    print(f"{name}: {len(seeds)} cases, {faults} faults")
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:8} {outcome}")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()

"""The long fault run: python -m tests.faults --faults 200 --seed 1

The seed fixes the order of the faults and each client's choices, but not how the processes interleave.
"""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from itertools import islice
from pathlib import Path

from tests.faults.faults import FAULTS
from tests.faults.stage import staged


def dealt(faults, rng):
    """Every fault comes once before any comes again."""
    while True:
        yield from rng.sample(faults, len(faults))


def report(title, seconds):
    print(f"\n{title:44} count  median  longest")
    for name, some in sorted(seconds.items()):
        print(f"{name:44} {len(some):5} {statistics.median(some):7.2f} {max(some):8.2f}")


def main():
    by_name = {fault.__name__: fault for fault in FAULTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=by_name, default=by_name, metavar="FAULT")
    parser.add_argument("--pause", type=float, default=0.05, help="Seconds between one client's requests.")
    parser.add_argument("--within", type=float, default=5, help="Seconds in which the boards must be right again.")
    options = parser.parse_args()

    directory = Path(tempfile.mkdtemp(prefix="leaderboard-faults-"))
    print(f"The site's log and data are in {directory}, and stay there if the run fails.")
    healing = defaultdict(list)
    faults = dealt([by_name[name] for name in options.only], random.Random(options.seed))
    with staged(directory, options.seed, options.pause) as stage:
        for number, fault in enumerate(islice(faults, options.faults), 1):
            print(f"{number:4} {fault.__name__}", end="", flush=True)
            healing[fault.__name__].append(stage.suffer(fault))
            print(f": right after {healing[fault.__name__][-1]:.2f} s")
        stage.verify()
    report("seconds until every table was right", healing)
    report("seconds to answer", stage.seconds)
    print("", *(f"{name}: {count:,}" for name, count in sorted(stage.crowd.counts.items())), sep="\n")
    print("\nNothing was lost or counted twice, and every table and socket equalled a sort of the record.")
    if slow := sum(seconds > options.within for some in healing.values() for seconds in some):
        sys.exit(f"After {slow} of {options.faults} faults that took more than {options.within:g} s.")
    shutil.rmtree(directory)


if __name__ == "__main__":
    main()

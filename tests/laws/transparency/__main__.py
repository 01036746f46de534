"""Checks that `wrap` is transparent, on seeded scripts: `make transparency`."""

import argparse
import itertools
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.laws.transparency.running import SCRIPTS_PER_SESSION, run_session


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.laws.transparency", description=__doc__)
    parser.add_argument("--scripts", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0, help="of the first script; the others count up from it")
    parser.add_argument("--at-once", type=int, default=2, help="how many sessions run side by side")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.scripts)
    sessions = [[*group] for _, group in itertools.groupby(seeds, lambda seed: seed // SCRIPTS_PER_SESSION)]
    faults = 0
    with ThreadPoolExecutor(options.at_once) as pool:
        for line in itertools.chain.from_iterable(pool.map(run_session, sessions)):
            faults += 1
            print(line, flush=True)
    print(f"{options.scripts} scripts from seed {options.seed}: {faults} differences.")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())

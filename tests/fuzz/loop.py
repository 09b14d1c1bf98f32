"""Tries numbered cases. Each follows from the seed and its number alone, and is printed before it runs."""

import argparse
import itertools
import random
import time
from collections import Counter

from tests.caps import capping


def fuzz(make_case, try_case):
    """`try_case` tells whether the case was accepted, and raises if it was not cleanly refused."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--cases", type=int)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    outcomes, deadline = Counter(), time.monotonic() + options.seconds
    for number in itertools.islice(itertools.count(options.first), options.cases):
        case = make_case(random.Random(f"{options.seed} {number}"))
        print(f"case {number}: {case!r:.2500}", flush=True)
        with capping():
            outcomes[try_case(*case)] += 1
        if time.monotonic() > deadline:
            break
    print(f"accepted {outcomes[True]} refused {outcomes[False]}")

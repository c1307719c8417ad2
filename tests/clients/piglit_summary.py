"""Counts Piglit's results, and fails on any failure that is not listed as a wrong test.

    piglit_summary.py results.json.bz2 LIST
"""

import bz2
import json
import sys
from collections import Counter
from pathlib import Path


def main(results_path: str, list_path: str) -> int:
    with bz2.open(results_path) as file:
        results = {name: test["result"] for name, test in json.load(file)["tests"].items()}
    wrong_tests = Path(list_path).read_text().splitlines()
    unexpected = [
        name
        for name, result in sorted(results.items())
        if result not in ("pass", "skip") and not (result == "fail" and name in wrong_tests)
    ]
    counts = Counter(results.values())
    summary = ", ".join(f"{count} {result}" for result, count in counts.most_common())
    print(f"{summary} of {len(results)}", *unexpected, sep="\n  unexpected: ")
    return int(bool(unexpected) or not counts["pass"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

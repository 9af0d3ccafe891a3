#!/usr/bin/env python3
"""Times `gibench info` and `scipy.io.mmread` on the same Matrix Market files, taking turns.

Needs: pip install scipy
gibench's time is that of the whole process, with sorted rows, sums and a hash. SciPy's is that of
the call alone, which leaves the entries in the file's order, and then with `tocsr`.
"""

import argparse
import json
import statistics
import subprocess
import time

import scipy.io


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("files", nargs="+")
    parser.add_argument("--gibench", default="gibench")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    for file in options.files:
        seconds: dict[str, list[float]] = {
            "gibench info": [],
            "mmread": [],
            "mmread and tocsr": [],
        }
        for _ in range(options.repeats):
            began = time.perf_counter()
            facts = json.loads(
                subprocess.check_output([options.gibench, "info", file, "--json"])
            )
            seconds["gibench info"].append(time.perf_counter() - began)
            began = time.perf_counter()
            matrix = scipy.io.mmread(file)
            seconds["mmread"].append(time.perf_counter() - began)
            matrix = matrix.tocsr()
            seconds["mmread and tocsr"].append(time.perf_counter() - began)
            if (
                matrix.nnz != facts["nnz"]
                or abs(matrix.sum() - facts["sum"]) > 1e-9 * facts["sum_abs"]
            ):
                raise SystemExit(f"the two disagree on {file}")
            del matrix
        for name, times in seconds.items():
            print(
                f"{file}: {name}: {statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f})"
            )


if __name__ == "__main__":
    main()

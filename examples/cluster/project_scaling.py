#!/usr/bin/env python3
"""Projects how long a sharded cook would take, from the time that each asset takes here.

    project_scaling.py RAW [flags of caf-encode batch]

It cooks RAW once on one thread, times a gather from a warm cache, and adds up the times of the
shares that --shard really deals. It leaves out queueing, start-up and the network.
"""

import json
import os
import subprocess
import sys
import tempfile
import time


def batch(arguments: list[str]) -> dict[str, float]:
    """The seconds that each source took."""
    command = [os.environ.get("CAF_ENCODE", "caf-encode"), "batch", *arguments, "--json"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode != 0:
        sys.exit(run.stderr)
    return {asset["source"]: asset["seconds"] for asset in json.loads(run.stdout)["assets"]}


def main(raw: str, flags: list[str]) -> None:
    with tempfile.TemporaryDirectory() as work:
        common = [*flags, "--jobs=1", f"--cache={work}/cache", "--cache-max-size=1T"]
        seconds = batch([raw, f"{work}/out", *common, "--shard=1/1"])
        if not seconds:
            sys.exit(f"{raw} has no assets")
        start = time.monotonic()
        batch([raw, f"{work}/out", *common])
        gather = time.monotonic() - start

        total = sum(seconds.values())
        print(f"{len(seconds)} assets: {total:.1f} s on one thread, the slowest "
              f"{max(seconds.values()):.1f} s; a gather takes {gather:.1f} s\n")
        print("| Shards of one thread | Slowest shard | With the gather | Projected speed-up |")
        print("| --- | --- | --- | --- |")
        for count in (2, 4, 8, 16, 32):
            shares = (batch([raw, f"{work}/out", *common, "--dry-run", f"--shard={k}/{count}"])
                      for k in range(1, count + 1))
            slowest = max(sum(seconds[source] for source in share) for share in shares)
            print(f"| {count} | {slowest:.1f} s | {slowest + gather:.1f} s "
                  f"| {total / (slowest + gather):.1f}x |")


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])

"""Times trafodiag beside the Python libraries, on the same inputs and one thread each."""

import argparse
import json
import sys
import tempfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from harness import Draw, Workload, run_ours, time_peer
from workloads import cnn, discharge, fan, fra, laboratory, models, oil, signals, thermal

AREAS = [signals, models, cnn, fan, discharge, thermal, fra, oil, laboratory]


@dataclass
class Row:
    """One workload at one size, against its fastest peer."""

    workload: str
    size: str
    ours_ms: float
    peer: str
    peer_ms: float
    ratio: float
    # How many times faster ours is on two threads than on one.
    two_threads: float | None
    starred: bool
    agrees: bool

    def markdown(self) -> str:
        name = f"\\*{self.workload}" if self.starred else self.workload
        threads = f"{self.two_threads:.2f}" if self.two_threads else ""
        ratio = f"{self.ratio:.1f}" if self.agrees else "answers differ"
        times = [f"{ms:.3g}" if ms < 100 else f"{ms:.0f}" for ms in (self.ours_ms, self.peer_ms)]
        return f"| {name} | {self.size} | {times[0]} | {self.peer} | {times[1]} | {ratio} | {threads} |"


def measure(workload: Workload, scale: float, seed: int) -> Row:
    rng = np.random.default_rng([seed, zlib.crc32(workload.name.encode()), round(scale * 10)])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        case = workload.make(Draw(rng, scale * (rng.uniform(0.8, 1.25) if seed else 1), folder))
        ours_ms, answers = run_ours(workload.name, folder, case.arrays, case.params)
        times, agrees = {}, True
        for peer, work in case.peers.items():
            times[peer], result = time_peer(work)
            try:
                case.check(answers, result)
            except AssertionError as difference:
                print(f"{workload.name} differs from {peer}: {difference}", file=sys.stderr)
                agrees = False
        gain = None
        if workload.splits:
            gain = ours_ms / run_ours(workload.name, folder, {}, case.params, threads=2)[0]
    peer, peer_ms = min(times.items(), key=lambda timed: timed[1])
    ratio = peer_ms / ours_ms
    return Row(workload.name, case.size, ours_ms, peer, peer_ms, ratio, gain, workload.starred, agrees)


def main() -> int:
    parser = argparse.ArgumentParser(prog="benches/peers/run", description=__doc__)
    parser.add_argument("--json", action="store_true", help="a line of JSON per workload and size")
    parser.add_argument("--seed", type=int, default=0, help="other inputs, at nearby sizes")
    parser.add_argument("--only", nargs="+", default=[""], help="workloads whose names hold this")
    parser.add_argument("--scales", nargs="+", type=float, help="which of 0.1, 1 and 10 to run")
    args = parser.parse_args()
    chosen = [
        (workload, scale)
        for area in AREAS
        for workload in area.WORKLOADS
        for scale in workload.scales
        if any(part in workload.name for part in args.only) and scale in (args.scales or [scale])
    ]
    if not chosen:
        parser.error("no workload matches")
    if not args.json:
        print("| workload | size | ours, ms | fastest peer | peer, ms | ratio | two threads |")
        print("|---|---|--:|---|--:|--:|--:|")
    rows = []
    for workload, scale in chosen:
        rows.append(measure(workload, scale, args.seed))
        print(json.dumps(asdict(rows[-1])) if args.json else rows[-1].markdown(), flush=True)
    ratios = [row.ratio for row in rows]
    summary = f"\ngeometric mean {geometric_mean(ratios):.1f}, lowest {min(ratios):.2f}"
    print(summary, file=sys.stderr if args.json else sys.stdout)
    return 0 if all(row.agrees for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())

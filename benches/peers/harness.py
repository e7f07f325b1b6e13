"""What a workload is, and how both sides are timed."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Answers = dict[str, Array]

# Each side gives its fastest run, so the first ones are the warm-up. It runs three times or more,
# until the budget is spent; twice if that takes long; and once if one run takes five times that.
BUDGET_SECONDS = 0.8
LONG_SECONDS = 3.0


@dataclass
class Draw:
    """Where a workload gets its inputs and its size."""

    rng: np.random.Generator
    scale: float
    folder: Path

    def size(self, listed: int) -> int:
        """The size to use in place of the listed one."""
        return max(1, round(listed * self.scale))


@dataclass
class Case:
    """One workload at one size."""

    size: str
    # Each peer's work, by its name.
    peers: Mapping[str, Callable[[], Any]]
    # Raises AssertionError unless our answers agree with what a peer's work returned.
    check: Callable[[Answers, Any], None]
    arrays: Mapping[str, Array] = field(default_factory=dict)
    params: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Workload:
    """A row of the table. `name` is also what our side calls it."""

    name: str
    make: Callable[[Draw], Case]
    scales: tuple[float, ...] = (0.1, 1.0, 10.0)
    # Whether the work is spread over threads.
    splits: bool = False
    # Whether it runs inside another library, so that the aim is parity.
    starred: bool = False


def time_peer(work: Callable[[], Any]) -> tuple[float, Any]:
    """The fastest run in milliseconds, and the last result."""
    start, fastest, runs = time.perf_counter(), float("inf"), 0
    while True:
        before = time.perf_counter()
        result = work()
        now = time.perf_counter()
        fastest, runs, spent = min(fastest, now - before), runs + 1, now - start
        enough = (runs >= 3 and spent > BUDGET_SECONDS) or (runs >= 2 and spent > LONG_SECONDS)
        if fastest > 5 * LONG_SECONDS or enough:
            return fastest * 1e3, result


def run_ours(
    name: str,
    folder: Path,
    arrays: Mapping[str, Array],
    params: Mapping[str, Any],
    threads: int = 1,
) -> tuple[float, Answers]:
    """Our time in milliseconds (NaN for a job that is not timed), and our answers."""
    for key, array in arrays.items():
        np.save(folder / f"{key}.npy", array)
    clock = {"budget_seconds": BUDGET_SECONDS, "long_seconds": LONG_SECONDS}
    (folder / "params.json").write_text(json.dumps({**params, **clock}))
    printed = subprocess.run(
        [os.environ["TRAFODIAG_OURS"], name, folder],
        env={**os.environ, "RAYON_NUM_THREADS": str(threads)},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    answers = {p.stem.removeprefix("answer-"): np.load(p) for p in folder.glob("answer-*.npy")}
    return float(printed or "nan"), answers


def check_accuracy(ours: Array, theirs: Array, truth: Array) -> None:
    """Our test accuracy is at most 0.005 below the peer's, beyond the noise of the test set.

    The sides draw different random numbers, so two standard errors of the difference are allowed.
    """
    gain = (ours == truth).astype(float) - (theirs == truth)
    allowed = 0.005 + 2 * gain.std() / np.sqrt(len(gain))
    assert gain.mean() >= -allowed, (
        f"our accuracy is {np.mean(ours == truth):.4f}, the peer's {np.mean(theirs == truth):.4f}"
    )

"""What the rows "paper recipe" share: two simulated sets on disk, and the comparison."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from harness import Answers, Array, Case, Draw, Workload, check_accuracy, run_ours

# Trains on the first set and returns the true and the given labels of the second, in its order.
Peer = Callable[[Path, Path], tuple[Sequence[object], Sequence[object]]]


def labelled(folder: Path) -> list[dict[str, str]]:
    """The rows of a set's labels.csv."""
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def check_right(ours: Answers, theirs: Array) -> None:
    """Compares the accuracies, given which test examples each side got right."""
    check_accuracy(ours["right"], theirs, np.ones_like(theirs))


def paper_recipe(kind: str, count: int, peer: Peer, scales: tuple[float, ...] = (0.1, 1.0, 10.0)) -> Workload:
    """The workload that trains on `count` simulated examples and labels as many others."""
    name = f"{kind} paper recipe"

    def check(ours: Answers, theirs: tuple[Sequence[object], Sequence[object]]) -> None:
        check_right(ours, np.asarray(theirs[0]) == np.asarray(theirs[1]))

    def make(draw: Draw) -> Case:
        size, folders = draw.size(count), [draw.folder / "train", draw.folder / "test"]
        sets = [(str(folder), size, int(draw.rng.integers(1 << 31))) for folder in folders]
        run_ours(name, draw.folder, {}, {"simulate": sets}, threads=2)
        # A set is a folder with a labels.csv, or the one table in it.
        train, test = (f if (f / "labels.csv").exists() else next(f.iterdir()) for f in folders)
        params = {"train": str(train), "test": str(test)}
        return Case(f"{size} + {size}", {"Python": lambda: peer(train, test)}, check, params=params)

    return Workload(name, make, scales, splits=True)

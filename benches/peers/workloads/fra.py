"""Frequency response: the paper's features, and its whole recipe."""

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks
from sklearn.ensemble import RandomForestClassifier

from harness import Answers, Array, Case, Draw, Workload
from workloads.recipes import labelled, paper_recipe

HZ = np.geomspace(10, 2e6, 1040)


def draw_pairs(rng: np.random.Generator, count: int) -> tuple[Array, Array]:
    """Sweeps of lumped windings in dB, before and after a change of their elements."""

    def sweeps(henry: Array, resonances: Array) -> Array:
        s = 2j * np.pi * HZ
        admittance = 1 / (s * henry) + 2e-6 + s * 5e-11
        for hz, farad in zip(resonances.T, (6e-10, 2e-10, 8e-11, 3e-11), strict=True):
            ratio = 1j * HZ / hz[:, None]
            admittance += s * farad / (1 + ratio / 8 + ratio**2)
        db = -20 * np.log10(np.abs(1 + 1 / (50 * admittance)))
        return np.asarray(db + rng.normal(0, 0.03, db.shape))

    henry = rng.uniform(5, 50, (count, 1))
    resonances = np.array([12e3, 55e3, 210e3, 750e3]) * rng.uniform(0.8, 1.25, (count, 4))
    moved = resonances * rng.uniform(0.9, 1.1, (count, 4))
    return sweeps(henry, resonances), sweeps(henry * rng.uniform(0.1, 1, (count, 1)), moved)


def band_starts(hz: Array, db: Array) -> Array:
    """Where each band starts, by the rule of `Bands::find`."""
    dips, peaks = find_peaks(-db, prominence=3)[0], find_peaks(db, prominence=3)[0]
    edges = [2e3, 20e3, 400e3]
    deep = dips[db[dips] <= db[0] - 10]
    if len(deep) and len(after := peaks[peaks > deep[0]]):
        first, second = hz[deep[0]], hz[after[0]]
        later = [f for f in hz[dips] if f > second and 150e3 <= f < 1e6]
        third = min(later, key=lambda f: abs(np.log(f / (20 * second))), default=edges[2])
        if first < 100e3 and second < third:
            edges = [first, second, third]
    return np.asarray(np.searchsorted(hz, [0, *edges]))


def all_indices(hz: Array, references: Array, traces: Array) -> Array:
    """The eight indices of every pair and band, with all pairs in one batch."""
    x, y = (gaussian_filter1d(db, 0.002 * len(hz), axis=1) for db in (references, traces))
    starts = np.concatenate([band_starts(hz, db) + row * len(hz) for row, db in enumerate(x)])
    n = np.diff(starts, append=x.size)

    def mean(values: Array) -> Array:
        return np.asarray(np.add.reduceat(values.ravel(), starts) / n)

    d = y - x
    mx, md, asle = mean(x), mean(d), mean(np.abs(d))
    vx, vy, vd = mean(x * x) - mx**2, mean(y * y) - (mx + md) ** 2, mean(d * d) - md**2
    c = (vx + vy - vd) / 2
    ccf = c / np.sqrt(vx * vy)
    columns = [
        2 * c / (vx + vy + md**2),
        ccf,
        np.sqrt((vd + md**2) * n / (n - 1)),
        asle / mean(np.abs(x)),
        np.sqrt(vd * n / (n - 1)),
        md,
        asle,
        -np.log10(np.maximum(1 - ccf, 1e-10)),
    ]
    return np.stack(columns, axis=1).reshape(len(x), 4, 8)


def indices(draw: Draw) -> Case:
    count = draw.size(1000)
    references, traces = draw_pairs(draw.rng, count)

    def check(ours: Answers, theirs: Array) -> None:
        np.testing.assert_allclose(ours["indices"], theirs, rtol=1e-5, atol=1e-8)

    return Case(
        size=f"{count:,} pairs of {len(HZ):,} points",
        peers={"NumPy and SciPy": lambda: all_indices(HZ, references, traces)},
        check=check,
        arrays={"hz": HZ, "references": references, "traces": traces},
    )


def csd_of_files(reference: Path, trace: Path) -> list[float]:
    """CSD in each band, at the points of the coarser sweep that both cover."""
    a, b = (np.loadtxt(f, delimiter=",", skiprows=1, usecols=(0, 1)).T for f in (reference, trace))
    low, high = max(a[0, 0], b[0, 0]), min(a[0, -1], b[0, -1])
    hz = min((grid[(low <= grid) & (grid <= high)] for grid in (a[0], b[0])), key=len)
    x, y = gaussian_filter1d([np.interp(hz, *a), np.interp(hz, *b)], 0.002 * len(hz), axis=1)
    bands = np.split(y - x, band_starts(hz, x)[1:])
    return [d.std(ddof=1) if len(d) >= 4 else 0.0 for d in bands]


def read_set(folder: Path) -> tuple[list[list[float]], list[str]]:
    rows = labelled(folder)
    features = [csd_of_files(folder / row["reference"], folder / row["file"]) for row in rows]
    return features, [row["label"] for row in rows]


def train_and_label(train: Path, test: Path) -> tuple[list[str], list[str]]:
    # scikit-learn has no gain ratio; information gain is its nearest.
    forest = RandomForestClassifier(100, criterion="entropy", random_state=0).fit(*read_set(train))
    features, labels = read_set(test)
    return labels, list(forest.predict(features))


WORKLOADS = [
    Workload("fra smoothing, bands and indices", indices, splits=True),
    paper_recipe("fra", 139, train_and_label),
]

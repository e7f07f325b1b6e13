"""Row statistics, the ant colony, and the thermal paper's recipe from PNG files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

from harness import Answers, Array, Case, Draw, Workload, check_accuracy
from workloads.recipes import check_right

CLASSES = 9
Knn = Callable[[Array, Array, Array], Array]


def row_statistics(picture: Array) -> Array:
    """Planes first, and sums of squares by einsum: several times faster than mean and std."""
    planes = np.ascontiguousarray(picture.transpose(2, 0, 1))
    width, wide = planes.shape[2], planes.astype(np.float32)
    mean = (wide @ np.ones(width, np.float32)) / width
    wide -= mean[..., None]
    deviation = np.sqrt(np.einsum("crx,crx->cr", wide, wide) / (width - 1))
    return np.stack([mean, deviation, planes.max(axis=2), planes.min(axis=2)], axis=1).ravel()


def rows(draw: Draw) -> Case:
    height, width = (round(side * draw.scale**0.5) for side in (480, 640))
    picture = draw.rng.integers(0, 256, (height, width, 3), dtype=np.uint8)

    def check(ours: Answers, theirs: Array) -> None:
        np.testing.assert_allclose(ours["statistics"], theirs, rtol=1e-4)

    return Case(
        f"{width}×{height} RGB", {"NumPy": lambda: row_statistics(picture)}, check, {"picture": picture}
    )


def scikit_knn(x: Array, y: Array, queries: Array) -> Array:
    return np.asarray(KNeighborsClassifier(5).fit(x, y).predict(queries))


def numpy_knn(x: Array, y: Array, queries: Array) -> Array:
    """Without scikit-learn's checks, which cost more than the search at this size."""
    centre = x.mean(axis=0)
    x, queries = (x - centre).astype(np.float32), (queries - centre).astype(np.float32)
    distances = queries @ (-2 * x.T)
    distances += np.einsum("ij,ij->i", x, x)
    nearest = y[np.argpartition(distances, 4, axis=1)[:, :5]]
    return np.asarray(np.eye(CLASSES)[nearest].sum(axis=1).argmax(axis=1))


KNNS: dict[str, Knn] = {"NumPy with scikit-learn's KNN": scikit_knn, "NumPy": numpy_knn}


def select(x: Array, y: Array, splits: list[tuple[Array, Array]], knn: Knn) -> list[int]:
    """Our colony with its default values. It too scores no subset twice."""
    rng, columns = np.random.default_rng(0), x.shape[1]
    parts = [(x[train].T.copy(), y[train], x[test].T.copy(), y[test]) for train, test in splits]
    pheromone, scored = np.ones(columns), dict[tuple[int, ...], float]()
    best, best_fitness = [0], -1.0
    for _ in range(100):
        wheel = np.cumsum(0.8 * pheromone / pheromone.sum() + 0.2 / columns)[:-1]
        pheromone *= 0.8
        # Passing over repeats is drawing without replacement.
        for draws in np.searchsorted(wheel, rng.random((30, 100))).tolist():
            subset = sorted(list(dict.fromkeys(draws))[:3])
            if (key := tuple(subset)) not in scored:
                right = [knn(a[subset].T, known, b[subset].T) == truth for a, known, b, truth in parts]
                scored[key] = float(np.concatenate(right).mean())
            pheromone[subset] += 0.1 / max(1 - scored[key], 0.01)
            if scored[key] > best_fitness:
                best, best_fitness = subset, scored[key]
        pheromone[best] += 30 * 0.1 / max(1 - best_fitness, 0.01)
    return best


def colony(draw: Draw) -> Case:
    count, columns = draw.size(900), 2760
    # A quarter of the columns tell the classes apart, some better than others.
    centres = draw.rng.normal(size=(CLASSES, columns)) * draw.rng.uniform(0, 20, columns)
    centres[:, draw.rng.random(columns) > 0.25] = 0

    def sample(size: int) -> tuple[Array, Array]:
        labels = np.arange(size, dtype=np.int64) % CLASSES
        return centres[labels] + draw.rng.normal(size=(size, columns)), labels

    (x, y), (unseen, truth), tested = sample(count), sample(900), count // 5
    split = [(np.arange(tested, count), np.arange(tested))]

    def check(ours: Answers, theirs: list[int]) -> None:
        subsets = ours["subset"], theirs
        right = [np.sum(scikit_knn(x[tested:, s], y[tested:], x[:tested, s]) == y[:tested]) for s in subsets]
        # With few rows many subsets are equally fit, and chance decides how well the first one generalises.
        if right[0] < right[1]:
            given = [scikit_knn(x[:, subset], y, unseen[:, subset]) for subset in subsets]
            check_accuracy(given[0], given[1], truth)

    peers = {name: partial(select, x, y, split, knn) for name, knn in KNNS.items()}
    params = {"classes": CLASSES, "tested": tested}
    return Case(f"30 ants × 100 tours, {count}×{columns}", peers, check, {"x": x, "y": y}, params)


def write_pictures(folder: Path, count: int, rng: np.random.Generator) -> None:
    """A winding before a fixed camera, warmer and warm further up with each class."""
    y, x = np.mgrid[:240, :320]
    body = np.exp(-(((x - 160) / 70) ** 6) - ((y - 120) / 80) ** 6)
    for index in range(count):
        state = index % CLASSES
        shorted = 1 / (1 + np.exp((200 - 20 * state - y) / 15))
        level = 30 + body * (200 + 30 * state + 150 * shorted + rng.normal(0, 3)) + rng.normal(0, 1, y.shape)
        colours = np.clip(level[..., None] - [0, 255, 510], 0, 255).astype(np.uint8)
        (folder / f"state{state}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(colours).save(folder / f"state{state}" / f"{index:05}.png", compress_level=1)


def read_pictures(folder: Path) -> tuple[Array, Array]:
    files = sorted(folder.glob("*/*.png"))
    x = np.array([row_statistics(np.asarray(Image.open(file))) for file in files])
    return x, np.array([int(file.parent.name[-1]) for file in files])


def from_pictures(draw: Draw) -> Case:
    """The paper's method needs a fixed camera, which the simulator of `paper_recipe` does not have."""
    train, test, count = draw.folder / "train", draw.folder / "test", max(draw.size(270), 90)
    write_pictures(train, count, draw.rng)
    write_pictures(test, count // 3, draw.rng)

    def work(knn: Knn) -> Array:
        (x, y), (unseen, truth) = read_pictures(train), read_pictures(test)
        subset = select(x, y, list(StratifiedKFold(5).split(x, y)), knn)
        return np.asarray(knn(x[:, subset], y, unseen[:, subset]) == truth)

    peers = {f"Pillow and {name}": partial(work, knn) for name, knn in KNNS.items()}
    params = {"train": str(train), "test": str(test)}
    return Case(f"{count} + {count // 3} PNGs of 320×240", peers, check_right, params=params)


WORKLOADS = [
    Workload("row statistics", rows),
    Workload("ant colony", colony, splits=True),
    Workload("thermal paper recipe", from_pictures, splits=True),
]

"""The fan paper's forest from files: augment, extract, fit, set the threshold, diagnose."""

from pathlib import Path

import numpy as np
import scipy.signal
import soundfile
from sklearn.metrics import roc_curve
from sklearn.model_selection import StratifiedGroupKFold
from sklearnex.ensemble import RandomForestClassifier

from harness import Array

from .recipes import labelled, paper_recipe
from .signals import fifteen_features, stretcher

RATE, FRAME = 16_000, 1024


def features(clip: Array) -> Array:
    """The mean and deviation of the fifteen frame features."""
    columns = np.array(fifteen_features(clip, RATE, FRAME, FRAME // 2))
    return np.concatenate([columns.mean(1), columns.std(1)])


def copies(clip: Array, weather: Array, rng: np.random.Generator) -> list[Array]:
    stretch = stretcher(clip)

    def shift(x: Array) -> Array:
        return np.roll(x, int(rng.uniform(-0.5, 0.5) * len(x)))

    def noisy(x: Array) -> Array:
        white = rng.standard_normal(len(x), np.float32)
        for noise, snr in ((np.resize(weather, len(x)), rng.uniform(1, 40)), (white, rng.uniform(7, 20))):
            x = x + noise * np.float32(x.std() / noise.std() * 10 ** (-snr / 20))
        return x

    first, second = (stretch(speed) for speed in rng.uniform(0.8, 1.5, 2))
    return [noisy(x) if rng.random() < 0.2 else x for x in (first, shift(clip), shift(second))]


def forest() -> RandomForestClassifier:
    """Intel's forest is quick only by Gini, so the peer is let off entropy. Trees need no scaling."""
    return RandomForestClassifier(
        200, max_depth=50, min_samples_split=20, class_weight="balanced", n_jobs=1, random_state=0
    )


def read(path: Path) -> Array:
    return np.asarray(soundfile.read(path, dtype="float32")[0])


def train_and_diagnose(train: Path, test: Path) -> tuple[list[bool], list[bool]]:
    rng, known, new = np.random.default_rng(0), labelled(train), labelled(test)
    rumble = scipy.signal.lfilter([1], [1, -0.95], rng.standard_normal(4 * RATE)).astype(np.float32)
    clips = (read(train / row["file"]) for row in known)
    x = np.array([features(each) for clip in clips for each in [clip, *copies(clip, rumble, rng)]])
    y = np.repeat([row["label"] != "normal" for row in known], 4)
    groups, scores = np.repeat([row["group"] for row in known], 4), np.zeros(len(y))
    for kept, left_out in StratifiedGroupKFold(min(5, len(set(groups)))).split(x, y, groups):
        scores[left_out] = forest().fit(x[kept], y[kept]).predict_proba(x[left_out])[:, 1]
    false, true, thresholds = roc_curve(y[::4], scores[::4], drop_intermediate=False)
    corner = np.hypot(false, 1 - true).argmin()
    threshold = np.clip(thresholds[corner : corner + 2].mean(), 0.05, 0.95)
    faults = forest().fit(x, y).predict_proba([features(read(test / row["file"])) for row in new])[:, 1]
    return [row["label"] != "normal" for row in new], (faults >= threshold).tolist()


WORKLOADS = [paper_recipe("fan", 120, train_and_diagnose)]

"""The fan paper's forest from files: augment, extract, fit, set the threshold, diagnose."""

from dataclasses import replace
from pathlib import Path

import librosa
import numpy as np
import scipy.fft
import scipy.signal
import soundfile
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_curve
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler

from harness import Array, Case, Draw

from .recipes import labelled, paper_recipe

RATE, FRAME = 16_000, 1024
WINDOW = scipy.signal.get_window("hann", FRAME).astype(np.float32)
HZ = np.fft.rfftfreq(FRAME, 1 / RATE).astype(np.float32)


def features(clip: Array) -> Array:
    """The mean and deviation of the fifteen frame features."""
    x = np.lib.stride_tricks.sliding_window_view(clip, FRAME)[:: FRAME // 2]
    mean, low, high = x.mean(1), x.min(1), x.max(1)
    square = np.einsum("ij,ij->i", x, x) / FRAME
    rms, centred, sign = np.sqrt(square), np.square(x - mean[:, None]), np.sign(x)
    size = np.abs(scipy.fft.rfft(x * WINDOW))
    total, power = size.sum(1), np.square(size) + np.float32(1e-20)
    centroid = size @ HZ / total
    columns = [
        rms,
        np.abs(np.diff(sign)).mean(1),
        np.einsum("ij,ij->i", centred, centred) / FRAME / square**2,
        (x > 0).sum(1) / np.maximum((x < 0).sum(1), 1),
        np.maximum(high, -low) / rms,
        mean / rms,
        mean,
        centred.mean(1),
        low,
        high,
        centroid,
        np.sqrt(size @ HZ**2 / total - centroid**2),
        np.exp(np.log(power).mean(1)) / power.mean(1),
        np.r_[0, np.linalg.norm(np.diff(np.sqrt(size), axis=0), axis=1)],
        HZ[size.argmax(1)],
    ]
    return np.r_[np.mean(columns, axis=1), np.std(columns, axis=1)]


def copies(clip: Array, weather: Array, rng: np.random.Generator) -> list[Array]:
    def stretch(x: Array) -> Array:
        return librosa.effects.time_stretch(x, rate=rng.uniform(0.8, 1.5))

    def shift(x: Array) -> Array:
        return np.roll(x, int(rng.uniform(-0.5, 0.5) * len(x)))

    def noisy(x: Array) -> Array:
        white = rng.standard_normal(len(x), np.float32)
        for noise, snr in ((np.resize(weather, len(x)), rng.uniform(1, 40)), (white, rng.uniform(7, 20))):
            x = x + noise * np.float32(x.std() / noise.std() * 10 ** (-snr / 20))
        return x

    return [noisy(x) if rng.random() < 0.2 else x for x in (stretch(clip), shift(clip), shift(stretch(clip)))]


def forest() -> Pipeline:
    trees = RandomForestClassifier(
        200, criterion="entropy", max_depth=50, min_samples_split=20, class_weight="balanced", random_state=0
    )
    return make_pipeline(MinMaxScaler(), trees)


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


RECIPE = paper_recipe("fan", 120, train_and_diagnose)


def warmed_up(draw: Draw) -> Case:
    """librosa compiles its code on the first call, which must not be timed."""
    librosa.effects.time_stretch(np.ones(RATE, np.float32), rate=1.2)
    return RECIPE.make(draw)


WORKLOADS = [replace(RECIPE, make=warmed_up)]

"""The discharge paper's recipe, from WAV files to labels."""

from pathlib import Path

import numpy as np
import pywt
from scipy.io import wavfile
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from harness import Array
from workloads.recipes import labelled, paper_recipe

NO_DISCHARGE = ["none", "core", "oil-flow", "fans", "pumps"]


def read(folder: Path) -> tuple[Array, Array]:
    """The six energy shares of each record, and its label."""
    rows = labelled(folder)
    records = np.stack([wavfile.read(folder / row["file"])[1] for row in rows])
    records -= records.mean(axis=1, keepdims=True)
    levels = pywt.wavedec(records, "sym16", mode="symmetric", level=6)
    energies = np.stack([np.vecdot(level, level) for level in levels[::-1]], axis=1)
    shares = energies[:, :6] / energies.sum(axis=1, keepdims=True)
    return shares, np.array([row["label"] for row in rows])


def cubic_svm(shares: Array, labels: Array, new: Array) -> Array:
    model = make_pipeline(StandardScaler(), SVC(kernel="poly", degree=3, coef0=1))
    return np.asarray(model.fit(shares, labels).predict(new))


def two_steps(train: Path, test: Path) -> tuple[list[str], list[str]]:
    (shares, labels), (new, truth) = read(train), read(test)
    is_discharge = ~np.isin(labels, NO_DISCHARGE)
    sources = [cubic_svm(shares[side], labels[side], new) for side in (is_discharge, ~is_discharge)]
    return truth.tolist(), np.where(cubic_svm(shares, is_discharge, new), *sources).tolist()


WORKLOADS = [paper_recipe("discharge", 320, two_steps)]

"""The oil paper's recipe: train on one laboratory table, then label another.

Each member of the vote comes from the library that is quickest at it, without scikit-learn's wrappers.
"""

import csv
from pathlib import Path

import numpy as np
import sklearn
from lightgbm import LGBMClassifier
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearnex.ensemble import RandomForestClassifier
from sklearnex.neighbors import KNeighborsClassifier
from sklearnex.svm import SVC

from harness import Array
from workloads.recipes import paper_recipe

TESTS = ("acidity", "water", "dissipation", "colour", "breakdown", "interfacial")


def read(path: Path) -> tuple[Array, Array]:
    """The five tests of each row, and whether its oil is bad."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        names = [header.split()[0] for header in next(csv.reader(file))]
        table = np.loadtxt(file, delimiter=",", usecols=[names.index(test) for test in TESTS])
    return table[:, :-1], table[:, -1] < 30


def svm(x: Array, bad: Array, new: Array) -> Array:
    """One fit, and a sigmoid fitted to its training margins, as ours is."""
    model = SVC().fit(x, bad)
    sigmoid = LogisticRegression(fit_intercept=False).fit(model.decision_function(x)[:, None], bad)
    return np.asarray(expit(sigmoid.coef_[0, 0] * model.decision_function(new)))


def adaboost(x: Array, bad: Array, new: Array) -> Array:
    """Fifty Gini stumps on columns that are sorted once. scikit-learn sorts them for each stump."""
    order = np.argsort(x.T)
    ordered = np.take_along_axis(x.T, order, axis=1)
    is_cut = ordered[:, 1:] > ordered[:, :-1]
    weights, sign, votes, total = (
        np.full(len(x), 1 / len(x)),
        np.where(bad, 1.0, -1.0),
        np.zeros(len(new)),
        0.0,
    )
    for _ in range(50):
        mass, lead = (values[order].cumsum(axis=1)[:, :-1] for values in (weights, weights * sign))
        whole = weights @ sign
        purity = (lead**2 / mass + (whole - lead) ** 2 / np.maximum(1 - mass, 1e-12)) * is_cut
        column, at = np.unravel_index(purity.argmax(), purity.shape)
        threshold, left = ordered[column, at : at + 2].mean(), lead[column, at]
        called, vote = (
            np.sign(np.where(rows[:, column] <= threshold, left, whole - left)) for rows in (x, new)
        )
        wrong = called != sign
        error = max(weights @ wrong, 1e-12)
        say = np.log((1 - error) / error)
        votes, total = votes + say * vote, total + say
        weights[wrong] *= np.exp(say)
        weights /= weights.sum()
    return np.asarray(expit(2 * votes / total))


def soft_vote(train: Path, test: Path) -> tuple[list[bool], list[bool]]:
    (x, bad), (new, truth) = read(train), read(test)
    kept = (np.abs(x - x.mean(axis=0)) <= 3 * x.std(axis=0)).all(axis=1)
    x, bad = x[kept], bad[kept].astype(int)
    x, new = (((rows - x.min(axis=0)) / np.ptp(x, axis=0)).astype(np.float32) for rows in (x, new))
    members = [
        GaussianNB(),
        LogisticRegression(),
        KNeighborsClassifier(),
        RandomForestClassifier(100, n_jobs=1),
        RandomForestClassifier(10, max_features=None, n_jobs=1),
        LGBMClassifier(max_depth=3, num_leaves=8, min_child_samples=1, reg_lambda=1, n_jobs=1, verbose=-1),
    ]
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        shares = [member.fit(x, bad).predict_proba(new)[:, 1] for member in members]
        shares += [svm(x, bad, new), adaboost(x, bad, new)]
    # Two blocks of four equals are a vote of eight equals.
    return truth.tolist(), (np.mean(shares, axis=0) > 0.5).tolist()


WORKLOADS = [paper_recipe("oil", 1500, soft_vote)]

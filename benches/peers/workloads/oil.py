"""The oil paper's recipe: train on one laboratory table, then label another."""

import csv
from pathlib import Path

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from harness import Array
from workloads.recipes import paper_recipe

TESTS = ("acidity", "water", "dissipation", "colour", "breakdown", "interfacial")


def read(path: Path) -> tuple[Array, Array]:
    """The five tests of each row, and whether its oil is bad."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        names = [header.split()[0] for header in next(csv.reader(file))]
        table = np.loadtxt(file, delimiter=",", usecols=[names.index(test) for test in TESTS])
    return table[:, :-1], table[:, -1] < 30


def soft_vote(*members: object) -> VotingClassifier:
    return VotingClassifier([(str(i), member) for i, member in enumerate(members)], voting="soft")


def with_scikit_learn(train: Path, test: Path) -> tuple[list[bool], list[bool]]:
    x, bad = read(train)
    kept = (np.abs(x - x.mean(axis=0)) <= 3 * x.std(axis=0)).all(axis=1)
    scaler = MinMaxScaler().fit(x[kept])
    svm = CalibratedClassifierCV(SVC(), ensemble=False)
    classical = soft_vote(GaussianNB(), svm, LogisticRegression(), KNeighborsClassifier())
    trees = soft_vote(
        RandomForestClassifier(), BaggingClassifier(), AdaBoostClassifier(), GradientBoostingClassifier()
    )
    vote = soft_vote(classical, trees).fit(scaler.transform(x[kept]), bad[kept])
    new, truth = read(test)
    return truth.tolist(), vote.predict(scaler.transform(new)).tolist()


WORKLOADS = [paper_recipe("oil", 1500, with_scikit_learn)]

"""Writes reference.json: scikit-learn's ROC curve, and the regret of Optuna's TPE sampler."""

import json
from pathlib import Path

import numpy as np
import optuna
from sklearn.metrics import roc_auc_score, roc_curve

HARTMANN = {
    "alpha": [1.0, 1.2, 3.0, 3.2],
    "a": [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ],
    "p": [
        [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
        [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
        [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650],
        [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381],
    ],
}


def branin_regret(trial):
    x, y = trial.suggest_float("x", -5, 10), trial.suggest_float("y", 0, 15)
    valley = y - 5.1 / (4 * np.pi**2) * x**2 + 5 / np.pi * x - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(x) + 10 - 0.397887


def hartmann_regret(trial):
    x = np.array([trial.suggest_float(f"x{i}", 0, 1) for i in range(6)])
    wells = np.exp(-(HARTMANN["a"] * (x - HARTMANN["p"]) ** 2).sum(axis=1))
    return 3.32237 - wells @ HARTMANN["alpha"]


def median_regret(objective):
    regrets = []
    for seed in range(20):
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
        study.optimize(objective, n_trials=50)
        regrets.append(study.best_value)
    return float(np.median(regrets))


def roc():
    rng = np.random.default_rng(0)
    positive = rng.random(40) < 0.4
    scores = np.round(rng.normal(positive.astype(float)), 1)
    fpr, tpr, thresholds = roc_curve(positive, scores, drop_intermediate=False)
    return {
        "scores": scores.tolist(),
        "positive": positive.tolist(),
        "points": np.column_stack([thresholds, fpr, tpr])[1:].tolist(),
        "auc": roc_auc_score(positive, scores),
        "corner": thresholds[np.argmin(np.hypot(fpr, 1 - tpr))],
    }


optuna.logging.set_verbosity(optuna.logging.ERROR)
reference = {
    "roc": roc(),
    "hartmann": HARTMANN,
    "optuna": optuna.__version__,
    "tpe_regret": {
        "branin": median_regret(branin_regret),
        "hartmann": median_regret(hartmann_regret),
    },
}
Path(__file__).with_name("reference.json").write_text(json.dumps(reference) + "\n")

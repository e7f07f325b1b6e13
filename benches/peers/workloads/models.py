"""Forests, boosting, TreeSHAP, nearest neighbours and the SVM, on simulated clusters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness import Answers, Array, Case, Draw, Workload, check_accuracy


@dataclass
class Table:
    """Training and test rows. Peers get float32, which our trees and neighbours also work in."""

    x: Array
    y: Array
    new: Array
    truth: Array

    @property
    def arrays(self) -> dict[str, Array]:
        return {"x": self.x.astype(float), "y": self.y, "new": self.new.astype(float)}

    def check_labels(self, ours: Answers, theirs: Array) -> None:
        check_accuracy(ours["labels"], theirs, self.truth)


def clusters(draw: Draw, rows: int, new: int, features: int, classes: int, **shape: Any) -> Table:
    from sklearn.datasets import make_classification

    x, y = make_classification(
        rows + new,
        features,
        n_informative=min(features, 12),
        n_redundant=0,
        n_classes=classes,
        random_state=draw.rng.integers(2**31),
        **shape,
    )
    x = ((x - x.mean(0)) / x.std(0)).astype(np.float32)
    return Table(x[:rows], y[:rows], x[rows:], y[rows:])


def fitting(table: Table, peers: Mapping[str, Any]) -> Case:
    def fit(model: Any) -> Callable[[], Any]:
        return lambda: model.fit(table.x, table.y)

    return Case(
        f"{len(table.x):,}×{table.x.shape[1]}, {table.y.max() + 1} classes",
        {name: fit(model) for name, model in peers.items()},
        lambda ours, model: table.check_labels(ours, model.predict(table.new)),
        table.arrays,
    )


def forests(rows: int) -> dict[str, Any]:
    import sklearn.ensemble
    import sklearnex.ensemble

    # scikit-learn is the slower at every size, and takes minutes at the largest.
    modules = {"scikit-learn-intelex": sklearnex.ensemble}
    if rows < 10_000:
        modules["scikit-learn"] = sklearn.ensemble
    return {
        name: module.RandomForestClassifier(100, n_jobs=1, random_state=0) for name, module in modules.items()
    }


def forest_fit(draw: Draw) -> Case:
    rows = draw.size(20_000)
    return fitting(clusters(draw, rows, 20_000, 30, 6), forests(rows))


def forest_probabilities(draw: Draw, rows: int, batch: int) -> Case:
    table = clusters(draw, rows, max(batch, 20_000), 30, 6)
    models = {name: model.fit(table.x, table.y) for name, model in forests(rows).items()}

    def predict(model: Any) -> Callable[[], Any]:
        return lambda: (model, model.predict_proba(table.new[:batch]))

    return Case(
        f"{batch:,} by a forest of {rows:,}×30",
        {name: predict(model) for name, model in models.items()},
        lambda ours, theirs: table.check_labels(ours, theirs[0].predict(table.new)),
        table.arrays,
        {"batch": batch},
    )


def boosting_fit(draw: Draw) -> Case:
    from lightgbm import LGBMClassifier
    from sklearn.ensemble import HistGradientBoostingClassifier

    peers = {
        "HistGradientBoosting": HistGradientBoostingClassifier(max_depth=3, early_stopping=False),
        "LightGBM": LGBMClassifier(max_depth=3, num_leaves=8, n_jobs=1, verbose=-1),
    }
    return fitting(clusters(draw, draw.size(20_000), 20_000, 30, 2), peers)


def saved_tree(tree: Any) -> dict[str, Any]:
    """A scikit-learn tree in the form in which trafodiag saves its own."""
    saved: dict[str, Any] = {"width": tree.value.shape[2], "nodes": [], "numbers": [], "values": []}
    queue = [0]
    for node in queue:
        if tree.children_left[node] < 0:
            saved["nodes"].append(-1)
            saved["numbers"].append(tree.weighted_n_node_samples[node])
            saved["values"] += tree.value[node, 0].tolist()
        else:
            # The largest float32 that goes left.
            threshold = np.float32(tree.threshold[node])
            if threshold > tree.threshold[node]:
                threshold = np.nextafter(threshold, np.float32(-np.inf))
            saved["nodes"].append(int(tree.feature[node]))
            saved["numbers"].append(float(threshold))
            queue += [tree.children_left[node], tree.children_right[node]]
    return saved


def tree_shap(draw: Draw) -> Case:
    """Both sides explain the same forest, which has the fan paper's settings."""
    import shap
    from sklearn.ensemble import RandomForestClassifier

    table = clusters(draw, 1000, draw.size(100), 15, 8)
    forest = RandomForestClassifier(200, criterion="entropy", min_samples_split=20, random_state=0)
    explainer = shap.TreeExplainer(forest.fit(table.x, table.y))
    members = [{"tree": saved_tree(tree.tree_), "weight": 1 / 200, "class": 0} for tree in forest]
    saved = {"scale": "Probability", "offsets": [0] * 8, "members": members}
    return Case(
        f"200 trees, {len(table.new):,} rows",
        {"shap": lambda: explainer.shap_values(table.new, check_additivity=False)},
        lambda ours, theirs: np.testing.assert_allclose(ours["values"], theirs, atol=1e-6),
        table.arrays,
        {"forest": {**saved, "importances": [0] * 15}},
    )


def neighbours(table: Table) -> Case:
    import sklearn.neighbors
    import sklearnex.neighbors

    def classify(module: Any) -> Callable[[], Any]:
        model = module.KNeighborsClassifier(5, n_jobs=1)
        return lambda: model.fit(table.x, table.y).predict(table.new)

    def check(ours: Answers, theirs: Array) -> None:
        # Rounding may swap two neighbours that all but tie.
        differing = np.sum(ours["labels"] != theirs)
        assert differing <= 1 + len(theirs) // 1000, f"{differing} labels differ"

    return Case(
        f"{len(table.new):,} queries on {len(table.x):,}×{table.x.shape[1]:,}",
        {
            "scikit-learn": classify(sklearn.neighbors),
            "scikit-learn-intelex": classify(sklearnex.neighbors),
        },
        check,
        table.arrays,
    )


def svm_fit(draw: Draw) -> Case:
    from sklearn.svm import SVC

    shape = {"n_clusters_per_class": 1, "class_sep": 2.0, "flip_y": 0}
    table = clusters(draw, draw.size(5000), 20_000, 6, 8, **shape)
    return fitting(table, {"scikit-learn": SVC(kernel="poly", coef0=1)})


WORKLOADS = [
    Workload("forest fit", forest_fit, splits=True),
    Workload(
        "forest probabilities",
        lambda draw: forest_probabilities(draw, 20_000, draw.size(20_000)),
        splits=True,
    ),
    Workload(
        "forest probabilities, one row",
        lambda draw: forest_probabilities(draw, draw.size(20_000), 1),
        scales=(0.1, 1.0),
    ),
    Workload("gradient boosting fit", boosting_fit, splits=True),
    Workload("TreeSHAP", tree_shap, splits=True),
    Workload(
        "5-NN, few features",
        lambda draw: neighbours(clusters(draw, draw.size(5000), draw.size(5000), 6, 8)),
        splits=True,
    ),
    Workload(
        "5-NN, many features",
        lambda draw: neighbours(clusters(draw, draw.size(300), 100, 2760, 3)),
        splits=True,
    ),
    Workload("cubic SVM fit", svm_fit, splits=True, starred=True),
]

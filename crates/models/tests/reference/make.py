"""Write reference.json: a small simulated table and what scikit-learn and shap make of it."""

import json
from pathlib import Path

import numpy as np
import shap
from sklearn import ensemble, metrics
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

ROWS, SHOWN = 240, 12
x, y = make_classification(
    ROWS + 400,
    5,
    n_informative=4,
    n_redundant=0,
    n_classes=3,
    weights=[0.5, 0.3],
    random_state=3,
)
x = x.round(3)
x, y, new, new_y = x[:ROWS], y[:ROWS], x[ROWS:], y[ROWS:]
two = (y == 2).astype(int)
weights = 1 + np.arange(ROWS) % 3
shown = new[:SHOWN]
out = {"x": x, "y": y, "new": new, "new_y": new_y}


def tree(**settings):
    return DecisionTreeClassifier(min_samples_leaf=12, random_state=0, **settings)


def logistic(**settings):
    return LogisticRegression(tol=1e-10, max_iter=10_000, **settings)


for name, model in {
    "gini": tree(max_depth=3).fit(x, y),
    "entropy": tree(max_depth=3, criterion="entropy").fit(x, y),
    "six splits": tree(max_leaf_nodes=7).fit(x, y),
    "weighted tree": tree(max_depth=3).fit(x, y, weights),
    "balanced tree": tree(max_depth=3, class_weight="balanced").fit(x, y),
    "adaboost": ensemble.AdaBoostClassifier(n_estimators=15, random_state=0).fit(x, y),
    "adaboost two": ensemble.AdaBoostClassifier(n_estimators=15, random_state=0).fit(
        x, two
    ),
    "bayes": GaussianNB().fit(x, y),
    "weighted bayes": GaussianNB().fit(x, y, weights),
    "logistic": logistic().fit(x, y),
    "logistic two": logistic(C=0.1).fit(x, two),
    "weighted logistic": logistic().fit(x, y, weights / weights.mean()),
    "balanced logistic": logistic(class_weight="balanced").fit(x, two),
    "euclidean": KNeighborsClassifier().fit(x, y),
    "manhattan": KNeighborsClassifier(3, p=1).fit(x, y),
    "minkowski": KNeighborsClassifier(p=3).fit(x, y),
    "vote": ensemble.VotingClassifier(
        [("a", GaussianNB()), ("b", KNeighborsClassifier())],
        voting="soft",
        weights=[1, 3],
    ).fit(x, y),
}.items():
    out[name] = model.predict_proba(shown)

# Its thresholds between training values differ from ours, so it is compared on training rows.
uneven = np.sqrt(1 + np.arange(ROWS))
for name, labels, given in [
    ("boosting", y, uneven / uneven.mean()),
    ("boosting two", two, None),
]:
    model = ensemble.HistGradientBoostingClassifier(
        max_iter=20, max_depth=3, l2_regularization=1
    )
    out[name] = model.fit(x, labels, given).predict_proba(x[:SHOWN])

# One row far out on its own class's side, where scores differ by far more than 35.
stretched = np.vstack([x, 60 * logistic().fit(x, y).coef_[0]])
out["far row"] = stretched[-1:].round(3)
out["stretched logistic"] = (
    logistic().fit(stretched.round(3), [*y, 0]).predict_proba(shown)
)

for name, settings in {
    "cubic": {"kernel": "poly", "coef0": 1},
    "rbf": {"gamma": 0.3, "C": 4},
    "linear": {"kernel": "linear"},
    "balanced rbf": {"class_weight": "balanced"},
}.items():
    out[name] = (
        SVC(decision_function_shape="ovo", **settings)
        .fit(x, y)
        .decision_function(shown)
    )

for name, kind in {
    "forest": ensemble.RandomForestClassifier,
    "extra trees": ensemble.ExtraTreesClassifier,
    "bagging": ensemble.BaggingClassifier,
}.items():
    scores = [
        kind(n_estimators=100, random_state=s).fit(x, y).score(new, new_y)
        for s in range(8)
    ]
    out[name] = np.mean(scores)

explained = tree(max_depth=3).fit(x, y)
explainer = shap.TreeExplainer(explained)
out["shap"] = explainer.shap_values(shown).reshape(SHOWN, -1)
out["shap base"] = [explainer.expected_value]
out["importances"] = [explained.feature_importances_]

out["standard"] = StandardScaler().fit(x).transform(shown)
out["min-max"] = MinMaxScaler().fit(x).transform(shown)
out["called"] = called = explained.predict(new)
out["class scores"] = np.transpose(
    metrics.precision_recall_fscore_support(new_y, called)
)
out["balanced accuracy"] = metrics.balanced_accuracy_score(new_y, called)

plain = {name: np.round(value, 9).tolist() for name, value in out.items()}
Path(__file__).with_name("reference.json").write_text(
    json.dumps(plain, separators=",:") + "\n"
)

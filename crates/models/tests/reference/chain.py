"""Writes chain.json: a scikit-learn pipeline's out-of-fold probabilities and scores."""

import json
from pathlib import Path

import numpy as np
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

rng = np.random.default_rng(1)
y = np.repeat([0, 1, 2], [20, 16, 9])
x = (
    (rng.standard_normal((45, 7)) + 0.5 * y[:, None] * rng.standard_normal(7))
    * 2.0 ** np.arange(7)
).round(2)
chain = make_pipeline(StandardScaler(), SelectKBest(k=4), PCA(2), GaussianNB())
found = cross_val_predict(
    chain, x, y, cv=PredefinedSplit(np.arange(45) % 3), method="predict_proba"
)
called = found.argmax(axis=1)
f_values = f_classif(x, y)[0]
wide = PCA(3).fit(x.T)
values = {
    "x": x,
    "y": y,
    "probabilities": found.round(10),
    "f_shares": f_values / f_values.sum(),
    "wide_axes": wide.components_.T.round(10),
    "wide_shares": wide.explained_variance_ratio_,
    "scores": [
        metrics.accuracy_score(y, called),
        metrics.balanced_accuracy_score(y, called),
        metrics.f1_score(y, called, average="macro"),
        -metrics.log_loss(y, found),
        metrics.roc_auc_score(y, found, multi_class="ovr"),
    ],
}
text = json.dumps({name: np.ravel(value).tolist() for name, value in values.items()})
Path(__file__).with_name("chain.json").write_text(text + "\n")

"""Writes reference.json: what scikit-learn and SciPy make of one small table."""

import json
from pathlib import Path

import numpy as np
from scipy.stats import zscore
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier

rng = np.random.default_rng(0)
y = np.repeat([0, 1, 2], [40, 25, 15])
x = rng.standard_t(4, (len(y), 5))
x[:, 3] += 3.0 * y
x[:, 1] += 2.5 * (y == 1)
x[:, 4] += 0.5 * x[:, 0]
x = (x * [1.0, 0.1, 3.0, 1.0, 2.0]).round(3)

pca = PCA(3).fit(x)
lda = LinearDiscriminantAnalysis().fit(x, y)
trees = ExtraTreesClassifier(2000, random_state=0).fit(x, y)
reference = {
    "x": x,
    "y": y,
    "correlations": np.corrcoef(x.T),
    "inliers": np.flatnonzero((np.abs(zscore(x)) <= 3).all(axis=1)),
    "pca_shares": pca.explained_variance_ratio_,
    "pca_rows": pca.transform(x[:5]),
    "lda_shares": lda.explained_variance_ratio_,
    "lda_rows": lda.transform(x[:5]),
    "importances": trees.feature_importances_,
}
flat = {name: values.ravel().tolist() for name, values in reference.items()}
Path(__file__).with_name("reference.json").write_text(json.dumps(flat) + "\n")

//! Classifiers, TreeSHAP, preprocessing, folds and metrics.

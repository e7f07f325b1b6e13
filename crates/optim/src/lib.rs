//! Search over a closure: ant colony, Bayesian and grid; ROC curves.

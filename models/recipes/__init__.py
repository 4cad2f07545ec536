"""The five papers' systems, as scikit-learn estimators that take raw texts and class names."""

"""Estimators that return X as their output, so that a wrapper's last step can be run alone."""

from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from lessontools.core.table import Array


class PassthroughClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classes: Array) -> None:
        self.classes = self.classes_ = classes

    def fit(self, X: Array, y: Array) -> "PassthroughClassifier":
        """scikit-learn's check_is_fitted requires this method."""
        return self

    def predict_proba(self, X: Array) -> Array:
        return X.copy()


class PassthroughRegressor(RegressorMixin, BaseEstimator):
    def predict(self, X: Array) -> Array:
        return X.copy()

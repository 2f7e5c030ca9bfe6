"""A scikit-learn classifier as a learner, stored without pickle.

@frozen
class Bayes(ScikitLearner):
    def estimator(self):
        from sklearn.naive_bayes import BernoulliNB

        return BernoulliNB()
"""

from abc import ABC, abstractmethod
from importlib.metadata import version
from typing import Any, ClassVar

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints
from corefkit.contracts import Classifier, State
from corefkit.errors import ModelError, PluginError, warn
from corefkit.table import Table

__all__ = ["ScikitLearner"]

_ROWS_AT_ONCE = 20_000
_ROWS_COMPARED = 50


class ScikitLearner(ABC):
    """Gives `fit` and `load` to a component that says which classifier to use.

    The fitted attributes are stored as JSON values and arrays. That is tested for trees and their
    ensembles, linear models, naive Bayes, nearest neighbours, `MLPClassifier`, a calibrated `SVC`,
    pipelines and your own estimator classes. Training refuses what only pickle could store, such as
    a function or a k-d tree.

    Loading imports nothing that the file names, and checks every tree's nodes. Other arrays go to
    scikit-learn as they are. A model from another minor version of scikit-learn gets a warning.
    """

    __slots__ = ()

    dense: ClassVar[bool] = False
    """Whether the classifier gets `Table.dense`, which has NaN, instead of `Table.sparse`."""

    @abstractmethod
    def estimator(self) -> Any:
        """A new classifier or pipeline with `predict_proba`. Its seeds are set for it."""

    def fit(self, table: Table, labels: Ints, seed: int) -> State:
        """Fit the classifier, and make sure that what is stored of it predicts the same."""
        from corefkit.scikit._storing import stored

        estimator = self.estimator()
        what = type(estimator).__name__
        seeds = [key for key in estimator.get_params() if key.split("__")[-1] == "random_state"]
        estimator.set_params(**dict.fromkeys(seeds, seed))
        try:
            estimator.fit(_matrix(table, self.dense), labels)
        except (TypeError, ValueError) as error:
            layout = "dense matrix, which has NaN" if self.dense else "sparse matrix"
            raise ModelError(f"{what} cannot learn from the {layout}: {error}") from error
        if not hasattr(estimator, "predict_proba"):
            raise PluginError(f"{what} gives no probabilities; put it in a CalibratedClassifierCV")
        state = {"version": version("scikit-learn"), "estimator": stored(estimator)}
        some = table.take(slice(_ROWS_COMPARED))
        before = _Classifier(estimator, self.dense).predict(some)
        if not np.allclose(before, self.load(state).predict(some), equal_nan=True):
            raise PluginError(f"{what} cannot be stored: its copy predicts otherwise")
        return state

    def load(self, state: State) -> Classifier:
        """The classifier that `fit` stored."""
        from corefkit.scikit._storing import restored

        then, now = str(state.get("version")), version("scikit-learn")
        if then.split(".")[:2] != now.split(".")[:2]:
            warn(
                f"the model was trained with scikit-learn {then}, and this is {now}; "
                "its results may differ until it is retrained"
            )
        return _Classifier(restored(state.get("estimator"), like=self.estimator()), self.dense)


@frozen(eq=False)
class _Classifier:
    estimator: Any
    dense: bool

    def predict(self, table: Table) -> Floats:
        chunks = (_matrix(chunk, self.dense) for chunk in table.chunks(_ROWS_AT_ONCE))
        return np.concatenate([self.estimator.predict_proba(chunk) for chunk in chunks])


def _matrix(table: Table, dense: bool) -> Any:
    return table.dense() if dense else table.sparse()

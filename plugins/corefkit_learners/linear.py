"""The linear learners.

`maxent` is multinomial logistic regression, and the conditional logit for ranking. `liblinear`
needs its library only for training, since its model is a plain linear one.
"""

from collections.abc import Callable
from typing import Any, Literal, Self

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints, ranges
from corefkit.contracts import State
from corefkit.errors import require_extra, warn
from corefkit.options import option
from corefkit.progress import step
from corefkit.table import Groups, Table
from corefkit_learners.linear_model import Design, Linear
from corefkit_learners.losses import RankingLoss, class_loss, one_thread, outputs_for

_WHITENED_COLUMNS = 500
_SAMPLED_ROWS = 20_000

_Loss = Callable[[Floats], tuple[float, Floats]]
"""A loss and its gradient, from scores of [rows, outputs]."""
_SOLVERS = {"l2": 0, "l1": 6}
"""The primal solvers of logistic regression."""


@frozen
class Maxent:
    """A maximum-entropy model with a Gaussian prior, fitted by L-BFGS."""

    variance: float = option(1.0, "The variance of the prior on each weight.", low=1e-9, high=1e12)
    iterations: int = option(1000, "The most iterations of L-BFGS.", low=1)
    tolerance: float = option(1e-6, "Stop when the loss falls by a smaller share.", low=0, high=1)

    def fit(self, table: Table, labels: Ints, seed: int) -> State:
        curvature = np.mean(1 - np.bincount(labels)[labels] / len(labels)) / 2
        outputs = outputs_for(labels)
        return self._fit(table, lambda s: class_loss(s, labels), outputs, float(curvature), None)

    def fit_ranker(self, table: Table, groups: Groups, seed: int) -> State:
        ranking_loss = RankingLoss(groups)

        def loss(scores: Floats) -> tuple[float, Floats]:
            value, gradient, _ = ranking_loss(scores[:, 0])
            return value, gradient[:, None]

        return self._fit(table, loss, 1, (len(groups.offsets) - 1) / len(table), groups.offsets)

    def load(self, state: State) -> Linear:
        return Linear.load(state)

    def load_ranker(self, state: State) -> Linear:
        return Linear.load(state, outputs=1)

    def _fit(
        self, table: Table, loss: _Loss, outputs: int, curvature: float, offsets: Ints | None
    ) -> State:
        from scipy.optimize import minimize

        design, factors = Design.of(table).scaled()
        shape = (len(factors) + 1, outputs)  # the last row is the bias
        with one_thread(), step("Fitting a maximum-entropy model") as advance:
            basis = _Basis.of(design, offsets, curvature, self.variance)

            def objective(point: Floats) -> tuple[float, Floats]:
                weights = basis.weights(point.reshape(shape))
                value, gradient = posterior(design, loss, self.variance, weights)
                advance(1)
                return value, basis.gradient(gradient).ravel()

            limits = {"maxiter": self.iterations, "maxfun": 20 * self.iterations}
            options = {"ftol": self.tolerance, "gtol": 1e-8, **limits}
            start = np.zeros(shape).ravel()
            result = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
            weights = basis.weights(result.x.reshape(shape))
        # A line search also gives up at the optimum itself, once rounding hides any progress.
        if result.status == 1 or (result.status and np.abs(result.jac).max() > 1e-2):
            warn(
                f"maxent did not converge in {result.nit} iterations; "
                "raise its iterations or tolerance, or lower its variance"
            )
        return Linear(weights[:-1] * factors[:, None], weights[-1]).state()


def posterior(
    design: Design, loss: _Loss, variance: float, weights: Floats
) -> tuple[float, Floats]:
    """Minus the log-posterior, and its gradient. The last row, the bias, has no prior."""
    value, slopes = loss(design.times(weights[:-1]) + weights[-1])
    gradient = design.transposed_times(slopes) + weights[:-1] / variance
    prior = float(np.square(weights[:-1]).sum()) / (2 * variance)
    return value + prior, np.vstack([gradient, slopes.sum(axis=0)])


@frozen(eq=False)
class _Basis:
    """Coordinates in which the loss is about equally curved in all directions.

    The optimum is the same, but L-BFGS reaches it in far fewer steps. The commonest columns, which
    overlap the most, are decorrelated on a sample of the rows. The others are only rescaled.
    """

    scale: Floats
    common: Ints
    whitening: Floats

    @classmethod
    def of(cls, design: Design, offsets: Ints | None, curvature: float, variance: float) -> Self:
        total = len(design.indexes[0])
        uses = design.moments(0)
        common = np.argsort(-uses, kind="stable")[: min(_WHITENED_COLUMNS, np.count_nonzero(uses))]
        groups = np.arange(total + 1) if offsets is None else offsets
        chosen = np.arange(0, len(groups) - 1, -(-total // _SAMPLED_ROWS))
        rows, inner = ranges(groups[chosen], groups[chosen + 1])
        sample = np.column_stack([design.rows(rows)[:, common].toarray(), np.ones(len(rows))])
        if offsets is not None:  # a softmax sees only differences within a group
            sizes = np.diff(inner)
            sample -= np.repeat(np.add.reduceat(sample, inner[:-1]) / sizes[:, None], sizes, axis=0)
        weight = curvature * total / len(rows)
        # One row's worth on the diagonal stands for whatever the sample missed.
        hessian = weight * sample.T @ sample + (weight + 1 / variance) * np.eye(len(common) + 1)
        whitening = np.linalg.inv(np.linalg.cholesky(hessian)).T
        scale = (curvature * np.append(design.moments(2), total) + 1 / variance) ** -0.5
        return cls(scale[:, None], np.append(common, len(uses)), whitening)

    def weights(self, point: Floats) -> Floats:
        weights = point * self.scale
        weights[self.common] = self.whitening @ point[self.common]
        return weights

    def gradient(self, of_weights: Floats) -> Floats:
        gradient = of_weights * self.scale
        gradient[self.common] = self.whitening.T @ of_weights[self.common]
        return gradient


@frozen
class Liblinear:
    """Logistic regression by LIBLINEAR, with an L1 or L2 penalty, one class against the rest."""

    penalty: Literal["l2", "l1"] = option("l2", "The penalty; l1 leaves many weights at 0.")
    c: float = option(1.0, "The weight of the loss against the penalty.", low=1e-9, high=1e12)
    tolerance: float = option(0.001, "The solver's stopping tolerance.", low=1e-12, high=1)

    def fit(self, table: Table, labels: Ints, seed: int) -> State:
        library, train = _library()
        design, factors = Design.of(table).scaled()
        problem = library.problem(labels.astype(np.float64), design.rows(slice(None)))
        # -B 1 gives a bias, and -R keeps the penalty off it.
        flags = f"-s {_SOLVERS[self.penalty]} -c {self.c!r} -e {self.tolerance!r} -B 1 -R"
        settings = library.parameter(flags)
        messages: list[bytes] = []
        settings.print_func = library.PRINT_STRING_FUN(messages.append)
        if hasattr(library.liblinear, "srand"):  # the L1 solver shuffles with C's `rand`
            library.liblinear.srand(seed % 2**31 + 1)
        with one_thread(), step("Fitting a linear model"):
            model = train(problem, settings)
        if any(b"reaching max" in message for message in messages):
            warn("liblinear did not converge; raise its tolerance, or lower its c")
        found = model.get_labels()  # in the order that it met them
        outputs = 1 if len(found) == 2 else len(found)
        learned = np.ctypeslib.as_array(model.w, (model.get_nr_feature() + 1, outputs)).copy()
        learned = learned[:, np.argsort(found)] if outputs > 1 else learned * (2 * found[0] - 1)
        weights = np.zeros((len(factors), outputs))
        weights[: len(learned) - 1] = learned[:-1]
        return Linear(weights * factors[:, None], learned[-1]).state()

    def load(self, state: State) -> Linear:
        return Linear.load(state, against_rest=True)


def _library() -> tuple[Any, Any]:
    require_extra("liblinear", "training this learner", "liblinear")
    from liblinear import liblinear, liblinearutil

    return liblinear, liblinearutil.train

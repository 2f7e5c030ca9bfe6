"""The `lightgbm` learner: gradient-boosted trees, as a classifier and as a softmax ranker.

A model stores the trees as arrays, which are smaller than LightGBM's text. LightGBM trusts what it
is given, so it relies on the checksums of the model file, which are checked first.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from attrs import frozen

from corefkit.arrays import Array, Floats, Ints, offsets_of
from corefkit.contracts import State
from corefkit.errors import PluginError
from corefkit.options import option
from corefkit.progress import step
from corefkit.table import Groups, Table
from corefkit_learners import fitted
from corefkit_learners.fitted import Reasons, weighed
from corefkit_learners.losses import RankingLoss, outputs_for, probabilities

_CHUNK = 4096
_SMALL_TABLE = 20
"""However small the table, `min_leaf` leaves room for this many leaves."""
_FIELDS = {
    "num_leaves": np.int32,
    "num_cat": np.int32,
    "split_feature": np.int32,
    "threshold": np.float64,
    "decision_type": np.uint8,
    "left_child": np.int32,
    "right_child": np.int32,
    "internal_count": np.int32,
    "leaf_value": np.float32,
    "leaf_count": np.int32,
    "cat_boundaries": np.int32,
    "cat_threshold": np.uint32,
}
_LARGEST = 1e300
"""Stands for an infinite threshold, which sends every number left and a missing value right."""


@frozen
class LightGBM:
    """Gradient-boosted trees, with a softmax objective for ranking."""

    trees: int = option(200, "Rounds of boosting.", low=1)
    leaves: int = option(31, "The most leaves in a tree.", low=2, high=4096)
    rate: float = option(0.1, "The learning rate.", low=1e-6, high=1)
    min_leaf: int = option(20, "The fewest rows in a leaf.", low=1)
    feature_fraction: float = option(0.7, "The share of columns for each tree.", low=0.01, high=1)
    row_fraction: float = option(1.0, "The share of rows for each tree.", low=0.01, high=1)
    l2: float = option(5.0, "The L2 penalty on leaf values.", low=0)
    bins: int = option(63, "The most bins for a numeric column.", low=3, high=1023)
    max_categories: int = option(200, "A column's rarer categories count as missing.", low=1)
    category_smoothing: float = option(20.0, "Caution about splits on rare categories.", low=0)

    def fit(self, table: Table, labels: Ints, seed: int) -> State:
        outputs = outputs_for(labels)
        objective = "binary" if outputs == 1 else "multiclass"
        return self._boost(table, labels, objective, outputs, seed)

    def fit_ranker(self, table: Table, groups: Groups, seed: int) -> State:
        loss = RankingLoss(groups)

        def objective(scores: Floats, _: object) -> tuple[Floats, Floats]:
            _, gradient, shares = loss(scores)
            # The latent term's curvature is negative. Leaving it out keeps Newton steps downhill.
            return gradient, np.maximum(shares * (1 - shares), 1e-6)

        return self._boost(table, groups.correct.astype(np.int8), objective, 1, seed)

    def load(self, state: State) -> "Booster":
        features = fitted.count(state, "features", 1, 2**20)
        outputs = fitted.count(state, "outputs", 1)
        text = _text_of(state, features, outputs)
        return Booster(_library().Booster(model_str=text), features, outputs)

    def load_ranker(self, state: State) -> "Booster":
        fitted.count(state, "outputs", 1, 1)
        return self.load(state)

    def _boost(
        self,
        table: Table,
        labels: Ints,
        objective: str | Callable[..., tuple[Floats, Floats]],
        outputs: int,
        seed: int,
    ) -> State:
        lightgbm = _library()
        min_leaf = max(min(self.min_leaf, len(table) // _SMALL_TABLE), 1)
        settings = {
            "num_leaves": self.leaves,
            "learning_rate": self.rate,
            "min_data_in_leaf": min_leaf,
            "feature_fraction": self.feature_fraction,
            "bagging_fraction": max(self.row_fraction, min(_SMALL_TABLE / len(table), 1)),
            "bagging_freq": 1,
            "lambda_l2": self.l2,
            "max_bin": self.bins,
            "min_data_in_bin": min(min_leaf, 3),
            "cat_smooth": min(self.category_smoothing, len(table) / _SMALL_TABLE**2),
            "min_data_per_group": 2 * min_leaf,
            "bin_construct_sample_cnt": 50_000,
            "feature_pre_filter": False,
            "metric": "none",
            "seed": seed % 2**31,
            # Column-wise, one thread sums each histogram, so the thread count cannot change a sum.
            "force_col_wise": True,
            "deterministic": True,
            "verbosity": -1,
        }
        features = table.features
        categorical = [i for i, feature in enumerate(features) if feature.categories is not None]
        rows = _rows(table, self.max_categories)
        # Reading piece by piece ignores `verbosity`, but keeps the level that a plain matrix set.
        lightgbm.Dataset(np.zeros((1, 1)), params={"verbosity": -1}).construct()
        data = lightgbm.Dataset(rows, labels, categorical_feature=categorical, params=settings)
        data.construct()
        if callable(objective) and not any(map(data.feature_num_bin, range(len(features)))):
            objective = "binary"  # no column varies, and a custom objective would fail on that
        with step("Boosting trees", self.trees) as advance:
            booster = lightgbm.train(
                {**settings, "objective": objective, "num_class": outputs},
                data,
                self.trees,
                callbacks=[lambda _: advance(1)],
                keep_training_booster=True,
            )
        trees = arrays_of(booster.model_to_string())
        return {"features": len(features), "outputs": outputs, **trees}


@frozen(eq=False)
class Booster:
    """Fitted trees."""

    _booster: Any
    _features: int
    _outputs: int

    def predict(self, table: Table) -> Floats:
        return probabilities(self._ask(table, self._outputs, raw_score=True))

    def score(self, table: Table) -> Floats:
        return self._ask(table, 1, raw_score=True)[:, 0]

    def explain(self, table: Table) -> Reasons:
        """Each feature's SHAP contribution."""
        width = self._features + 1  # the last is the expected score
        shares = self._ask(table, self._outputs * width, pred_contrib=True)
        shares = shares.reshape(len(table), self._outputs, width)
        chosen = shares.sum(axis=2).argmax(axis=1)
        return weighed(table, shares[np.arange(len(table)), chosen, :-1])

    def _ask(self, table: Table, width: int, **question: bool) -> Floats:
        fitted.require_fit(len(table.features) == self._features)
        answers = [
            self._booster.predict(chunk.dense(), num_threads=1, **question).reshape(-1, width)
            for chunk in table.chunks(_CHUNK)
        ]
        return np.concatenate([np.empty((0, width)), *answers])


def _rows(table: Table, max_categories: int) -> Any:
    """The table as LightGBM reads it piece by piece, so that it is never dense all at once."""
    limits = np.array([np.inf if f.categories is None else max_categories for f in table.features])
    largest = np.finfo(np.float32).max

    class Rows(_library().Sequence):  # type: ignore[misc]
        def __len__(self) -> int:
            return len(table)

        def __getitem__(self, rows: int | slice) -> Floats:
            parts = [block.values[block.index[rows]] for block in table.blocks]
            values: Floats = np.concatenate(parts, axis=-1, dtype=np.float64)
            values.clip(-largest, largest, out=values)
            values[values >= limits] = np.nan
            return values

    return Rows()


def _library() -> Any:
    try:
        import lightgbm
    except OSError as error:
        raise PluginError(
            "LightGBM needs the OpenMP library: run `apt install libgomp1`, `dnf install libgomp` "
            f"or, on macOS, `brew install libomp` ({error})"
        ) from error
    return lightgbm


def arrays_of(text: str) -> dict[str, Array]:
    """Each field that prediction and explanation need, for all the trees end to end."""
    words: dict[str, list[str]] = {key: [] for key in _FIELDS}
    for line in text.partition("end of trees")[0].splitlines():
        key, _, values = line.partition("=")
        if key in words:
            words[key] += values.split()
    return {
        key: np.array(words[key], dtype=np.float64).clip(-_LARGEST, _LARGEST).astype(dtype)
        for key, dtype in _FIELDS.items()
    }


def _text_of(state: State, features: int, outputs: int) -> str:
    """The text of a model with raw scores."""
    offsets = _offsets(state)
    lines = [
        "tree",
        "version=v4",
        f"num_class={outputs}",
        f"num_tree_per_iteration={outputs}",
        "label_index=0",
        f"max_feature_idx={features - 1}",
        "feature_names=" + " ".join(f"f{i}" for i in range(features)),
        "feature_infos=" + " ".join(["none"] * features),
    ]
    for tree in range(len(state["num_leaves"])):
        lines += ["", f"Tree={tree}"]
        for key in _FIELDS:
            own = state[key][offsets[key][tree] : offsets[key][tree + 1]].tolist()
            lines.append(f"{key}={' '.join(map(repr, own))}")
    return "\n".join([*lines, "", "end of trees", ""])


def _offsets(state: State) -> dict[str, Ints]:
    """Where each tree's values start in each field."""
    leaves, sets = state["num_leaves"], state["num_cat"]
    at_bound = offsets_of(sets + (sets > 0))
    words = np.zeros_like(sets)
    words[sets > 0] = state["cat_boundaries"][at_bound[1:][sets > 0] - 1]
    return {
        **dict.fromkeys(_FIELDS, offsets_of(leaves - 1)),
        **dict.fromkeys(["num_leaves", "num_cat"], np.arange(len(leaves) + 1)),
        **dict.fromkeys(["leaf_value", "leaf_count"], offsets_of(leaves)),
        "cat_boundaries": at_bound,
        "cat_threshold": offsets_of(words),
    }

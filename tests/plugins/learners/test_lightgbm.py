import builtins

import lightgbm
import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from corefkit.errors import PluginError
from corefkit.table import Table
from corefkit_learners.boosting import LightGBM, arrays_of
from tables import WORD, groups_of, labels_of, problem


def test_stored_arrays_predict_and_explain_as_lightgbms_own_model_does():
    table, hidden = problem()
    settings = {"objective": "multiclass", "num_class": 3, "min_data_per_group": 5, "verbose": -1}
    data = lightgbm.Dataset(table.dense(), labels_of(hidden, 3), categorical_feature=[0, 3])
    own = lightgbm.train({**settings, "num_threads": 1}, data, 10)
    state = {"features": 5, "outputs": 3, **arrays_of(own.model_to_string())}
    assert state["num_cat"].any()
    model, expected = LightGBM().load(state), own.predict(table.dense())
    np.testing.assert_allclose(model.predict(table), expected, atol=1e-6)
    shares = own.predict(table.dense()[:1], pred_contrib=True).reshape(3, 6)[expected[0].argmax()]
    weights = [weight for _, weight in model.explain(table.take(slice(1)))[0]]
    np.testing.assert_allclose(sorted(weights), sorted(filter(None, shares[:-1])), atol=1e-6)


def test_the_number_of_threads_does_not_change_the_model():
    table, hidden = problem(rows=6000)
    states = []
    for threads in (1, 2):
        with threadpool_limits(threads, "openmp"):
            learner = LightGBM(trees=2, leaves=6, row_fraction=0.7)
            states.append(learner.fit_ranker(table, groups_of(hidden), 0))
    np.testing.assert_equal(*states)


def test_categories_past_the_limit_count_as_missing():
    codes = np.tile(np.arange(12.0), 50)
    learner = LightGBM(trees=20, max_categories=6)
    state = learner.fit(Table.of((WORD,), codes[:, None]), (codes % 2).astype(np.int64), 0)
    odd = learner.load(state).predict(Table.of((WORD,), np.array([[0], [1], [6], [7], [np.nan]])))
    assert odd[0, 1] < 0.2 < 0.8 < odd[1, 1]
    assert odd[2, 1] == odd[3, 1] == odd[4, 1]


def test_a_missing_openmp_library_is_answered_with_what_to_install(monkeypatch):
    table, hidden = problem()
    plain_import = builtins.__import__

    def failing_import(name, *args, **kwargs):
        if name == "lightgbm":
            raise OSError("libgomp.so.1: cannot open shared object file")
        return plain_import(name, *args, **kwargs)

    monkeypatch.setattr(builtins, "__import__", failing_import)
    with pytest.raises(PluginError, match="apt install libgomp1"):
        LightGBM().fit(table, labels_of(hidden, 2), 0)

import numpy as np
import pytest
from scipy.stats import binomtest, bootstrap

from corefkit.errors import CorefkitWarning, UsageError
from corefkit.scoring import compare, score
from marked_texts import lettered

CHAIN = "abcdefghijk"


def system(links):
    """Scores on documents of ten links each, of which it finds so many."""
    key = [lettered(CHAIN, id=str(n)) for n in range(len(links))]
    return score(key, [lettered(CHAIN[: x + 1], id=str(n)) for n, x in enumerate(links)])


def test_identical_systems_give_p_1_in_every_metric():
    scores = system(range(1, 11))
    tested = compare(scores, scores)
    assert set(tested) == set(scores.metrics)
    for test in tested.values():
        assert (test.f1, test.low, test.high, test.bootstrap_p, test.sign_p) == (0, 0, 0, 1, 1)


@pytest.mark.parametrize(("wins", "losses"), [(10, 0), (9, 2), (3, 8), (5, 5), (60, 41)])
def test_the_sign_test_is_the_exact_binomial_without_ties(wins, losses):
    second = system([6] * wins + [4] * losses + [5] * 3)
    test = compare(system([5] * (wins + losses + 3)), second, metrics=["muc"], resamples=10)["muc"]
    assert (test.wins, test.losses, test.ties) == (wins, losses, 3)
    assert test.sign_p == pytest.approx(binomtest(wins, wins + losses).pvalue)


def test_the_bootstrap_agrees_with_scipys():
    rng = np.random.default_rng(0)
    first = rng.integers(3, 8, size=40)
    second = first + rng.integers(-2, 4, size=40)

    def gain(a, b, axis):
        f1 = [200 * x.mean(axis) / (10 + x.mean(axis)) for x in (a, b)]
        return f1[1] - f1[0]

    plain = bootstrap((first, second), gain, paired=True, method="percentile", random_state=rng)
    observed = gain(first, second, 0)
    p = np.mean(np.abs(plain.bootstrap_distribution - observed) >= abs(observed))
    test = compare(system(first), system(second))["muc"]
    assert test.f1 == pytest.approx(observed)
    assert (test.low, test.high) == pytest.approx(tuple(plain.confidence_interval), abs=0.3)
    assert test.bootstrap_p == pytest.approx(p, abs=0.01)


def test_the_seed_fixes_the_result_and_the_order_only_its_sign():
    first, second = system([5] * 10), system([6, 4, 7, 5, 6, 3, 8, 5, 6, 6])
    assert compare(first, second) == compare(first, second) != compare(first, second, seed=1)
    forth, back = compare(first, second)["conll"], compare(second, first)["conll"]
    assert (forth.f1, forth.bootstrap_p) == (-back.f1, back.bootstrap_p)


def test_one_document_is_no_evidence():
    with pytest.warns(CorefkitWarning, match="only 1"):
        test = compare(system([2]), system([9]))["conll"]
    assert test.bootstrap_p == test.sign_p == 1


def test_scores_of_other_documents_are_refused():
    with pytest.raises(UsageError, match="same documents"):
        compare(system([1, 2]), system([1, 2, 3]))

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from tests import running
from tests.algorithms.checks import seeds
from tests.running import fix_of, request_of, stream, whole

LAB = "logistic-regression"
end_of, result_of = partial(running.end_of, LAB), partial(running.result_of, LAB)


@settings(max_examples=10)
@given(seeds)
def test_the_defaults_match_scikit_learn_and_keep_the_labels(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(150, 3)) * [1, 40, 0.01] + [0, 500, 3]
    y = np.where(X[:, 0] + (X[:, 1] - 500) / 40 + rng.logistic(size=150) > 0, "yes", "no")
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    reference = LogisticRegression(C=np.inf, tol=1e-10).fit(scaled, y)
    result = whole(LAB, {"data": {"X": X, "y": y}, "predict": X[:20]})["result"]
    assert_allclose(result["predictions"], reference.predict_proba(scaled[:20])[:, 1], atol=1e-4)
    assert result["predicted_labels"] == reference.predict(scaled[:20]).tolist()


def test_accuracy_settles_long_before_the_cost():
    _, *frames, end = stream(LAB, request_of(LAB, "linear"))
    good = next(frame for frame in frames if frame["state"]["accuracy"] >= end["result"]["accuracy"])
    assert frames[0]["state"]["accuracy"] < 0.6
    assert good["step"] < end["step"] / 10
    assert good["state"]["cost"] > 1.02 * end["result"]["cost"]


def test_about_nine_in_ten_held_out_tumours_are_right():
    assert result_of("tumours")["test_accuracy"] == pytest.approx(0.9, abs=0.03)


def test_under_well_and_overfit():
    under, well, over = map(result_of, ["underfit", "well-fit", "overfit"])
    assert under["accuracy"] < well["accuracy"] < over["accuracy"]
    assert well["test_accuracy"] > max(under["test_accuracy"], over["test_accuracy"])
    assert len(over["theta"]) == 28


def test_on_separable_data_theta_grows_until_a_penalty_stops_it():
    sizes = [np.linalg.norm(result_of("separable", iterations=steps)["theta"]) for steps in (30, 300, 3000)]
    assert sizes[0] + 1 < sizes[1] < sizes[2] - 1
    assert end_of("separable", **fix_of(end_of("separable")))["reason"] == "converged"


def test_squared_error_stalls_where_log_loss_does_not():
    assert result_of("squared-error")["accuracy"] < 0.2
    assert result_of("log-loss")["cost"] == pytest.approx(result_of()["cost"])


@pytest.mark.parametrize("settings", [{"iterations": 3}, {"alpha": 80, "iterations": 300}])
def test_a_run_that_stops_short_says_so_and_its_fix_works(settings):
    end = end_of(**settings)
    assert end["notes"][0]["level"] == "warning"
    assert result_of(**(settings | fix_of(end)))["cost"] < end["result"]["cost"]


def test_a_line_that_does_no_better_than_guessing_is_offered_a_curve():
    end = end_of(data={"name": "circle"})
    assert end["result"]["accuracy"] < 0.7 < 0.9 < result_of(data={"name": "circle"}, **fix_of(end))["accuracy"]
    assert not any(note["fix"] for note in end_of()["notes"])


def test_a_stalled_cost_is_drawn_on_an_axis_from_zero():
    views = {view["id"]: view for view in stream(LAB, request_of(LAB, "squared-error"))[0]["views"]}
    assert views["cost"]["y"]["range"] == pytest.approx([0, 0.525])

"""A number is learned on the scale that suits it, and is predicted in its own units."""

import numpy as np
import pandas as pd
import pytest

from hci_core import HCIRegressor, Hierarchy, HierarchyError
from hci_core.fitting import fit

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.random((600, 4)), columns=list("abcd"))
SUM = (TABLE @ [0.4, 0.3, 0.2, 0.1]).to_numpy()
PRICE = 250 * np.exp(4 * SUM)
NOISE = RNG.normal(0, 1, 600)


def fitted(y, target="scale: auto", **settings):
    return HCIRegressor(Hierarchy.from_yaml(f"tree: {{T: [a, b, c, d]}}\ntarget: {{{target}}}"), **settings).fit(
        TABLE, y
    )


@pytest.mark.parametrize("better", ["higher", "lower"])
def test_factors_that_multiply_get_the_logarithm(better):
    y = PRICE * np.exp(0.1 * NOISE)
    model = fitted(y, f"better: {better}")
    assert model.link_.name == "log" and model.link_.slope == pytest.approx(4 if better == "higher" else -4, abs=0.2)
    assert model.predict(TABLE) == pytest.approx(PRICE, rel=0.1)
    assert model.predict(TABLE).sum() == pytest.approx(y.sum())
    assert model.importances()[list("abcd")].tolist() == pytest.approx([0.4, 0.3, 0.2, 0.1], abs=0.03)


def test_counts_with_many_zeros_get_the_logarithm_too():
    counts = np.random.default_rng(1).poisson(PRICE / 2000)
    model = fitted(counts, "scale: log")
    assert np.mean(counts == 0) > 0.3 and np.mean(np.abs(np.log(model.predict(TABLE) * 2000 / PRICE))) < 0.15


def test_a_target_that_is_mostly_0_stays_linear():
    assert fitted(np.digitize(SUM, [0.6, 0.7, 0.8])).link_.name == "floored"


def test_a_skewed_sum_stays_linear():
    y = 10 * TABLE["a"] ** 6 + 3 * TABLE["b"] + 2 + 0.2 * NOISE
    assert y.skew() > 1 and fitted(y).link_.name != "log"


@pytest.mark.parametrize("better", ["higher", "lower"])
def test_a_line_never_predicts_below_0_what_never_is(better):
    y, corners = np.maximum(SUM - 0.4, 0), pd.DataFrame([[0] * 4, [1] * 4], columns=list("abcd"))
    model = fitted(y, f"better: {better}, scale: linear", utilities="linear", select_interactions=False)
    assert model.predict(corners).min() == 0
    assert fitted(y - 1e-3, f"better: {better}", utilities="linear").predict(corners).min() < -1e-3


def test_a_stated_scale_holds_and_adam_keeps_the_line_unless_told():
    assert fitted(PRICE, "scale: linear").link_.name != "log"
    assert fitted(SUM, "scale: log").link_.name == "log"
    assert fitted(PRICE, optimizer="adam", max_steps=5).link_.name != "log"
    assert fitted(PRICE, "scale: log", optimizer="adam", max_steps=200).score(TABLE, PRICE) > 0.99


def test_a_logarithm_of_negative_values_is_refused():
    with pytest.raises(HierarchyError, match=r"Line 2.*below 0.*scale: linear"):
        fitted(SUM - 0.5, "scale: log")


@pytest.mark.parametrize("unit", [1e-120, 1e120])
def test_the_unit_changes_nothing(unit):
    y = PRICE * np.exp(0.1 * NOISE)
    assert fitted(unit * y).predict(TABLE) / unit == pytest.approx(fitted(y).predict(TABLE), rel=1e-6)


def test_a_long_table_chooses_its_scale_on_a_sample(monkeypatch):
    monkeypatch.setattr(fit, "_SAMPLE", 200)
    assert fitted(PRICE * np.exp(0.1 * NOISE)).predict(TABLE) == pytest.approx(PRICE, rel=0.1)

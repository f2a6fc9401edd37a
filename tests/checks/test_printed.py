import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from app.checks.printed import read_printed
from app.errors import Refusal

WIDE = "x =\n\n Columns 1 and 2:\n\n   1.0   2.0\n   4.0   5.0\n\n Column 3:\n\n   3.0\n   6.0\n"


@pytest.mark.parametrize(
    ("text", "values", "unit"),
    [
        ("J = 32.073", [32.073], 1e-3),
        ("Cost at theta (0, 0): 3.1111e+03", [3111.1], 0.1),
        ("theta =\n\n  -3.6303\n   1.1664\n", [-3.6303, 1.1664], 1e-4),
        ("theta0 = −3.63, theta[1] = 1.17", [-3.63, 1.17], 0.01),
        ("ans =\n\n   1.0e+05 *\n\n   3.3430\n   0.0367\n", [334300, 3670], 10),
        (WIDE, [1, 2, 3, 4, 5, 6], 0.1),
        ("array([[1.5, 2. ]], shape=(1, 2), dtype=float32)", [1.5, 2], 0.1),
        ("[np.float64(0.25), np.float64(-.75)]", [0.25, -0.75], 0.01),
        ("Iteration     1 | Cost: 3.3e+00\r\nIteration     2 | Cost: 3.2e+00", [3.3, 3.2], 0.1),
        ("Train accuracy: 89.0 %", [0.89], 1e-3),
        ("With theta = [0 ; 0]\nCost computed = 32.07\nExpected cost value (approx) 32.1", [32.07], 0.01),
        ("Gradient at theta = [1 ; 1]:  [-15.30; 598.25]\n(this value should be about [1; 2])", [-15.3, 598.25], 0.01),
        ("Predicted price of a 1650 sq-ft, 3 br house (using descent):\n $293,081.46", [293081.46], 0.01),
        ("89,597.91 139.21 -8,738.02", [89597.91, 139.21, -8738.02], 0.01),
        ("-3,6303\n1,1664", [-3.6303, 1.1664], 1e-4),
        ("1,2\n3,4", [1, 2, 3, 4], 1),
        ("[-Inf nan]", [-np.inf, np.nan], 1),
    ],
)
def test_what_octave_and_numpy_print(text, values, unit):
    printed = read_printed(text, "mine", len(values))
    np.testing.assert_allclose(printed.values, values)
    assert printed.units[0] == pytest.approx(unit)


@pytest.mark.parametrize(("text", "value"), [("$293,081.46", 293081.46), ("32,07", 32.07), ("0,693", 0.693)])
def test_a_single_number_may_have_commas(text, value):
    assert read_printed(text, "mine", 1).values.tolist() == [value]


@given(arrays(float, array_shapes(max_dims=2, max_side=9), elements=st.floats(-1e12, 1e12)), st.integers(1, 12))
def test_whatever_numpy_prints_agrees_with_the_array_even_with_dots(array, precision):
    for text in (np.array2string(array, precision=precision, threshold=5), repr(array)):
        assert read_printed(text, "mine", array.size).agreement(array, 1e-15).all(), text


def test_agreement_is_at_the_precision_typed():
    def agrees(text, exact):
        return read_printed(text, "mine", 1).agreement(np.array(exact), 1e-9).all()

    assert all(agrees(text, 54.242455) for text in ("54", "54.24", "54.2425", "54.2424"))
    assert not any(agrees(text, 54.242455) for text in ("54.2426", "54.2400", "54.2 1"))
    assert not agrees("0", 0.693)
    assert not agrees("2e-18", 1.38e-18)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*"0123456789.,;:=e+-*%[]() \n", "...", "Columns 1 through 2:", "1.0e+999 *", "nan", "θ", "٣"])
    ).map("".join),
    st.integers(1, 5),
)
def test_any_text_gives_numbers_or_a_refusal(text, size):
    try:
        with np.errstate(all="ignore"):
            printed = read_printed(text, "mine", size)
    except Refusal:
        return
    assert len(printed.values) == len(printed.units) >= max(printed.tail, 1)
    assert (printed.units > 0).all()

import pytest

from tonttu.domains._units import between


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [("km", "m", 2000), ("kWh", "Wh", 2000), ("°C", "K", 275.15), ("Beaufort", "m/s", 2.365)],
)
def test_between_units_of_one_quantity(source, target, expected):
    assert between(source, target)(2) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("other", ["L", "Pa", "m/s", "Beaufort", "°C", "W", "furlong", None])
def test_there_is_no_way_from_one_quantity_to_another(other):
    assert between("m", other) is between(other, "m") is None

"""Whatever colour a lamp is asked for, it is handed one that it can take."""

from hypothesis import given
from hypothesis import strategies as st

from tonttu.domains._color import convert, kelvin_to_whites

BYTE, SHARE = st.integers(0, 255), st.floats(0, 1)
COLORS = {
    "rgb": st.tuples(*[BYTE] * 3),
    "rgbw": st.tuples(*[BYTE] * 4),
    "rgbww": st.tuples(*[BYTE] * 5),
    "hs": st.tuples(st.floats(0, 360), st.floats(0, 100)),
    "xy": st.tuples(SHARE, SHARE),
    "color_temp": st.integers(0, 10**6),
}
HIGHEST = {
    "rgb": [255] * 3,
    "rgbw": [255] * 4,
    "rgbww": [255] * 5,
    "hs": [360, 100],
    "xy": [1, 1],
}
WHITES = st.tuples(*[st.integers(1000, 20000)] * 2).map(lambda two: tuple(sorted(two)))


@given(st.fixed_dictionaries(COLORS), WHITES)
def test_every_conversion_stays_in_range(colors, whites):
    for source, color in colors.items():
        for target, highest in HIGHEST.items():
            parts = zip(convert(color, source, target, whites), highest, strict=True)
            assert all(0 <= part <= high for part, high in parts)
        if source != "color_temp":
            assert whites[0] <= convert(color, source, "color_temp", whites) <= whites[1]


@given(COLORS["color_temp"], BYTE, WHITES)
def test_the_two_whites_share_the_brightness(kelvin, brightness, whites):
    levels = kelvin_to_whites(kelvin, brightness, whites)
    assert min(levels) >= 0
    assert abs(sum(levels) - brightness) <= 1

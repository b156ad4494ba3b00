"""The closures that stand in for Jinja give what Jinja gives."""

from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tonttu.automation.templates.shortcut import shortcut
from tonttu.kernel.states import State

JINJA = ImmutableSandboxedEnvironment()

keys = st.sampled_from(["a", "B", "items", "get", "state", "real", "0", "温度", "a b", "it's", ""])
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
documents = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=10,
)


@st.composite
def paths(draw):
    """Mostly along the document, so that the closure has an answer, and now and then off it."""
    document = value = draw(documents)
    source = "value_json"
    while isinstance(value, dict | list) and value:
        step = draw(st.sampled_from(list(value if isinstance(value, dict) else range(len(value)))))
        value = value[step]
        source += draw(st.sampled_from([f".{step}", f"[{step!r}]", f'["{step}"]']))
    source += draw(st.sampled_from(["", "", "", "", ".a", "[0]", ".real", "['upper']"]))
    return f"{{{{{draw(st.sampled_from(['', ' ', '  ']))}{source} }}}}", document


def test_a_closure_gives_what_jinja_gives():
    answered = []

    @settings(max_examples=250)
    @given(paths())
    def compare(case):
        source, variables = case[0], {"value_json": case[1]}
        if (pick := shortcut(source)) and (text := pick(variables)) is not None:
            answered.append(source)
            assert text == JINJA.from_string(source).render(variables)

    compare()
    assert sum("[" in source or "." in source for source in answered) > 30


def test_what_is_not_a_plain_path_is_left_to_jinja():
    for source in ("{{ true }}", "{{ a.items }}", "{{ a._b }}", "{{ a | int }}", "{{ a }} "):
        assert shortcut(source) is None
    pick = shortcut("{{ s.attributes.level }}")
    assert pick({"s": State("a.b", "on", {"level": 3}, 0, 0)}) == "3"
    assert pick({"s": None}) is None
    assert shortcut("{{ s.cause }}")({"s": State("a.b", "on", {}, 0, 0)}) is None

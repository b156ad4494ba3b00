"""Answers to questions about the home, from its states as they stand."""

from tonttu.dialog.naming import names_of
from tonttu.dialog.turn import Turn
from tonttu.dialog.understanding import Command
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN, State

MAX_READ_OUT = 10

_OPENINGS = ("door", "garage_door", "window", "opening")
_MEASURES = {
    "ask_temperature": "current_temperature",
    "ask_setpoint": "temperature",
    "ask_humidity": "current_humidity",
}


async def answer(scope: Scope, turn: Turn, command: Command) -> None:
    intent, wanted = command.said.intent, command.said.value
    things = command.aim.things
    named = zip(things, names_of(turn, things), strict=True)
    names = {thing.entity_id: name for thing, name in named}
    states = list(filter(None, map(scope.states.get, names)))
    if intent in ("ask_time", "ask_date"):
        now = scope.home.local(scope.clock.now())
        weekday = turn.language.replies["weekdays"].split()[now.weekday()]
        await turn.say(intent.removeprefix("ask_"), now=now, weekday=weekday)
    elif wanted and states:
        await _judge(turn, states, names, wanted)
    else:
        for state in states[:MAX_READ_OUT]:
            name = names[state.entity_id]
            if intent == "read_list":
                await _read_list(scope, turn, state, name)
            else:
                await turn.say("is", what=name, state=_reading(scope, turn, state, intent))


def _plain_state(state: State, wanted: str = "") -> str:
    value = state.state
    if value in (UNKNOWN, UNAVAILABLE):
        return value
    if wanted in ("on", "off"):
        return "off" if value == "off" else "on"
    if state.domain == "binary_sensor" and state.attributes.get("device_class") in _OPENINGS:
        return "open" if value == "on" else "closed"
    return value


async def _judge(turn: Turn, states: list[State], names: dict[str, str], wanted: str) -> None:
    language = turn.language
    fitting = [state for state in states if _plain_state(state, wanted) == wanted]
    unclear = [names[one.entity_id] for one in states if one.state in (UNKNOWN, UNAVAILABLE)]
    word = language.states.get(wanted, wanted)
    if len(unclear) < len(states) == 1:
        actual = _plain_state(states[0], wanted)
        reply = "yes_is" if fitting else "no_is"
        name = names[states[0].entity_id]
        await turn.say(reply, what=name, state=language.states.get(actual, actual))
    elif len(fitting) == len(states):
        await turn.say("all_are", count=len(states), state=word)
    elif fitting:
        some = _some(turn, [names[state.entity_id] for state in fitting])
        await turn.say("some_are", count=len(fitting), total=len(states), what=some)
    elif len(unclear) < len(states):
        await turn.say("none_are", state=word)
    if unclear:
        await turn.say("unavailable", what=_some(turn, unclear))


def _reading(scope: Scope, turn: Turn, state: State, intent: str) -> str:
    if intent in _MEASURES and state.domain != "sensor":
        unit = "%" if intent == "ask_humidity" else scope.home.temperature_unit
        measured = state.attributes.get(_MEASURES[intent])
        value = UNKNOWN if measured is None else str(measured)
    else:
        value, unit = _plain_state(state), state.attributes.get("unit_of_measurement", "")
    try:
        number = float(value)
    except ValueError:
        return turn.language.states.get(value, value.replace("_", " "))
    return f"{round(number, 2):.12g}{'' if unit[:1] in '%°' else ' '}{unit}"


async def _read_list(scope: Scope, turn: Turn, state: State, name: str) -> None:
    data = {"entity_id": state.entity_id, "status": "needs_action"}
    result = await scope.actions.call("todo.get_items", data, turn.request.caller, True)
    if state.entity_id not in result:
        await turn.say("unavailable", what=name)
    elif items := [item["summary"] for item in result[state.entity_id]["items"]]:
        await turn.say("items", what=name, items=_some(turn, items))
    else:
        await turn.say("no_items", what=name)


def _some(turn: Turn, items: list[str]) -> str:
    more = len(items) - MAX_READ_OUT
    tail = [turn.language.say("more", count=more)] if more > 0 else []
    return turn.language.listed([*items[:MAX_READ_OUT], *tail])

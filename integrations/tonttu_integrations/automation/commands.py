"""Home Assistant's websocket commands that take triggers, conditions or steps from a client."""

import contextlib
from collections.abc import Iterator
from typing import Any

import voluptuous as vol

from tonttu.automation.conditions import condition, conditions
from tonttu.automation.program import Program
from tonttu.automation.runner import Runner
from tonttu.automation.steps import steps
from tonttu.automation.trace import Frame
from tonttu.automation.triggers import Firing, triggers
from tonttu.config.validation import Validator
from tonttu.integration import Fields, Role, Scope
from tonttu.kernel.explain import explain_all
from tonttu.kernel.spans import context_of
from tonttu.ports.web import Command, Message

_PARTS: dict[str, Validator] = {"triggers": triggers, "conditions": conditions, "actions": steps}
_VARIABLES = {vol.Required("variables", default=dict): dict}


def _compile(schema: Validator, node: Any) -> Any:
    try:
        return schema(node)
    except RecursionError:
        raise vol.Invalid("this is nested too deeply") from None


def _taking(key: str, schema: Validator) -> Fields:
    return Fields({vol.Required(key): lambda node: _compile(schema, node), **_VARIABLES})


def _validate(message: Message) -> dict[str, Any]:
    verdicts = {}
    for key, node in message.data.items():
        try:
            _compile(_PARTS[key], node)
        except vol.Invalid as error:
            verdicts[key] = {"valid": False, "error": explain_all(error)}
        else:
            verdicts[key] = {"valid": True, "error": None}
    return verdicts


def commands(scope: Scope) -> Iterator[Command]:
    def subscribe_trigger(message: Message) -> None:
        def send(firing: Firing) -> None:
            context = context_of(firing.cause, scope.clock.now())
            message.send({"variables": firing.variables, "context": context})

        message.data["trigger"].attach(message.subscribe(), message.data["variables"], send)

    def test_condition(message: Message) -> dict[str, bool]:
        frame = Frame(scope, message.data["variables"])
        return {"result": message.data["condition"].test(frame, "condition") is not False}

    async def execute_script(message: Message) -> dict[str, Any]:
        with contextlib.closing(scope.child()) as part:
            runner = Runner(part, "execute_script", Program(message.data["sequence"]))
            run = await runner.run(message.data["variables"], message.caller)
        return {"context": run.span.context, "response": run.response}

    # Triggers, which steps can wait for too, hear every event, and only the owner may.
    yield Command("subscribe_trigger", subscribe_trigger, _taking("trigger", triggers))
    yield Command("execute_script", execute_script, _taking("sequence", steps))
    yield Command("test_condition", test_condition, _taking("condition", condition), Role.ADULT)
    yield Command("validate_config", _validate, Fields(dict.fromkeys(_PARTS, object)), Role.ADULT)

"""A script: a program that is also an action, with fields and a response."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import voluptuous as vol

from tonttu.automation.blueprints.selectors import selector
from tonttu.automation.program import PROGRAM_FIELDS, Program, program_of
from tonttu.automation.rule import Rule
from tonttu.automation.run import Calling, Run, calling
from tonttu.automation.steps import steps
from tonttu.automation.syntax import Config, mapping
from tonttu.config import values
from tonttu.config.nodes import plain
from tonttu.kernel.actions import Action, Call, Response, Risk, entity_action
from tonttu.kernel.caller import Caller
from tonttu.kernel.errors import ActionError, BadSetting
from tonttu.kernel.explain import Fields
from tonttu.kernel.names import is_entity_id
from tonttu.kernel.scope import Scope

_TEXT = vol.Any(None, values.string)
_FIELD = Fields(
    {
        "name": _TEXT,
        "description": _TEXT,
        "example": object,
        "default": object,
        "required": values.boolean,
        "advanced": values.boolean,
        "selector": selector,
    }
)
_FIELDS = Fields(
    {
        "alias": values.string,
        "description": _TEXT,
        "icon": values.string,
        "fields": Fields({values.string: _FIELD}),
        vol.Required("sequence"): steps,
        **PROGRAM_FIELDS,
    }
)
_JSON_TYPES = {
    **dict.fromkeys(("number", "color_temp"), "number"),
    **dict.fromkeys(("object", "target", "duration", "location", "media"), "object"),
    "boolean": "boolean",
}


@dataclass(frozen=True, slots=True)
class ScriptConfig:
    node: Any
    program: Program
    settings: Config


def script(node: Any) -> ScriptConfig:
    """The schema of one script, after its blueprint has been filled in."""
    config = _FIELDS(mapping(node, "a script"))
    return ScriptConfig(node, program_of(config["sequence"], config, node), config)


def _describe(field: Config) -> dict[str, Any]:
    [(kind, options)] = field.get("selector", {"text": {}}).items()
    described: dict[str, Any] = {"type": _JSON_TYPES.get(kind, "string")}
    if kind == "select" and not options.get("custom_value"):
        listed = values.as_list(options.get("options"))
        described["enum"] = [
            str(one.get("value") if isinstance(one, dict) else one) for one in listed
        ]
    elif kind == "number":
        ends = (("min", "minimum"), ("max", "maximum"))
        described |= {name: plain(options[key]) for key, name in ends if key in options}
    elif kind == "color_rgb":
        described = {"type": "array", "items": {"type": "integer"}}
    if options.get("multiple"):
        described = {"type": "array", "items": described}
    if text := field.get("description") or field.get("name"):
        described["description"] = text
    return described


def _schema(fields: Mapping[str, Config]) -> Any:
    """Fields tell callers and models what to give. As in Home Assistant, nothing enforces them."""
    properties = {name: _describe(field) for name, field in fields.items()}
    required = [name for name, field in fields.items() if field.get("required")]
    described = values.described(
        type="object", properties=properties, **({"required": required} if required else {})
    )
    return described(lambda data: plain(data))


class Script(Rule):
    domain = "script"

    def __init__(self, scope: Scope, config: ScriptConfig) -> None:
        super().__init__(scope, config.node, config.program)
        if not is_entity_id(f"script.{scope.id}") or scope.id in _TAKEN:
            raise BadSetting(
                f"'{scope.id}' cannot be a script's id.",
                "Use lower-case letters, digits and underscores, and put its name under 'alias'.",
            )
        self.config = config
        self.unique_id = self.suggested_id = scope.id
        self.name = config.settings.get("alias", scope.id)
        self.icon = config.settings.get("icon")

    @property
    def state(self) -> str:
        return "on" if self.runner.runs else "off"

    def risk(self, action: str, declared: Risk) -> Risk:
        starts = action == "script.turn_on" or (action == "script.toggle" and not self.runner.runs)
        return max(declared, self._risk()) if starts else declared

    def begin(self, remembered: dict[str, Any]) -> None:
        settings = self.config.settings
        self.scope.add_action(
            Action(
                f"script.{self.scope.id}",
                self._call,
                _schema(settings.get("fields", {})),
                lambda _: self._risk(),
                settings.get("description") or f"Run the script '{self.name}'.",
                response=Response.OPTIONAL,
                deadline=None,
            )
        )

    def announce(self, run: Run) -> None:
        if self.scope.events.is_heard("script_started"):
            data = {"name": self.name, "entity_id": self.entity_id}
            self.scope.events.fire("script_started", data)

    async def turn_on(self, call: Call) -> None:
        run = self._prepare(plain(call.data.get("variables", {})), call.caller)
        self.scope.start(self.runner.unattended(run))
        await asyncio.sleep(0)  # so that it has begun when the caller looks

    def turn_off(self, _: Call) -> None:
        self.runner.stop()

    async def toggle(self, call: Call) -> None:
        if self.runner.runs:
            self.runner.stop()
        else:
            await self.turn_on(call)

    def _risk(self) -> Risk:
        risk = self.reach()
        return min(risk, Risk.WRITE) if self.config.program.skip_approval else risk

    def _prepare(self, given: Config, caller: Caller, parent: Calling | None = None) -> Run:
        if self.config.program.skip_approval:
            # The author vouches for the steps as written, so a caller sets only declared fields.
            caller, fields = self.author, self.config.settings.get("fields", {})
            given = {name: value for name, value in given.items() if name in fields}
        return self.runner.prepare(self.variables(given), caller, parent=parent)

    async def _call(self, call: Call) -> dict[str, Any]:
        run = self._prepare(call.data, call.caller, calling.get())
        await self.runner.perform(run)
        if isinstance(response := run.response or {}, dict):
            return response
        if call.wants_response:
            raise ActionError(f"The response of {self.entity_id} must be keys with values.")
        return {}


ACTIONS = tuple(
    entity_action(
        f"script.{verb}", {"variables": dict}, Risk.WRITE, description, method=getattr(Script, verb)
    )
    for verb, description in (
        ("turn_on", "Start a script, and do not wait for it."),
        ("turn_off", "Stop a script."),
        ("toggle", "Start a script, or stop it if it is running."),
    )
)
_TAKEN = ("turn_on", "turn_off", "toggle", "reload")

"""What all template entities share. A kind says in tables what it reads and what it can do."""

import contextlib
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, ClassVar

import voluptuous as vol

from tonttu.automation.templates import LiveState, Template, TemplateError, as_boolean, native
from tonttu.config.nodes import Rendered
from tonttu.config.validation import Validator
from tonttu.integration import Entity, Risk, Scope, values
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN
from tonttu_integrations.template.scripts import Scripts

Config = Mapping[str, Any]
Results = Mapping[str, Any]
"""By key: a native result, or a `TemplateError`."""

ATTRIBUTE = "attributes."
"""Begins the key of a template under `attributes:`."""

_LOOKS = {
    "name": ("name", values.string),
    "icon": ("icon", lambda result: values.string(result) or None),
    "picture": ("entity_picture", lambda result: values.string(result) or None),
}


class Templated(Entity):
    READS: ClassVar[Mapping[str, tuple[str, Validator]]] = {}
    """For each key that takes a template, the field that it fills and what it must give."""
    SCRIPTS: ClassVar[Mapping[str, int]] = {}
    """For each key that takes steps, the features that they bring."""
    SETTINGS: ClassVar[Mapping[str, tuple[str | None, Validator]]] = {}
    """For each plain key, the field that it sets, if any."""
    REQUIRED: ClassVar[tuple[str | tuple[str, ...], ...]] = ()
    """Of the keys in a tuple, one is enough."""
    UNUSED: ClassVar[tuple[str, ...]] = ()
    """Home Assistant's keys for what our domain lacks."""
    STATE: ClassVar[tuple[str, ...]] = ("state",)
    """The keys that tell its state. With none of them it believes its own commands."""
    ASSUMES_FIRST: ClassVar[bool] = False
    """It believes a command before the steps have run, as Home Assistant's of this kind does."""

    entity_picture: str | None = None

    def __init__(self, scope: Scope, config: Config) -> None:
        self.scope = scope
        self.config = config
        self.triggered = False
        self.variables: dict[str, Any] = {}
        self.script_variables: Callable[[], Mapping[str, Any]] = lambda: self.variables
        self.render: Callable[[], object] = self._take_static
        """Renders all that does not have to wait for a trigger."""
        self.led_by: frozenset[str] = frozenset()
        """The template entities whose results, one after another, led to its last change."""
        self.unique_id = config.get("unique_id")
        self.suggested_id = config.get("default_entity_id", "").partition(".")[2]
        self._leading: frozenset[str] = frozenset()
        self._scripts = Scripts(scope, {key: config[key] for key in self.SCRIPTS if key in config})
        self._results: dict[str, Any] = {}
        self._kept: set[str] = set()
        self._extras: dict[str, Any] = {}
        self._named_keys: set[str] = set()
        for key, (field, _) in self.SETTINGS.items():
            if field and key in config:
                setattr(self, field, config[key])
        for key, features in self.SCRIPTS.items():
            if features and key in config:
                self.features = (self.features or 0) | features
        if self.SCRIPTS and self.STATE:
            self.assumed_state = config.get("optimistic", not config.keys() & self.STATE)
        self.configure()

    def configure(self) -> None:
        """For what the tables cannot say of the settings."""

    def derive(self, changed: Results) -> None:
        """For what the tables cannot say of the results, once the fields are filled."""

    @property
    def templates(self) -> dict[str, Template]:
        """In the order in which they are rendered."""
        keys = ("availability", *self.READS, *_LOOKS)
        found = {key: self.config[key] for key in keys if key in self.config}
        if "name" in found and found["name"].is_static:
            del found["name"]  # as it was written, though it may read as a number
        extras = self.config.get("attributes", {})
        if isinstance(extras, Template):
            return found | {"attributes": extras}
        return found | {f"{ATTRIBUTE}{name}": one for name, one in extras.items()}

    @property
    def this(self) -> dict[str, LiveState]:
        return {"this": LiveState(self.entity_id)}

    def attributes(self) -> dict[str, Any]:
        picture = {"entity_picture": self.entity_picture} if self.entity_picture else {}
        return {**(super().attributes() or {}), **picture, **self._extras}

    def risk(self, action: str, declared: Risk) -> Risk:
        risk = super().risk(action, declared)
        domain, _, verb = action.partition(".")
        if domain != self.domain or risk is not Risk.WRITE:
            return risk
        return max(risk, self._scripts.risk(verb.removeprefix("alarm_")))

    def write(self) -> None:
        self.led_by = self._leading
        super().write()

    def update(self) -> None:
        """For `homeassistant.update_entity`."""
        self.render()
        self.write()

    def refresh(self) -> None:
        self.variables.update(self.this)  # it may have a new id
        super().refresh()

    # Results

    def take_name(self) -> None:
        """Before it is added, for its id comes from its name."""
        self.name = f"Template {self.domain.replace('_', ' ').title()}"
        if "name" in self.config:
            with contextlib.suppress(TemplateError):
                name = self.config["name"].text(self.scope, self.variables, warn=lambda _: None)
                self.name = name or self.name

    def take(
        self, changed: Results, keep: bool = False, led_by: frozenset[str] = frozenset()
    ) -> None:
        """Show new results. With `keep` they outlive a restart, as nothing brings them back."""
        self._leading = led_by
        self._fill(changed)
        self.derive(changed)
        if keep:
            self._kept.update(changed.keys() - {"availability"})
            self.save()
        if all(key == "state" or key.startswith(ATTRIBUTE) for key in changed):
            self.write()
        else:
            self.refresh()
        self._leading = frozenset()

    def _take_static(self) -> None:
        """What no trigger can change is there from the start."""
        found = self.templates.items()
        static = {key: one for key, one in found if one.is_static and key not in self.STATE}
        self._fill({key: one.render(self.scope) for key, one in static.items()})
        self.derive({})

    def _fill(self, changed: Results) -> None:
        results = self._results
        results.update(changed)
        self.available = self._told_available
        for key, result in changed.items():
            if isinstance(result, TemplateError):
                self.complain(key, str(result))
                result = None
            if key.startswith(ATTRIBUTE):
                self._extras[key.removeprefix(ATTRIBUTE)] = result
            elif key == "attributes":
                self._extras = self._checked(key, vol.Schema({str: object}), result) or {}
            elif key != "availability":
                field, validator = self.READS.get(key) or _LOOKS[key]
                value = self._checked(key, validator, result)
                if value is not None or key != "name":
                    setattr(self, field, getattr(type(self), field) if value is None else value)
        if self.triggered or "availability" not in self.config:
            state = results.get(self.STATE[0]) if self.STATE else None
            self.available &= not isinstance(state, TemplateError)

    def _checked(self, key: str, validator: Validator, result: Any) -> Any:
        try:
            return None if result is None else validator(result)
        except vol.Invalid as error:
            if result not in (UNKNOWN, UNAVAILABLE, ""):
                self.complain(key, f"It gave {result!r:.80}: {error.msg}.")
            return None

    def complain(self, key: str, message: str) -> None:
        """Once for each key, for a template can fail ten times a second."""
        if self._told_available and key not in self._named_keys:
            self._named_keys.add(key)
            origin = getattr(self.templates.get(key), "origin", None)
            who = f"{self.entity_id or self.domain}{f' ({origin})' if origin else ''}"
            self.scope.log.warning("The '%s' of %s: %s", key, who, message)

    @property
    def _told_available(self) -> bool:
        told = self._results.get("availability", True)
        return isinstance(told, TemplateError) or as_boolean(told)

    # Over a restart

    @property
    def _store_key(self) -> str:
        return f"{self.domain}:{self.unique_id}" if self.unique_id else self.entity_id

    def memory(self) -> dict[str, Any]:
        """What it stores, as JSON."""
        kept = {key: self._results[key] for key in sorted(self._kept)}
        return {
            "values": {
                k: v for k, v in kept.items() if not isinstance(v, TemplateError | Rendered)
            },
            "texts": {k: str(v) for k, v in kept.items() if isinstance(v, Rendered)},
        }

    def save(self) -> None:
        self.scope.store().put(self._store_key, self.memory())

    def restore(self, memory: Mapping[str, Any]) -> None:
        results = memory["values"] | {key: native(text) for key, text in memory["texts"].items()}
        templates = self.templates
        self._kept = {
            key
            for key in results
            if (self.triggered and key in templates) or (key in self.READS and self._assumes(key))
        }
        self._fill({key: results[key] for key in self._kept})
        self.derive({})

    def added(self) -> None:
        super().added()
        if not self._results and (memory := self.scope.store().get(self._store_key)):
            self.restore(memory)
        self._scripts.begin(self.entity_id)
        self.render()

    # Commands

    def _assumes(self, key: str) -> bool:
        return self.assumed_state if key in self.STATE else key not in self.config

    def assume(self, **outcome: Any) -> None:
        """Believe what a command should have done, where no template tells."""
        if believed := {key: value for key, value in outcome.items() if self._assumes(key)}:
            self.take(believed, keep=True)

    async def command(self, key: str, variables: Mapping[str, Any], **outcome: Any) -> None:
        """Run the steps under `key`, if there are any, and assume the outcome unless they fail."""
        this = self.scope.states.get(self.entity_id)
        variables = {**self.script_variables(), "this": this, **variables}
        if not self.ASSUMES_FIRST:
            await self._scripts.run(key, variables)
            return self.assume(**outcome)
        before = {name: self._results.get(name) for name in outcome}
        self.assume(**outcome)
        try:
            return await self._scripts.run(key, variables)
        except Exception:
            self.assume(**before)
            raise


Method = Callable[..., Awaitable[None]]


def does(script: str, **outcome: Any) -> Method:
    """An entity's method that hands the action's fields to the steps."""

    async def method(entity: Templated, **data: Any) -> None:
        await entity.command(script, data, **outcome)

    return method


def sets(script: str, key: str) -> Method:
    """The same for an action with one field, whose value is the outcome for `key`."""

    async def method(entity: Templated, **data: Any) -> None:
        [value] = data.values()
        await entity.command(script, data, **{key: value})

    return method


def takes_code(script: str, state: str) -> Method:
    async def method(entity: Templated, code: str | None = None) -> None:
        await entity.command(script, {"code": code}, state=state)

    return method

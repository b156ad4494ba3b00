"""`automation.create`: a rule that a model drafts, and an adult reads before it is saved."""

import asyncio
import secrets
from pathlib import Path
from typing import Any

import voluptuous as vol

from tonttu.automation.mentions import Mentions
from tonttu.config.nodes import walk
from tonttu.config.parser import Unreadable
from tonttu.dialog.language import language_for
from tonttu.integration import (
    Action,
    Call,
    Fields,
    InvalidCall,
    NotReady,
    Role,
    Scope,
    values,
)
from tonttu.kernel.errors import Denied
from tonttu.kernel.names import did_you_mean
from tonttu.ports.control import Control
from tonttu.ports.prompt import hint

MAX_CHARACTERS = 8000
REHEARSED_DAYS = 7
MAX_REMARKS = 5

_FILE = "rule.yaml"
_NOT_DRAFTED = ("id", "approved_by", "skip_approval", "use_blueprint")
_DESCRIPTION = (
    "Make a new automation: a rule that acts whenever something happens. `yaml` is one "
    "automation in Home Assistant's YAML, with alias, triggers, conditions and actions. "
    "The hub checks it, rehearses it on last week, and asks the user before it is saved."
)

DRAFTING_HINT = hint(
    r"\w\W+(when|if|once)\b|^\W*(when|if|once)\b.*,|\b(whenever|every|always|rule|automat)"
    r"|[时時]候|[时時][，,就把]|如果|每[当當次天晚]|一.+就|自[动動]|[规規][则則]",
    "If this is to happen from now on, and not just now, make a rule with automation__create, like "
    '{alias: Hall, triggers: [{trigger: state, entity_id: binary_sensor.x, to: "on"}], '
    "conditions: [{condition: sun, after: sunset, before: sunrise}], "
    "actions: [{action: light.turn_on, target: {entity_id: light.x}}]}",
    Role.ADULT,
    "automation.create",
)


class Drafting:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._one_at_a_time = asyncio.Lock()

    @property
    def action(self) -> Action:
        return Action(
            "automation.create",
            self._save,
            Fields({vol.Required("yaml"): values.string_up_to(MAX_CHARACTERS)}),
            description=_DESCRIPTION,
            role=Role.ADULT,
            deadline=None,
            confirm=True,
            preview=self._preview,
        )

    async def _preview(self, call: Call) -> str:
        from tonttu.automation.rehearsal import rehearse
        from tonttu.config.writer import dump

        rule, language = await self._checked(call), language_for(self._scope.home.language)
        try:
            async with self._one_at_a_time:
                found = await rehearse(self._scope, dump(rule), _FILE, REHEARSED_DAYS)
        except NotReady:
            return dump(rule) + language.say("not_rehearsed")
        since, runs = self._scope.home.local(found["start"]), found["automations"][0]["runs"]
        remarks = [*found["notices"], *found["not_replayed"]][:MAX_REMARKS]
        count = language.say(
            "rehearsed_once" if runs == 1 else "rehearsed", since=since, count=runs
        )
        return dump(rule) + "\n".join([count, *remarks])

    async def _save(self, call: Call) -> None:
        from tonttu.config.writer import add_to_section, dump

        approver = (call.caller.approver or call.caller.origin).person
        if approver is None or (control := self._scope.find(Control)) is None:
            raise Denied("A rule runs with a person's rights, and it is not known who you are.")
        rule = {"id": secrets.token_hex(6), **await self._checked(call), "approved_by": approver}
        folder = self._scope.home.config_dir
        async with self._one_at_a_time:
            await asyncio.to_thread(
                lambda: add_to_section(folder, "automation", dump([rule])).save()
            )
        await control.reload()

    async def _checked(self, call: Call) -> dict[str, Any]:
        rule = await asyncio.to_thread(_read, self._scope.home.config_dir, call.data["yaml"])
        if call.caller.role < Role.OWNER and any(map(_overhears, walk(rule))):
            raise Denied("Only the owner's rule may listen to events, or to words of any kind.")
        known = {
            "action": [one.name for one in self._scope.actions],
            "entity": [one.entity_id for one in self._scope.states],
        }
        for one in sorted(Mentions.of(rule).items, key=lambda mention: mention.name):
            if one.name not in known[one.kind]:
                likely = did_you_mean(one.name, known[one.kind])
                raise InvalidCall(f"There is no {one.kind} {one.name}.{likely}")
        return rule


def _read(config_dir: Path, text: str) -> dict[str, Any]:
    """It blocks. Tags are refused before anything resolves them: they reach files and secrets."""
    from tonttu.automation.rehearsal.draft import read_draft
    from tonttu.config.writer import Tagged, dump, load

    try:
        found = values.as_list(load(text, Path(_FILE)))
    except Unreadable as error:
        raise InvalidCall(str(error)) from None
    if len(found) != 1 or not isinstance(rule := found[0], dict) or "alias" not in rule:
        raise InvalidCall("Give one automation, with the keys alias, triggers and actions.")
    if tag := next((one for one in walk(rule) if isinstance(one, Tagged)), None):
        raise InvalidCall(f"A drafted rule cannot use {tag.tag}.")
    if key := next((one for one in _NOT_DRAFTED if one in rule), None):
        raise InvalidCall(f"A drafted rule cannot have '{key}'.")
    if len(dump(rule)) > 2 * MAX_CHARACTERS:
        raise InvalidCall("With its aliases written out, the rule is too long.")
    try:
        read_draft(config_dir, dump([rule]), _FILE)
    except InvalidCall as error:
        raise InvalidCall(str(error).replace(f"{config_dir}/", "")) from None
    return rule


def _overhears(node: Any) -> bool:
    """Events and sentences can hold what someone said in private."""
    return isinstance(node, dict) and ("event_type" in node or "{" in str(node.get("command", "")))

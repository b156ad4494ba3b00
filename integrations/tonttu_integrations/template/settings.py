"""The schemas: of a section, and of each kind of entity, made from that kind's tables."""

from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import voluptuous as vol

from tonttu.automation import blueprints
from tonttu.automation.conditions import Conditions, conditions
from tonttu.automation.expressions import Assignments, assignments
from tonttu.automation.program import Program, program_of
from tonttu.automation.steps import Steps, steps
from tonttu.automation.syntax import entity_in, mapping, only, respelt
from tonttu.automation.templates import Template, template
from tonttu.automation.triggers import Triggers, triggers
from tonttu.config.files import Files
from tonttu.config.nodes import Map
from tonttu.config.validation import Validator, each, warn
from tonttu.integration import Fields, values
from tonttu_integrations.template import legacy
from tonttu_integrations.template.entity import Config, Templated
from tonttu_integrations.template.kinds import DOMAINS, kind_of
from tonttu_integrations.template.results import period

Described = tuple[type[Templated], Config]


@dataclass(frozen=True, slots=True)
class Section:
    entities: list[Described]
    node: Any
    unique_id: str | None = None
    variables: Assignments = field(default_factory=Assignments)
    trigger_variables: Assignments = field(default_factory=Assignments)
    triggers: Triggers | None = None
    conditions: Conditions | None = None
    actions: Steps | None = None
    skip_approval: bool = False


def _attributes(node: Any) -> Any:
    return template(node) if isinstance(node, str) else Fields({values.string: template})(node)


def _period(node: Any) -> Template:
    """Also keys such as `minutes`, each with a template of its own, made into one template."""
    if not isinstance(node, dict):
        return template(node)
    values.positive_duration(dict.fromkeys(node, 0))
    entries = (f"'{unit}': '{template(amount).source}'" for unit, amount in node.items())
    return template(f"{{ {', '.join(entries)} }}")


def _program(node: Any) -> Program:
    return program_of(steps(node), {}, node)


def _unused(key: str, node: Any) -> None:
    warn(node, f"Tonttu has no use for '{key}', and ignores it.")


@cache
def _schema(domain: str) -> Validator:
    kind = kind_of(domain)
    fields = {
        **dict.fromkeys(("name", "icon", "picture", "availability"), template),
        **{key: _period if gives is period else template for key, (_, gives) in kind.READS.items()},
        **dict.fromkeys(kind.SCRIPTS, _program),
        **{key: validator for key, (_, validator) in kind.SETTINGS.items()},
        **{key: partial(_unused, key) for key in kind.UNUSED},
        **({"optimistic": values.boolean} if kind.SCRIPTS else {}),
        "unique_id": values.string,
        "default_entity_id": entity_in(domain),
        "attributes": _attributes,
        "variables": assignments,
        "conditions": conditions,
    }
    needs = [
        values.at_least_one(*one)
        if isinstance(one, tuple)
        else Fields({vol.Required(one): object}, extra=vol.ALLOW_EXTRA)
        for one in kind.REQUIRED
    ]
    return vol.All(Fields(fields), *needs)


def _entity(domain: str, node: Any) -> Described:
    node = mapping(node, "an entity")
    return kind_of(domain), _schema(domain)(
        legacy.modernised(node) if domain == "weather" else node
    )


def _by_id(domain: str, node: Any) -> list[Described]:
    found: list[Described] = each(partial(_entity, domain))(legacy.listed(domain, node))
    return found


_PARTS = {"triggers": triggers, "conditions": conditions, "actions": steps}
_OWN = {
    **_PARTS,
    "unique_id": values.string,
    "variables": assignments,
    "trigger_variables": assignments,
    "skip_approval": values.boolean,
}
_LISTS = {
    **{domain: each(partial(_entity, domain)) for domain in DOMAINS},
    **{f"{domain}s": partial(_by_id, domain) for domain in ("sensor", "binary_sensor")},
}
_SECTION = vol.All(
    Fields({**_OWN, **_LISTS, **{key.removesuffix("s"): one for key, one in _PARTS.items()}}),
    respelt(**{key.removesuffix("s"): key for key in _PARTS}),
)


def section(node: Any) -> Section:
    config = _SECTION(mapping(node, "a section"))
    entities = [one for listed in only(config, _LISTS).values() for one in listed]
    if config.keys().isdisjoint(_LISTS):
        warn(node, "This section has no entities. Is there a '-' too many before the next key?")
    if "triggers" not in config:
        for place in (config, *(settings for _, settings in entities)):
            for key in only(place, ("conditions", "actions", "trigger_variables")):
                warn(node, f"'{key}' has no effect in a section without 'triggers'.")
    return Section(entities, node, **only(config, _OWN))


def platform(domain: str, node: Map) -> Section:
    if container := legacy.CONTAINERS[domain]:
        schema = Fields({vol.Required(container): partial(_by_id, domain)})
        return Section(schema(node)[container], node)
    return Section([_entity(domain, legacy.modernised(node))], node)


def expand(node: Any, files: Files) -> Any:
    """The `name` and `unique_id` beside `use_blueprint` belong to the blueprint's one entity."""
    filled = blueprints.expand("template", node, files)
    if filled is node:
        return node
    made = [one for key in only(filled, DOMAINS) for one in values.as_list(filled[key])]
    if len(made) != 1 or not isinstance(made[0], Map):
        return filled
    [domain] = only(filled, DOMAINS)
    filled[domain] = entity = made[0].without()
    for key in only(filled, ("name", "unique_id", "default_entity_id")):
        entity.put(key, filled.pop(key), filled.origins[key])
    return filled

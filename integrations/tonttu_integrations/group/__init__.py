"""Groups: of any entities under `group:`, of one domain as its platform, and of notifiers."""

from typing import Any

import voluptuous as vol

from tonttu.domains._stored import helper_fields
from tonttu.integration import Fields, Scope, values

from . import notifiers
from .alike import AlikeGroup, ButtonGroup, EventGroup
from .calendars import CalendarGroup
from .mixed import MEMBERS, Groups, MixedGroup
from .readings import CALCULATIONS, SensorGroup
from .summaries import SUMMARIES

SCHEMA = vol.All(
    lambda node: node if isinstance(node, dict) else {"entities": node},
    helper_fields({"entities": MEMBERS, "all": values.boolean}),
)


def _platform(domain: str, *more_domains: str, **own: Any) -> dict[Any, Any]:
    return {
        vol.Required("entities"): values.entity_ids_in(domain, *more_domains),
        vol.Optional("name", default=f"{domain.replace('_', ' ').title()} Group"): values.string,
        "unique_id": values.string,
        **own,
    }


_CLASS = {"device_class": values.string}
_ALL = {"all": values.boolean}
_PLAIN = ("button", "calendar", "event", "fan", "lock", "media_player")

PLATFORMS = {
    **{one: Fields(_platform(one)) for one in _PLAIN},
    **{one: Fields(_platform(one, **_ALL)) for one in ("light", "switch")},
    **{one: Fields(_platform(one, **_CLASS)) for one in ("cover", "valve")},
    "binary_sensor": Fields(_platform("binary_sensor", **_ALL, **_CLASS)),
    "sensor": Fields(
        {
            **_platform("sensor", "number", "input_number", **_CLASS),
            vol.Required("type"): values.one_of(CALCULATIONS),
            "ignore_non_numeric": values.boolean,
            "unit_of_measurement": values.string,
            "state_class": values.string,
        }
    ),
    "notify": notifiers.SCHEMA,
}


async def setup_shared(scope: Scope) -> None:
    for action in Groups(scope).actions():
        scope.add_action(action)


async def setup(scope: Scope, config: dict[str, Any]) -> None:
    scope.add_entity(MixedGroup(scope, scope.id, config))


async def setup_platform(scope: Scope, domain: str, config: dict[str, Any]) -> None:
    if domain == "notify":
        scope.add_action(notifiers.action(scope, config))
        return
    if domain == "calendar":
        scope.add_entity(CalendarGroup(scope, config))
        return
    kinds = {"button": ButtonGroup, "event": EventGroup, "sensor": SensorGroup}
    group = (AlikeGroup if domain in SUMMARIES else kinds[domain])(scope, domain, config)
    scope.add_entity(group)
    scope.watch(config["entities"], group.member_changed)

"""Which integrations a blueprint or an automation names that the hub does not have."""

import pkgutil
from collections.abc import Iterator, Mapping
from typing import Any

from tonttu import domains
from tonttu.automation.mentions import Mentions
from tonttu.config import values
from tonttu.config.nodes import walk
from tonttu.kernel.loader import Loader

_EVENTS_OF = (
    *("deconz", "hue", "knx", "lutron_caseta", "mobile_app", "shelly", "telegram", "zha"),
    "zwave_js",
)
"""Their events begin with their names."""


def lacking(item: Any, inputs: Mapping[str, Mapping[str, Any]], loader: Loader) -> set[str]:
    ours = {
        *(module.name for module in pkgutil.iter_modules(domains.__path__)),
        *(name for one in loader for name in (one.domain, *one.manifest.aliases)),
    }
    return {*_called(item), *_heard(item), *_selected(inputs)} - ours


def _called(item: Any) -> Iterator[str]:
    for mention in Mentions.of(item).items:
        domain, _, verb = mention.name.partition(".")
        if mention.kind == "action" and verb != "example":
            yield "mobile_app" if verb.startswith("mobile_app_") else domain


def _heard(item: Any) -> Iterator[str]:
    for node in (one for one in walk(item) if isinstance(one, dict)):
        if node.keys() >= {"device_id", "domain", "type"}:
            yield str(node["domain"])
        for event_type in map(str, values.as_list(node.get("event_type"))):
            yield from (name for name in _EVENTS_OF if event_type.startswith(name))


def _selected(inputs: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    """A selector that offers several integrations needs none of them in particular."""
    for declared in inputs.values():
        filters = (one for one in walk(declared.get("selector")) if isinstance(one, dict))
        named = {str(one["integration"]) for one in filters if "integration" in one}
        if len(named) == 1:
            yield from named

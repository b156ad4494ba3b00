"""A folder of homes, each with sentences and the changes that they should bring about."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import voluptuous as vol
import yaml

from tonttu.config import values
from tonttu.kernel.errors import BadSetting
from tonttu.kernel.explain import explain_all

HOME_FILE = "_fixtures.yaml"
MAX_FILE_BYTES = 4 << 20

Fields = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Layout:
    """A home's areas, devices and entities."""

    areas: list[Fields]
    devices: list[Fields]
    entities: list[Fields]


@dataclass(frozen=True, slots=True)
class Case:
    file: Path
    layout: Layout
    sentences: list[str]
    setup: Mapping[str, Fields] = field(default_factory=dict)
    expect_changes: Mapping[str, Fields] = field(default_factory=dict)
    ignore_changes: Mapping[str, list[str]] = field(default_factory=dict)
    context_device: str | None = None


def _record(fields: Mapping[Any, Any]) -> vol.All:
    """The format is another project's, with more keys than matter here. A null is left out."""
    return vol.All(
        dict,
        lambda given: {key: value for key, value in given.items() if value is not None},
        vol.Schema(dict(fields), extra=vol.REMOVE_EXTRA),
    )


def _state(value: Any) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


_NAMED = {
    vol.Required("id"): values.string,
    "name": values.string,
    vol.Optional("aliases", default=list): [values.string],
    "area": values.string,
}
_STANDING = {"state": _state, vol.Optional("attributes", default=dict): dict}
_ENTITY = {**_NAMED, **_STANDING, "device": values.string}
_LAYOUT = _record(
    {
        vol.Optional("areas", default=list): [_record({**_NAMED, "floor": values.string})],
        vol.Optional("devices", default=list): [_record(_NAMED)],
        vol.Required("entities"): [_record(_ENTITY | {vol.Required("id"): values.entity_id})],
    }
)
_CASE = _record(
    {
        vol.Required("sentences"): [values.string],
        "setup": {str: _record(_STANDING)},
        "expect_changes": {str: _record(_STANDING)},
        "ignore_changes": {str: vol.All(vol.Any(list, dict), vol.Coerce(list))},
        "context_device": values.string,
    }
)
_CASES = _record({vol.Required("tests"): [_CASE]})


def read_cases(folder: Path) -> Iterator[Case]:
    homes = sorted(folder.rglob(HOME_FILE))
    if not homes:
        raise BadSetting(f"There is no {HOME_FILE} in or under {folder}.")
    for home in homes:
        layout = read_layout(home)
        for file in sorted(home.parent.glob("[!_]*.yaml")):
            if file.name != "dataset_card.yaml":
                yield from (Case(file, layout, **one) for one in _read(file, _CASES)["tests"])


def read_layout(file: Path) -> Layout:
    return Layout(**_read(file, _LAYOUT))


def _read(file: Path, schema: vol.All) -> Any:
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise BadSetting(f"{file}: it is larger than {MAX_FILE_BYTES >> 20} MB.")
        return schema(yaml.load(file.read_bytes(), yaml.CSafeLoader))
    except vol.Invalid as error:
        raise BadSetting(f"{file}: {explain_all(error)}") from None
    except (OSError, yaml.YAMLError) as error:
        raise BadSetting(f"{file}: {error}") from None

"""A list of steps with the settings that automations and scripts share."""

import logging
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import voluptuous as vol

from tonttu.automation.expressions import Assignments, assignments
from tonttu.automation.steps import Steps, has_waits
from tonttu.automation.syntax import Config, only
from tonttu.config import values
from tonttu.config.sections import fingerprint
from tonttu.kernel.explain import Fields

MAX_RUNS = 10_000
MAX_TRACES = 1000


class Mode(StrEnum):
    """What becomes of a new run while another is under way."""

    SINGLE = "single"
    RESTART = "restart"
    QUEUED = "queued"
    PARALLEL = "parallel"


@dataclass(frozen=True, slots=True)
class Program:
    steps: Steps
    variables: Assignments = field(default_factory=Assignments)
    mode: Mode = Mode.SINGLE
    max: int = 10
    max_exceeded: int | None = logging.WARNING
    """The level at which a refused run is logged."""
    stored_traces: int = 5
    skip_approval: bool = False
    fingerprint: str | None = None
    """Of its YAML. With one, a run that waits is stored, and goes on after a restart."""
    has_waits: bool = False


def _level(value: Any) -> int | None:
    names = ("silent", "critical", "fatal", "error", "warning", "warn", "info", "debug", "notset")
    name = values.one_of(names)(values.string(value).lower())
    return logging.getLevelNamesMapping().get(name.upper())


PROGRAM_FIELDS: dict[Any, Any] = {
    "variables": assignments,
    "mode": vol.All(values.one_of(Mode), vol.Coerce(Mode)),
    "max": values.integer(1, MAX_RUNS),
    "max_exceeded": _level,
    "skip_approval": values.boolean,
    "trace": Fields({"stored_traces": values.integer(0, MAX_TRACES)}),
}


def program_of(steps: Steps, config: Config, node: Any) -> Program:
    settings = only(config, PROGRAM_FIELDS)
    settings |= settings.pop("trace", {})
    return Program(steps, **settings, fingerprint=fingerprint(node), has_waits=has_waits(steps))

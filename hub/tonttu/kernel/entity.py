"""The base of every entity. Each domain says what its own are, in `tonttu.domains`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from tonttu.kernel.records import DeviceInfo
from tonttu.kernel.spans import Span, current_span
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN

if TYPE_CHECKING:
    from tonttu.kernel.actions import Risk
    from tonttu.kernel.core import Kernel

ECHO_SECONDS = 5.0
"""A device's report this soon after a command counts as caused by that command."""


class Entity:
    """Set the fields that apply, then call `write()` whenever the state may have changed."""

    domain: ClassVar[str]

    unique_id: str | None = None
    """Within the integration and domain. With it, the entity keeps its id and the user's edits."""
    name: str | None = None
    """Its own name, which follows its device's. None means the device's name alone."""
    suggested_id: str | None = None
    """What to put after the dot when it is first seen. By default that comes from its names."""
    device: DeviceInfo | None = None
    area: str | None = None
    """The id or name of an area that its settings give it. It wins over the registry."""
    icon: str | None = None
    device_class: str | None = None
    category: str | None = None
    """`config` or `diagnostic` keeps it out of areas' actions and away from the agent."""
    features: int | None = None
    assumed_state: bool = False
    enabled_by_default: bool = True
    visible_by_default: bool = True
    force_update: bool = False
    available: bool = True

    entity_id: str = ""
    """Set once it is added."""

    _kernel: Kernel | None = None
    _fixed: Mapping[str, Any] = {}
    _overrides: Mapping[str, Any] | None = None
    _command: Span | None = None

    @property
    def state(self) -> str | None:
        """None is `unknown`."""
        return None

    def attributes(self) -> Mapping[str, Any] | None:
        """What changes with the state. Read on every write, while it is available."""
        return None

    def capabilities(self) -> Mapping[str, Any] | None:
        """What seldom changes, such as a unit or a list of modes. Read again by `refresh()`."""
        return None

    @property
    def outage(self) -> str | None:
        """Why the hub cannot reach it, if the fault is not the device's, such as a lost broker.

        An action skips what is unavailable. With an outage, one that names it then fails.
        """
        return None

    def risk(self, action: str, declared: Risk) -> Risk:
        """The risk of an action on this very entity: a garage door is not a blind."""
        return declared

    def added(self) -> None:
        """Called once `entity_id` and `kernel` are set, before the first write."""

    @property
    def kernel(self) -> Kernel:
        """For the domains' base classes, which need the home's units and the clock."""
        if self._kernel is None:
            raise RuntimeError(f"{type(self).__name__} has not been added")
        return self._kernel

    def write(self) -> None:
        """Publish the state. Does nothing while the entity is disabled or not added."""
        kernel = self._kernel
        if kernel is None:
            return
        attributes = self._fixed
        if self.available:
            state = self.state
            if state is None:
                state = UNKNOWN
            if changing := self.attributes():
                attributes = {**attributes, **changing, **(self._overrides or {})}
        else:
            state = UNAVAILABLE
        cause = self._command
        if cause is not None and kernel.clock.now() - cause.start > ECHO_SECONDS:
            cause = self._command = None
        kernel.states.set(self.entity_id, state, attributes, self.force_update, cause)

    def refresh(self) -> None:
        """Write, after a change to the name, icon, features or capabilities."""
        kernel = self._kernel
        if kernel is None:
            return
        record = kernel.registry.entity(self.entity_id)
        device = kernel.registry.devices.get(record.device_id) if record else None
        own_name = " ".join(filter(None, (device.title if device else None, self.name)))
        fixed = {
            **(self.capabilities() or {}),
            "assumed_state": self.assumed_state or None,
            "device_class": self.device_class,
            "icon": (record and record.icon) or self.icon,
            "friendly_name": (record and record.name) or own_name or None,
            "supported_features": None if self.features is None else int(self.features),
        }
        self._fixed = {key: value for key, value in fixed.items() if value is not None}
        if (overrides := kernel.home.customize.get(self.entity_id)) or self._overrides:
            self._overrides = overrides
            self._fixed = {**self._fixed, **(overrides or {})}
        self.write()

    def expect_echo(self) -> None:
        """Note that a command is on its way, so that the device's answer is traced back to it."""
        self._command = current_span.get()

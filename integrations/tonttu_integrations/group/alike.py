"""A group of one domain, which is itself of that domain: several lamps as one lamp."""

from collections.abc import Mapping, Sequence
from typing import Any

from tonttu.domains._stamped import Stamped
from tonttu.domains.cover import CoverFeature
from tonttu.integration import Call, Change, Risk, Scope, State
from tonttu.kernel.actions import Proxy
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN

from .members import Group
from .summaries import SUMMARIES, Summary


class AlikeGroup(Group, Proxy):
    """It passes each action on in the caller's name, and is as risky as its riskiest member."""

    def __init__(self, scope: Scope, domain: str, config: Mapping[str, Any]) -> None:
        self.scope = scope
        self.domain = domain  # type: ignore[misc]
        self.config = config
        self.members = config["entities"]
        self.name, self.unique_id = config["name"], config.get("unique_id")
        self.device_class = config.get("device_class")
        self._summary = Summary(None)

    def added(self) -> None:
        self._gather()

    def member_changed(self, _: Change) -> None:
        before = self.features, self.assumed_state, self.device_class
        self._gather()
        if before == (self.features, self.assumed_state, self.device_class):
            self.write()
        else:
            self.refresh()

    def _gather(self) -> None:
        states = self.member_states()
        self.available = any(one.state != UNAVAILABLE for one in states)
        self.assumed_state = any(one.attributes.get("assumed_state") for one in states)
        self._summary = self.summarise(states)
        self.features = self._summary.features

    def summarise(self, states: Sequence[State]) -> Summary:
        return SUMMARIES[self.domain](states, all if self.config.get("all") else any)

    @property
    def state(self) -> str | None:
        return self._summary.state

    def capabilities(self) -> dict[str, Any]:
        return {"entity_id": self.members}

    def attributes(self) -> Mapping[str, Any]:
        return self._summary.attributes

    def risk(self, action: str, declared: Risk) -> Risk:
        return max((one.risk(action, declared) for one in self.leaves()), default=declared)

    async def forward(self, call: Call) -> None:
        verb, data = self._settle(call.action.name.partition(".")[2]), dict(call.given)
        if self.domain == "light":
            data = self._light_data(verb, data, call.data)
        action = self.scope.actions.get(f"{self.domain}.{verb}") or call.action
        able = [
            one.entity_id
            for one in self.leaves()
            if not action.features or action.features & (one.features or 0)
        ]
        if able:
            await self.scope.actions.call(action.name, {**data, "entity_id": able}, call.caller)

    def _settle(self, verb: str) -> str:
        """A toggle goes by the group's state, or members that differ would only swap."""
        state = self.state
        if verb == "toggle" and self.domain in ("cover", "valve"):
            if state in ("opening", "closing") and (self.features or 0) & CoverFeature.STOP:
                return f"stop_{self.domain}"
            return f"{'open' if state in ('closed', 'closing') else 'close'}_{self.domain}"
        if verb == "toggle":
            return "turn_on" if state in ("off", None) else "turn_off"
        if verb == "toggle_cover_tilt":
            shut = self.attributes().get("current_tilt_position") == 0
            return "open_cover_tilt" if shut else "close_cover_tilt"
        if verb == "media_play_pause":
            playing = any(one.state == "playing" for one in self.leaves())
            return "media_pause" if playing else "media_play"
        return verb

    def _light_data(
        self, verb: str, given: dict[str, Any], valid: dict[str, Any]
    ) -> dict[str, Any]:
        if verb == "turn_off":
            return {key: given[key] for key in ("transition", "flash") if key in given}
        for key, scale in (("brightness_step", 1), ("brightness_step_pct", 2.55)):
            if given.pop(key, None) is not None:  # from the group's level, so that all end alike
                level = self.attributes().get("brightness") or 0
                given["brightness"] = round(level + valid[key] * scale)
        return given


class _StampedGroup(Stamped, AlikeGroup):
    def added(self) -> None:
        Stamped.added(self)
        AlikeGroup.added(self)


class ButtonGroup(_StampedGroup):
    def summarise(self, states: Sequence[State]) -> Summary:
        return Summary(None)

    async def forward(self, call: Call) -> None:
        self.stamp()
        await super().forward(call)


class EventGroup(_StampedGroup):
    _timespec = "milliseconds"

    def summarise(self, states: Sequence[State]) -> Summary:
        types = {kind for one in states for kind in one.attributes.get("event_types", ())}
        return Summary(None, None, {"event_types": sorted(types)})

    def attributes(self) -> dict[str, Any]:
        return {**super().attributes(), **(self._details or {"event_type": None})}

    def member_changed(self, change: Change) -> None:
        super().member_changed(change)
        old, new = change.old, change.new
        # A member that comes back shows its last event again, which is not a new one.
        if not old or not new or old.state in (UNAVAILABLE, new.state):
            return
        if new.state not in (UNAVAILABLE, UNKNOWN) and new in self.member_states():
            own = ("event_types", "device_class", "friendly_name", "icon", "entity_id")
            self.stamp({key: value for key, value in new.attributes.items() if key not in own})

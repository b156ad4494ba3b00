"""One entity of Home Assistant's, of whatever domain."""

from collections.abc import Mapping
from typing import Any

from tonttu.integration import Call, Risk
from tonttu.kernel.actions import Proxy
from tonttu.kernel.states import UNAVAILABLE

from .far import MEMBER_KEYS, members
from .link import Link
from .risks import far_risk, usual_risk

MARK = "mirrored_from"
"""The attribute by which a mirror is known wherever it turns up, so that none is mirrored."""

_AS_FIELDS = ("friendly_name", "icon", "device_class", "supported_features", "assumed_state")
# These would let anyone who can see the entity fetch pictures from Home Assistant itself.
_WITHHELD = ("access_token", "entity_picture", "entity_picture_local")


class Mirror(Proxy):
    available = False

    def __init__(self, far_id: str, link: Link, mirrors: Mapping[str, "Mirror"]) -> None:
        self.domain, _, self.suggested_id = far_id.partition(".")  # type: ignore[misc]
        self.unique_id = self.far_id = far_id
        self._link = link
        self._mirrors = mirrors
        self._state: str | None = None
        self._attributes: dict[str, Any] = {}
        self._looks: list[Any] = []

    @property
    def state(self) -> str | None:
        return self._state

    def capabilities(self) -> dict[str, Any]:
        return {MARK: self.far_id}

    def attributes(self) -> dict[str, Any]:
        if theirs := members(self._attributes):
            # An id of theirs may mean another entity here.
            ours = [self._mirrors[one].entity_id for one in theirs if one in self._mirrors]
            return self._attributes | {key: ours for key in MEMBER_KEYS if key in self._attributes}
        return self._attributes

    def update(self) -> None:
        """Show what the link now knows."""
        far = self._link.far.states.get(self.far_id)
        self.available = far is not None and far.state != UNAVAILABLE
        if far is not None:
            hidden = _AS_FIELDS + _WITHHELD
            self._state = far.state
            self._attributes = {k: v for k, v in far.attributes.items() if k not in hidden}
            looks = [far.attributes.get(name) for name in _AS_FIELDS]
            if looks != self._looks:
                self._looks = looks
                name, self.icon, self.device_class, features, assumed = looks
                self.name = None if name is None else str(name)
                self.features = features if isinstance(features, int) else None
                self.assumed_state = bool(assumed)
                self.refresh()
                return
        self.write()

    def risk(self, action: str, declared: Risk) -> Risk:
        if not action.startswith(f"{self.domain}."):
            return declared
        # Both count, so that `customize` can make a cover a garage door, and not the other way.
        return max(
            usual_risk(action, declared, self._state, self.category, self._fixed),
            far_risk(action, declared, self._link.far, self.far_id),
        )

    async def forward(self, call: Call) -> Any:
        response = await self._link.call(call, {**call.given, "entity_id": self.far_id})
        return response.get(self.far_id, response) if isinstance(response, dict) else response

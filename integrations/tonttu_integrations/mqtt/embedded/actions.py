"""The actions that create, list and revoke logins. `tonttu mqtt` calls them."""

import re
from typing import Any

import voluptuous as vol

from tonttu.integration import Action, Call, Fields, InvalidCall, Response, Risk, Role, values
from tonttu.kernel.names import did_you_mean

from ..connection.settings import Settings
from ..topics import topic_filter
from .keeper import Keeper
from .logins import HUB, Login, digest_of, new_password

MAX_LOGINS = 2000
MAX_TOPICS = 100

_NAME = re.compile(r"[\w.-]{1,64}")


@values.described(type="string")
def _name(value: Any) -> str:
    if not _NAME.fullmatch(name := values.string(value)):
        raise vol.Invalid("a login's name has 1 to 64 letters, digits, '.', '_' or '-'")
    if name == HUB:
        raise vol.Invalid("that is the hub's own login")
    return name


_TOPICS = vol.All(values.list_of(topic_filter), vol.Length(max=MAX_TOPICS))
_NAMED: dict[Any, Any] = {vol.Required("name"): _name}


def login_actions(keeper: Keeper, settings: Settings) -> list[Action]:
    async def create(call: Call) -> dict[str, Any]:
        name, logins = call.data["name"], keeper.logins
        if name in logins:
            raise InvalidCall(f"There is already an MQTT login '{name}'.", "Revoke it first.")
        if len(logins) >= MAX_LOGINS:
            raise InvalidCall(f"There are already {MAX_LOGINS:,} MQTT logins.")
        read_topics = call.data.get("read_topics", [])
        topics = call.data.get("topics") or ([] if read_topics else ["#"])
        if birth := settings.birth_message:  # it tells a device when to announce itself again
            read_topics = [*read_topics, birth.topic]
        password = new_password()
        await keeper.add(Login(name, digest_of(password.encode()), topics, read_topics))
        return {"username": name, "password": password, "port": settings.address[1]}

    async def revoke(call: Call) -> None:
        name, logins = call.data["name"], keeper.logins
        if name not in logins:
            raise InvalidCall(f"There is no MQTT login '{name}'.{did_you_mean(name, logins)}")
        await keeper.remove(name)

    def list_all(_: Call) -> dict[str, Any]:
        shown = ("name", "topics", "read_topics")
        logins = keeper.logins.values()
        return {"logins": [{key: getattr(one, key) for key in shown} for one in logins]}

    return [
        Action(
            "mqtt.create_login",
            create,
            Fields({**_NAMED, "topics": _TOPICS, "read_topics": _TOPICS}),
            Risk.DANGEROUS,
            "Give a device a login for the embedded broker.",
            response=Response.ONLY,
            role=Role.OWNER,
        ),
        Action(
            "mqtt.revoke_login",
            revoke,
            Fields(_NAMED),
            Risk.DANGEROUS,
            "Revoke a login of the embedded broker, and disconnect whoever uses it.",
            role=Role.OWNER,
        ),
        Action(
            "mqtt.list_logins",
            list_all,
            risk=Risk.READ,
            description="List the logins of the embedded broker.",
            response=Response.ONLY,
            role=Role.OWNER,
        ),
    ]

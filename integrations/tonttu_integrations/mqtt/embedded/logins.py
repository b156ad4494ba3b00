"""Who may join the embedded broker, and which topics each may use."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from ..topics import matcher

HUB = "tonttu"
"""The hub's own login. Its password is new at each start, and is never written down."""
CONTROL_TOPIC = "$tonttu/logins"
"""Where the hub tells the broker of a change. The broker hands it to no subscriber."""


@dataclass(frozen=True, slots=True)
class Login:
    """As it is stored."""

    name: str
    digest: str
    topics: Sequence[str] = ("#",)
    """Filters for what it may publish and hear."""
    read_topics: Sequence[str] = ()
    """Filters for what it may only hear."""


def new_password() -> str:
    """In hex, for it is typed into a device's form, and in no more letters than those take."""
    return secrets.token_hex(14)


def digest_of(password: bytes) -> str:
    """A random password cannot be guessed, so the hash need not be a slow one."""
    return hashlib.sha256(password).hexdigest()


class Rights:
    def __init__(self, login: Login) -> None:
        self.login = login
        self.may_publish = matcher(login.topics)
        self.may_hear = matcher((*login.topics, *login.read_topics))

    def has_password(self, password: bytes) -> bool:
        return secrets.compare_digest(self.login.digest, digest_of(password))

"""What MQTT allows in a topic."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import voluptuous as vol

from tonttu.integration import values

MAX_TOPIC_LENGTH = 512

# A broker hangs up on a client that sends one of these, and every device would go with it.
_NONCHARACTERS = "".join(chr(plane << 16 | low) for plane in range(17) for low in (0xFFFE, 0xFFFF))
_FORBIDDEN = re.compile(f"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef{_NONCHARACTERS}]")
_MISPLACED_WILDCARD = re.compile(r"[^/][+#]|\+[^/]|#.")
_MAX_LEVELS = 64


def has_wildcard(topic: str) -> bool:
    return "+" in topic or "#" in topic


def matcher(filters: Iterable[str]) -> Callable[[str], object]:
    """A test of whether a topic fits any of the filters."""
    return re.compile("|".join(map(_pattern, filters)) or "(?!)").fullmatch


def _pattern(topic_filter: str) -> str:
    """A filter that starts with a wildcard leaves out the broker's own topics, such as `$SYS`."""
    pattern = re.escape(topic_filter).replace(r"\+", "[^/]*")
    pattern = pattern.replace(r"/\#", "(?:/.*)?").replace(r"\#", ".*")
    return rf"(?!\$){pattern}" if topic_filter[0] in "+#" else pattern


@values.described(type="string")
def topic_filter(value: Any) -> str:
    """A topic to subscribe to, which may hold wildcards."""
    topic = values.string(value)
    if not 0 < len(topic) <= MAX_TOPIC_LENGTH or topic.count("/") >= _MAX_LEVELS:
        raise vol.Invalid(
            f"a topic has 1 to {MAX_TOPIC_LENGTH} characters, in at most {_MAX_LEVELS} levels"
        )
    if _FORBIDDEN.search(topic):
        raise vol.Invalid("a topic cannot hold control characters")
    if has_wildcard(topic) and _MISPLACED_WILDCARD.search(topic):
        raise vol.Invalid("'+' stands for one whole level, and '#' for all the last ones")
    if topic.startswith("$share"):
        raise vol.Invalid("shared subscriptions are not supported")
    return topic


@values.described(type="string")
def topic_name(value: Any) -> str:
    """A topic to publish to."""
    if has_wildcard(values.string(value)):
        raise vol.Invalid("a topic to publish to cannot hold '+' or '#'")
    return topic_filter(value)


qos = values.integer(0, 2)

"""A line of text that can be changed."""

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import ALWAYS, Adjustable, Data, Declared, check_range, command, fits
from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.states import MAX_STATE_LENGTH


class Text(Declared, Adjustable):
    """A subclass has `set_value(value)`."""

    domain = "text"
    FIXED = dict.fromkeys(("mode", "min", "max", "pattern"), ALWAYS)

    value: str | None = None
    min = 0
    max = MAX_STATE_LENGTH
    pattern: str | None = None
    mode = "text"
    """`text` or `password`."""

    @property
    def state(self) -> str | None:
        return self.value if len(self.value or "") <= MAX_STATE_LENGTH else None


def _check(text: Text, data: Data) -> None:
    check_range(text, "length", len(data["value"]), text.min, min(text.max, MAX_STATE_LENGTH))
    if text.pattern and not fits(text.pattern, data["value"]):
        raise InvalidCall(f"The value of {text.entity_id} must have the form {text.pattern}.")


ACTIONS = (
    command("text.set_value", "Set a text.", {vol.Required("value"): values.string}, check=_check),
)

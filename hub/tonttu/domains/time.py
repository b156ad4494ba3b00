"""A time of day that can be changed."""

import datetime as dt

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import Adjustable, command


class Time(Adjustable):
    """A subclass has `set_value(time)`."""

    domain = "time"

    value: dt.time | None = None

    @property
    def state(self) -> str | None:
        return None if self.value is None else self.value.isoformat()


ACTIONS = (command("time.set_value", "Set a time of day.", {vol.Required("time"): values.time}),)

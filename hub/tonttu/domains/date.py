"""A date that can be changed."""

import datetime as dt

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import Adjustable, command


class Date(Adjustable):
    """A subclass has `set_value(date)`."""

    domain = "date"

    value: dt.date | None = None

    @property
    def state(self) -> str | None:
        return None if self.value is None else self.value.isoformat()


ACTIONS = (command("date.set_value", "Set a date.", {vol.Required("date"): values.date}),)

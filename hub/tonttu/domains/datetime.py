"""A moment that can be changed."""

import datetime as dt

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import Adjustable, Data, command


class DateTime(Adjustable):
    """A subclass has `set_value(datetime)`. That and `value` always have a time zone."""

    domain = "datetime"

    value: dt.datetime | None = None

    @property
    def state(self) -> str | None:
        return (
            None if self.value is None else self.value.astimezone(dt.UTC).isoformat("T", "seconds")
        )


def _place_at_home(entity: DateTime, data: Data) -> None:
    if data["datetime"].tzinfo is None:
        data["datetime"] = data["datetime"].replace(tzinfo=entity.kernel.home.time_zone)


_FIELDS = {vol.Required("datetime"): values.datetime}

ACTIONS = (command("datetime.set_value", "Set a date and time.", _FIELDS, check=_place_at_home),)

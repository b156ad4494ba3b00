"""Something that is either so or not: a door that is open, a room that is occupied."""

from tonttu.domains._toggle import OnOff


class BinarySensor(OnOff):
    domain = "binary_sensor"


ACTIONS = ()

"""Tonttu: a light home hub with a companion living in it."""

__version__ = "0.1.0"

# Clients of Home Assistant's API, and blueprints, gate their features on this number.
HA_VERSION = "2026.12.2"

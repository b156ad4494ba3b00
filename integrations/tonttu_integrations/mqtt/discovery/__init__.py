"""Devices that announce themselves, in Home Assistant's format."""

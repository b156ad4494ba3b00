"""Tasmota's own discovery, in which a device describes its hardware and not its entities."""

"""The hub's connection to a broker."""

"""Blueprints: automations, scripts and template entities with blanks to fill in."""

from tonttu.automation.blueprints.using import expand

__all__ = ["expand"]

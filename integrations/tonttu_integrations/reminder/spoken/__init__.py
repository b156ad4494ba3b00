"""Timers and reminders as people say them, understood with no model."""

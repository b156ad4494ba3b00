"""Home Assistant's rule language: templates, triggers, conditions, steps and blueprints."""

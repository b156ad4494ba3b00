name: Template entities
description: Entities whose state comes from templates, and whose actions are steps.
instances: list
status: false

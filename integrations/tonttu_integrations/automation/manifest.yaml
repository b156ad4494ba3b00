name: Automations
description: Rules that act when something happens.
instances: list
always: true
status: false

name: REST sensors
description: Sensors that ask a web address for their value.
instances: list
status: false

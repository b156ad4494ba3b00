name: Dates and times
description: Dates and times of day that people and rules can set.
instances: keyed
always: true
status: false

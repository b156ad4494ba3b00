name: Schedules
description: Weekly timetables that are on during their periods.
instances: keyed
always: true
status: false

name: Counters
description: Whole numbers that count up and down.
instances: keyed
always: true
status: false
steady: true

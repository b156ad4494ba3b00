name: Groups
description: Several entities as one.
instances: keyed
always: true
status: false
steady: true

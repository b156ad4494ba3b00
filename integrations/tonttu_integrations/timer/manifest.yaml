name: Timers
description: Countdowns that go on after a restart.
instances: keyed
always: true
status: false
steady: true

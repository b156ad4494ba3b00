name: Numbers
description: Numbers that people and rules can set.
instances: keyed
always: true
status: false
steady: true

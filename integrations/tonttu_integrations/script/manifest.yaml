name: Scripts
description: Lists of steps that are called like any other action.
instances: keyed
always: true
status: false

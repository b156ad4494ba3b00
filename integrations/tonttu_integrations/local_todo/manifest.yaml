name: Local to-do list
description: To-do lists that the hub keeps.
instances: keyed
status: false
steady: true

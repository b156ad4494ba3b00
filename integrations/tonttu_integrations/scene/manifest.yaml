name: Scenes
description: Sets of states that are brought about together.
instances: list
always: true
status: false
steady: true

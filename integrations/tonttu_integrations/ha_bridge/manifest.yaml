name: Home Assistant bridge
description: Mirrors chosen entities of a running Home Assistant, and forwards their actions.
steady: true

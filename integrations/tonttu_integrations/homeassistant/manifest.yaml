name: Core actions
description: Each domain's standard actions, the generic ones, and reloading and restarting.
always: true
status: false
steady: true
aliases: [default_config]

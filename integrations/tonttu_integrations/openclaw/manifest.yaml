name: OpenClaw
description: Sends tasks to an OpenClaw gateway, and brings back its answers.
instances: keyed
status: false
steady: true

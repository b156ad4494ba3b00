name: A2A
description: Sends tasks to an agent that speaks the Agent2Agent protocol.
instances: keyed
status: false
steady: true

name: Ping
description: Whether a phone or a machine answers on the network.
instances: keyed
status: false
steady: true

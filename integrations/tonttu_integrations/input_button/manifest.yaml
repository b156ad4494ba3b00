name: Buttons
description: Buttons that exist only in the hub.
instances: keyed
always: true
status: false
steady: true

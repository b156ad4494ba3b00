name: ntfy
description: Notifications on a phone, through an ntfy server.
instances: keyed
status: false
steady: true

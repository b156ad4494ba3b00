name: REST commands
description: Actions that send an HTTP request.
instances: keyed
status: false
steady: true

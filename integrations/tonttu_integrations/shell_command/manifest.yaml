name: Commands
description: Actions that run a program, never through a shell.
instances: keyed
status: false
steady: true

name: Launcher
description: Starts and closes the applications that are listed, and no others.
instances: keyed
status: false
steady: true

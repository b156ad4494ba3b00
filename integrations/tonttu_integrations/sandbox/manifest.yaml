name: Sandbox
description: Isolates the agent's files, shell and Python with bubblewrap.
provides: [Sandbox]
steady: true

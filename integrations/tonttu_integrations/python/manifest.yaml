name: Python
description: Lets the agent run Python in the sandbox.
requires: [Sandbox]
steady: true

name: Shell
description: Lets the agent run shell commands in the sandbox.
requires: [Sandbox]
steady: true

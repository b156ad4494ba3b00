name: Files
description: Lets the agent read and write files in the sandbox.
requires: [Sandbox]
steady: true

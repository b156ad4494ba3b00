name: Agent
description: Lets a chat model answer, and use the hub's actions as its tools.
always: true
essential: true
status: false
steady: true
provides: [Agent]
requires: [Models]

name: Model pool
description: Chooses among the models under llm, and counts what they cost.
always: true
essential: true
status: false
steady: true
provides: [Models]

name: Model pool
description: Chooses among the models under llm.
always: true
essential: true
status: false
steady: true
provides: [Models]

name: Sub-agents
description: Lets the agent hand a task to a sub-agent, which reports only its conclusion.
status: false
steady: true

name: Skills
description: Instructions in SKILL.md folders, which the agent reads when a task calls for them.
steady: true

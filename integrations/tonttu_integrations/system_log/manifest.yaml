name: System log
description: Lets rules write to the hub's log.
always: true
status: false
steady: true

name: Reminders
description: Timers, reminders and schedules, which find their person and come once.
always: true
status: false
provides: [Courier]

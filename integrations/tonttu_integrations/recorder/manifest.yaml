name: Recorder
description: History, the logbook, and hourly statistics that outlive both.
always: true
status: false
steady: true
aliases: [history, logbook]
provides: [History]

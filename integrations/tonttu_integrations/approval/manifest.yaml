name: Approvals
description: Asks an adult before a dangerous action that its caller may not do, and keeps the audit log.
always: true
essential: true
status: false
steady: true
provides: [Approvals]

name: Webhooks
description: Addresses that set off automations, with no login.
always: true
status: false
steady: true

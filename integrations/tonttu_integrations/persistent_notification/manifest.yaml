name: Notifications
description: Messages that stay until someone dismisses them.
always: true
status: false
steady: true

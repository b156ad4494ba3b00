name: Conversation
description: Routes what is said or typed to a rule, a local command or the model.
always: true
essential: true
status: false
steady: true
aliases: [intent]
provides: [Dialog, Attachments]

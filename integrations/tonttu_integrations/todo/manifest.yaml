name: To-do lists
description: Offers the items of to-do lists to websocket clients.
always: true
status: false
steady: true

name: Panel
description: The web page, with the entities by area and a chat.
always: true
status: false
steady: true
aliases: [frontend]

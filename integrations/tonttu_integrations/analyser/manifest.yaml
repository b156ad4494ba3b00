name: Analyser
description: Offers to act on an intention that it hears in a chat.
status: false
steady: true
requires: [Models]

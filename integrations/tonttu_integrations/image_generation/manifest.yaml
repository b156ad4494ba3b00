name: Image generation
description: Makes a picture from a description, with an OpenAI-compatible server.
status: false
steady: true
requires: [Attachments]

name: Speech generation
description: Makes an audio file from a text.
status: false
steady: true
requires: [Attachments]

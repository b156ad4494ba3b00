name: Vision
description: Asks a model what a camera's still or an attached picture shows.
status: false
steady: true
requires: [Attachments, Models]

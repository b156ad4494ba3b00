name: SearXNG
description: Searches the web through a SearXNG server.
status: false
steady: true

name: MCP
description: The tools of Model Context Protocol servers, as actions.
instances: keyed
wrappers: [mcpServers]
steady: true

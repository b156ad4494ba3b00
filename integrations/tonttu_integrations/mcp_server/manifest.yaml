name: MCP server
description: Offers the hub's actions to Model Context Protocol clients, at /api/mcp.
steady: true

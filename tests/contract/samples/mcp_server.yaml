mcp_server:

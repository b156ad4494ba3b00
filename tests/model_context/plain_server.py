"""A quick MCP server on stdio, which pages, changes its tools and misbehaves when asked to."""

import json
import os
import subprocess
import sys
import time

READS = {"annotations": {"readOnlyHint": True}}
NEEDS_TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
tools = {
    "whoAmI": READS,
    "echo": {"description": "Say it back.", "inputSchema": NEEDS_TEXT, **READS},
    "reply": READS,
    "swap": {"annotations": {"destructiveHint": False}},
    **{name: {} for name in ("crash", "hang", "flood", "fork", *sys.argv[1:])},
}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def call(name, arguments):
    data = arguments
    if name == "reply":
        return arguments
    if name == "whoAmI":
        data = {"pid": os.getpid(), "cwd": os.path.realpath("."), "env": dict(os.environ)}
    elif name == "swap":
        del tools[arguments["old"]]
        tools[arguments["new"]] = READS
        send(method="notifications/tools/list_changed")
    elif name == "crash":
        sys.exit(f"The key {os.environ.get('API_KEY')} was refused")
    elif name == "hang":
        time.sleep(100)
    elif name == "flood":
        print("x" * (17 << 20), flush=True)
    elif name == "fork":
        data = {"pid": subprocess.Popen(["sleep", "100"]).pid}
    return {"content": [{"type": "text", "text": name}], "structuredContent": data}


def page(cursor):
    first = int(cursor or 0)
    listed = [{"name": name, "inputSchema": {"type": "object"}, **tools[name]} for name in tools]
    more = "ENDLESS" in os.environ or first + 3 < len(listed)
    return {"tools": listed[first : first + 3], **({"nextCursor": str(first + 3)} if more else {})}


print("A banner, which is not JSON", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    method, params = request["method"], request.get("params") or {}
    if method == "initialize":
        hello = {"protocolVersion": "2024-11-05", "serverInfo": {"name": "plain", "version": "1"}}
        send(id=request["id"], result={**hello, "capabilities": {"tools": {"listChanged": True}}})
    elif method == "tools/list":
        send(id=request["id"], result=page(params.get("cursor")))
    elif method == "tools/call":
        send(id=request["id"], result=call(params["name"], params["arguments"]))
    elif "id" in request:
        send(id=request["id"], error={"code": -32601, "message": "Method not found"})

"""HTTP, login, and Home Assistant's websocket and REST APIs."""

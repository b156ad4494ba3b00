name: Web server
description: Login, and Home Assistant's websocket and REST APIs.
always: true
status: false
steady: true
essential: true
aliases: [api, websocket_api]
provides: [WebServer]

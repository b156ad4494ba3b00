ha_bridge: {url: "http://127.0.0.1:$PORT", token: not-a-real-token, domains: [light]}

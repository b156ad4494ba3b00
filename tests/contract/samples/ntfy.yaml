ntfy:
  phone: {url: "http://127.0.0.1:$PORT", topic: home}

a2a:
  travel: {url: "http://127.0.0.1:$PORT"}

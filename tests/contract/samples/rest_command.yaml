rest_command:
  wake: {url: "http://127.0.0.1:$PORT/wake"}

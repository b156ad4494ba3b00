llm:
  main: {base_url: "http://127.0.0.1:$PORT/v1", model: some-model}

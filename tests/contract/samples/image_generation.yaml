image_generation: {base_url: "http://127.0.0.1:$PORT/v1", model: painter}

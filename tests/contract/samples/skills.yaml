skills:
  catalogues: ["http://127.0.0.1:$PORT"]

models:
  daily_budgets: [{cost: 1}]
llm:
  vectors: {base_url: "http://127.0.0.1:$PORT/v1", model: some-model, purposes: embedding}

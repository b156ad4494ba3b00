name: Language model
description: Any server that speaks OpenAI's API, or a GGUF file.
instances: keyed
steady: true
provides: [Model, Embedder]
